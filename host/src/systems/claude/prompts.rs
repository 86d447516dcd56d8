//! Which run answers which of the host's prompts.
//!
//! Claude Code 2.1 says when it starts on a prompt that has a `uuid`. For any other prompt, the
//! order decides: an idle process starts on one prompt, the prompts that wait join a run after a
//! tool's result, and those that are left at a `result` are merged into the next run.

use guestwire_protocol::claude::{CommandLifecycle, User};

use super::content::{text_of, tool_results};
use super::markup::INTERRUPTED;
use crate::model::{Status, WarningCode};
use crate::runs::{PromptStage, Reception, Run, SentPrompt};

/// The `session_id` that the Python SDK gives its prompts. It names no session.
pub const PLACEHOLDER_SESSION: &str = "default";

/// Whether the process has shown that it reports on prompts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Reporting {
    #[default]
    Unknown,
    ByUuid,
}

impl Reporting {
    fn is_left_to_order(self, prompt: &SentPrompt) -> bool {
        prompt.stage == PromptStage::Sent && (self == Self::Unknown || prompt.id.is_none())
    }

    pub fn read(&mut self, report: &CommandLifecycle, run: &mut Run) {
        *self = Self::ByUuid;
        let Some(uuid) = report.command_uuid.as_deref() else { return };
        let is_meant = |prompt: &SentPrompt| prompt.id.as_deref() == Some(uuid);
        match report.state.as_deref() {
            Some("started") => {
                if let Some(prompt) = run.prompts().iter_mut().find(|prompt| is_meant(prompt)) {
                    prompt.stage = PromptStage::Due;
                }
            }
            Some("cancelled") => {
                if let Some(prompt) = run.prompts().take(is_meant) {
                    let verdict = run.verdict(Status::Cancelled, "the prompt was withdrawn");
                    run.prompts().end_without_run(prompt, verdict, Reception::Unanswered);
                }
            }
            Some("completed") => {
                if let Some(prompt) = run.prompts().take(is_meant) {
                    let reason = "the prompt was handled without a run";
                    let verdict = run.verdict(Status::Succeeded, reason);
                    run.prompts().end_without_run(prompt, verdict, Reception::Handled);
                }
            }
            _ => {}
        }
    }

    /// Takes a tool's result or a `result`, after which Claude Code empties its queue.
    pub fn on_queue_read(self, run: &mut Run) {
        for prompt in run.prompts().iter_mut().filter(|prompt| self.is_left_to_order(prompt)) {
            prompt.stage = PromptStage::Due;
        }
    }

    /// Gives a run the prompts that it starts on.
    pub fn take_first(self, run: &mut Run) {
        if !run.prompts().has(PromptStage::Due)
            && let Some(oldest) = run.prompts().iter_mut().find(|it| self.is_left_to_order(it))
        {
            oldest.stage = PromptStage::Due;
        }
        self.take_due(0, run);
    }

    /// Gives a run the prompts that join it.
    #[inline]
    pub fn take_joining(self, run: &mut Run) {
        if !run.prompts().is_empty() {
            self.take_due(1, run);
        }
    }

    fn take_due(self, mut taken: usize, run: &mut Run) {
        while let Some(prompt) = run.prompts().take(|prompt| prompt.stage == PromptStage::Due) {
            run.prompt(&prompt.text);
            if taken > 0 && (self == Self::Unknown || prompt.id.is_none()) {
                let warning = "a further prompt is taken to have joined this run, but only its `uuid` could confirm that";
                run.warn(WarningCode::EndingInDoubt, warning);
            }
            run.answer_prompt(prompt);
            taken += 1;
        }
    }
}

/// Whether `user` is a prompt of the host's, in a log that mixes both directions. Claude Code's own
/// records name their session.
pub fn is_from_host(user: &User) -> bool {
    matches!(user.session_id.as_deref(), None | Some("" | PLACEHOLDER_SESSION))
        && !matches!(user.parent_tool_use_id, Some(Some(_)))
        && (user.timestamp.is_none() && user.is_replay.is_none() && user.is_synthetic.is_none())
        && tool_results(&user.message.content).next().is_none()
        && !text_of(&user.message.content).starts_with(INTERRUPTED)
}
