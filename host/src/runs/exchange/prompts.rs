//! The prompts that the host has sent, and that no run has taken yet.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::model::{Outcome, clip};
use crate::runs::verdict::Verdict;

/// The most prompts that wait for a run.
const MAX_WAITING: usize = 4096;

/// Once the prompts that wait hold this much text, only the start of each further one is kept.
const MAX_TEXT: usize = 16 << 20;

/// What became of a prompt.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TurnEnd {
    /// The outcome of the run that answered the prompt, or else an outcome of the prompt's own. It
    /// is never an earlier prompt's.
    pub outcome: Arc<Outcome>,
    /// What the agent did with the prompt.
    pub reception: Reception,
}

/// What an agent did with a prompt.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reception {
    /// The prompt started or joined a run.
    Ran,
    /// The agent dealt with the prompt without a run, as Pi does with an extension's command.
    Handled,
    /// The agent refused the prompt, for this reason.
    Refused(String),
    /// The prompt was withdrawn, or the agent was gone before it began on it.
    Unanswered,
}

#[derive(Debug, Clone)]
pub struct SentPrompt {
    /// The id that the host gave it.
    pub id: Option<String>,
    pub text: String,
    pub stage: PromptStage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PromptStage {
    /// The guest has not shown what it does with the prompt.
    Sent,
    /// The guest will take the prompt up with its next model call.
    Due,
    /// The guest has accepted the prompt, and does not say whether a run will follow.
    MayRun,
}

#[derive(Debug, Clone, Default)]
pub struct Prompts {
    waiting: VecDeque<SentPrompt>,
    /// The prompts that no run of the guest's will answer. Each gets a run of its own once the
    /// current item has been read.
    runless: VecDeque<(SentPrompt, Verdict, Reception)>,
    /// What became of each prompt, by its id. This is kept only for a session, which takes the
    /// entries at once.
    ends: Option<VecDeque<(String, TurnEnd)>>,
}

impl Prompts {
    /// Adds a prompt that waits for a run. Returns `false`, and drops the prompt, if too many wait.
    pub fn add(&mut self, id: Option<&str>, text: &str) -> bool {
        let held: usize = self.waiting.iter().map(|prompt| prompt.text.len()).sum();
        let has_room = self.waiting.len() < MAX_WAITING;
        if has_room {
            let text = if held < MAX_TEXT { text.into() } else { clip(text) };
            self.waiting.push_back(SentPrompt { id: id.map(clip), text, stage: PromptStage::Sent });
        }
        has_room
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn has(&self, stage: PromptStage) -> bool {
        self.waiting.iter().any(|prompt| prompt.stage == stage)
    }

    /// Whether a prompt waits that the guest must answer with a run.
    pub fn has_unanswered(&self) -> bool {
        self.waiting.iter().any(|prompt| prompt.stage != PromptStage::MayRun)
    }

    /// The waiting prompts, oldest first.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut SentPrompt> {
        self.waiting.iter_mut()
    }

    /// Removes the oldest waiting prompt for which `is_chosen` holds.
    pub fn take(&mut self, is_chosen: impl FnMut(&SentPrompt) -> bool) -> Option<SentPrompt> {
        let position = self.waiting.iter().position(is_chosen)?;
        self.waiting.remove(position)
    }

    /// Puts a prompt that was taken back in the queue, as the oldest.
    pub fn put_back(&mut self, prompt: SentPrompt) {
        self.waiting.push_front(prompt);
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// Gives `prompt` a verdict of its own, because no run of the guest's will answer it.
    pub fn end_without_run(&mut self, prompt: SentPrompt, verdict: Verdict, reception: Reception) {
        self.runless.push_back((prompt, verdict, reception));
    }

    #[inline]
    pub(in crate::runs) fn next_runless(&mut self) -> Option<(SentPrompt, Verdict, Reception)> {
        self.runless.pop_front()
    }

    pub fn keep_ends(&mut self) {
        self.ends = Some(VecDeque::new());
    }

    pub fn keeps_ends(&self) -> bool {
        self.ends.is_some()
    }

    pub(in crate::runs) fn end(&mut self, ids: Vec<String>, end: &TurnEnd) {
        if let Some(ends) = &mut self.ends {
            ends.extend(ids.into_iter().map(|id| (id, end.clone())));
        }
    }

    pub fn next_end(&mut self) -> Option<(String, TurnEnd)> {
        self.ends.as_mut()?.pop_front()
    }
}
