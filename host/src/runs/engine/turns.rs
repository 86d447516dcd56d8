//! What the host has sent, and giving each of its prompts an outcome.

use guestwire_protocol::{AnyRecord, Format};

use super::Engine;
use crate::model::{Exit, Status};
use crate::runs::dialect::Input;
use crate::runs::exchange::{Exchange, PromptStage, Reception, SentPrompt, TurnEnd};
use crate::runs::open_run::{GuestFacts, OpenRun, VerdictOverride};
use crate::runs::verdict::Verdict;

impl Engine {
    /// Takes a record that the host wrote to the guest's stdin.
    pub fn push_sent(&mut self, record: &AnyRecord) {
        if self.format.and_then(Format::input_format) == Some(record.format()) {
            self.emitter.exchange.has_host_input = true;
            self.read(Input::Sent(record));
            self.give_due_outcomes();
        }
    }

    pub fn exchange(&self) -> &Exchange {
        &self.emitter.exchange
    }

    pub fn exchange_mut(&mut self) -> &mut Exchange {
        &mut self.emitter.exchange
    }

    /// Whether the current run answers the session's prompt `id`.
    pub fn runs_prompt(&self, id: &str) -> bool {
        self.current.state.prompts.iter().any(|own| own == id)
    }

    /// Whether the guest may have finished with a session's prompt, for a guest that does not say
    /// so.
    pub fn may_be_idle(&self) -> bool {
        let has_prompt = !self.current.state.prompts.is_empty()
            || self.exchange().prompts.has(PromptStage::MayRun);
        has_prompt && !self.is_working()
    }

    /// Takes the prompts of a run that is about to be replaced. If no other prompt waits, the next
    /// run continues the work on these, as when a hook makes Pi run again.
    pub(super) fn prompts_to_carry_on(&mut self) -> Vec<String> {
        match self.exchange().prompts.is_empty() {
            true => std::mem::take(&mut self.current.state.prompts),
            false => Vec::new(),
        }
    }

    /// Gives the current run's prompts its outcome so far. The run stays open for the work that it
    /// has left in the background, but its prompts need not wait for that.
    pub(super) fn end_turns_early(&mut self) {
        let (ids, run) = (std::mem::take(&mut self.current.state.prompts), self.current.clone());
        let (format, stream, context) = (self.format, &*self.stream, &self.context);
        let was_stopped = self.stop.is_some();
        let guest = GuestFacts { format, stream, context, crash: None, was_stopped };
        let (_, outcome) = run.into_outcome(&guest, &mut self.emitter.muted());
        self.emitter.exchange.prompts.end(ids, &TurnEnd { outcome, reception: Reception::Ran });
    }

    /// Gives an outcome to each prompt that the guest accepted and began no run for. The guest is
    /// idle, so it has dealt with them.
    pub(super) fn end_accepted_prompts(&mut self) {
        let prompts = &mut self.emitter.exchange.prompts;
        while let Some(prompt) = prompts.take(|prompt| prompt.stage == PromptStage::MayRun) {
            let verdict = Verdict::new(Status::Succeeded, "the prompt was handled without a run");
            prompts.end_without_run(prompt, verdict, Reception::Handled);
        }
        self.end_runless_prompts();
    }

    #[inline]
    pub(super) fn end_runless_prompts(&mut self) {
        while let Some((prompt, verdict, reception)) = self.emitter.exchange.prompts.next_runless()
        {
            let mut run = self.run_of(prompt, reception);
            run.verdict_override = VerdictOverride::Stopped(verdict);
            self.give_outcome(run, None);
        }
    }

    /// At the end of the input, each prompt that still waits is a run that was cut off.
    pub(super) fn end_unanswered_prompts(&mut self, exit: Option<Exit>) {
        let is_owed = |prompt: &SentPrompt| prompt.stage != PromptStage::MayRun;
        while let Some(prompt) = self.emitter.exchange.prompts.take(is_owed) {
            let mut run = self.run_of(prompt, Reception::Unanswered);
            if !matches!(run.verdict_override, VerdictOverride::Stopped(_)) {
                let verdict = Verdict::new(Status::Incomplete, "the prompt was never answered");
                run.verdict_override = VerdictOverride::Stopped(verdict);
            }
            let is_last = !self.exchange().prompts.has_unanswered();
            self.give_outcome(run, exit.filter(|_| is_last));
        }
    }

    /// A run that holds nothing but `prompt`, and what has come outside any run.
    fn run_of(&mut self, prompt: SentPrompt, reception: Reception) -> OpenRun {
        let mut run = self.fresh_run();
        if !self.current.exists() {
            run.state.totals = std::mem::take(&mut self.current.state.totals);
        }
        run.state.reception = Some(reception);
        let mut report = run.report(&mut self.emitter);
        report.prompt(&prompt.text);
        report.answer_prompt(prompt);
        run
    }
}
