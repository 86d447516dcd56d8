//! A saved session: one run for each prompt, judged by what came last before the next.

use std::time::Duration;

use guestwire_protocol::Text;
use guestwire_protocol::claude::{
    AssistantEntry, Block, Entry, StopReason, SystemEntry, SystemEntryKind, UserEntry,
};

use super::calls::{Calls, starts_agent};
use super::content::{
    INTERRUPTED, blocks, cause_of, emit_block, note_blocks, text_of, text_of_blocks, tool_results,
    usage_of,
};
use super::ledger::{Replies, ZERO};
use super::lineage::{Lineage, Place};
use crate::model::{ActivityKind, Cause, Measure, Status, StepKind, StepStatus, Usage};
use crate::recent::Key;
use crate::runs::{Accounting, Dialect, ExitContext, Identity, Input, Run, Verdict};
use crate::systems::shared::fields::warn_of_stop_reason;
use crate::systems::shared::model_calls::ModelCalls;

/// How the texts start that stand in a `user` entry without a mark, and are no prompt.
const NO_PROMPTS: [&str; 4] =
    ["<command-name>", "<local-command-", "Stop hook feedback", INTERRUPTED];

const UNFINISHED_COUNT: &str =
    "a reply was saved before its output was counted, so the total is too low";

#[derive(Debug, Clone, Default)]
pub struct SavedSession {
    progress: Progress,
    replies: Replies,
    model_calls: ModelCalls,
    calls: Calls,
    /// The latest model call, while it has only its opening count of one output token.
    unfinished_count: Option<Key>,
}

#[derive(Debug, Clone, Default)]
enum Progress {
    #[default]
    NoPrompt,
    Working,
    /// The last entry is text that does not say why the model stopped.
    Unmarked(Verdict),
    Stopped(Verdict),
}

/// The text of `entry`, if it is a prompt.
fn prompt_of(entry: &UserEntry) -> Option<String> {
    let content = &entry.message.content;
    let is_marked = entry.is_meta == Some(true) || entry.is_compact_summary == Some(true);
    if is_marked || tool_results(content).next().is_some() {
        return None;
    }
    Some(text_of(content)).filter(|text| !NO_PROMPTS.iter().any(|start| text.starts_with(start)))
}

impl SavedSession {
    /// Moves on, unless there has been no prompt to judge.
    fn advance(&mut self, progress: Progress) {
        if !matches!(self.progress, Progress::NoPrompt) {
            self.progress = progress;
        }
    }

    fn read_user(&mut self, entry: &UserEntry, run: &mut Run) {
        self.model_calls.note_input(run);
        if let Some(prompt) = prompt_of(entry) {
            self.progress = Progress::Working;
            return run.prompt_with_id(&prompt, entry.uuid.as_deref());
        }
        for result in tool_results(&entry.message.content) {
            self.calls.end(result, run);
            self.advance(Progress::Working);
        }
        if text_of(&entry.message.content).starts_with(INTERRUPTED) {
            self.advance(Progress::Stopped(
                run.verdict(Status::Cancelled, "the run was interrupted"),
            ));
        }
    }

    fn read_assistant(&mut self, entry: &AssistantEntry, run: &mut Run) {
        let message = &entry.message;
        run.begin();
        if entry.is_api_error_message == Some(true) {
            let error = text_of_blocks(blocks(message));
            let cause = cause_of(entry.error.as_ref(), message);
            let verdict =
                run.verdict(Status::Failed, &error).with_cause(cause).or_cause(Cause::Provider);
            run.error(&error);
            return self.advance(Progress::Stopped(verdict));
        }
        if message.is_synthetic() {
            return;
        }
        run.set_model(message.model.as_deref());
        note_blocks(message, &mut self.model_calls, run);
        self.count(entry, run);
        for block in blocks(message) {
            match block {
                Block::Text(said) => self.model_calls.within(run, |run| run.emit_text(&said.text)),
                Block::ToolUse(call) => {
                    self.calls.start(call, message.id.as_deref(), None, run);
                    if starts_agent(call.name.as_deref()) {
                        run.warn("a sub-agent's calls and tokens are in a file of its own");
                    }
                }
                other => self.model_calls.within(run, |run| emit_block(other, run)),
            }
        }
        self.advance(progress_after(entry, run));
    }

    fn count(&mut self, entry: &AssistantEntry, run: &mut Run) {
        let message = &entry.message;
        let usage = usage_of(message.usage.as_ref(), message, run);
        if let Some(growth) = self.replies.growth(message.id.as_deref(), usage) {
            let (model, id) = (message.model.as_deref(), message.id.as_deref());
            self.model_calls.within(run, |run| run.add_usage_with_id(growth, None, model, id));
        }
        let id = Key::of(&message.id);
        if self.unfinished_count.is_some_and(|earlier| earlier != id) {
            run.warn(UNFINISHED_COUNT);
        }
        self.unfinished_count = (usage.output == Some(1)).then_some(id);
    }

    fn lose_message(&mut self, run: &mut Run) {
        run.expect();
        self.progress = Progress::Stopped(run.unreadable("the last message"));
    }
}

fn progress_after(entry: &AssistantEntry, run: &mut Run) -> Progress {
    let ends_in_text = matches!(blocks(&entry.message).last(), Some(Block::Text(_)));
    if !ends_in_text || entry.is_aborted_mid_stream == Some(true) {
        return Progress::Working;
    }
    let answered = run.verdict(Status::Succeeded, "the model answered");
    match entry.message.stop_reason.as_ref().and_then(Option::as_ref) {
        Some(StopReason::EndTurn | StopReason::StopSequence) => Progress::Stopped(answered),
        None => Progress::Unmarked(answered),
        Some(StopReason::ToolUse) => Progress::Working,
        Some(other) => {
            warn_of_stop_reason(other.as_str(), run);
            Progress::Working
        }
    }
}

fn report_system(entry: &SystemEntry, run: &mut Run) {
    match entry.subtype {
        Some(SystemEntryKind::CompactBoundary) => {
            run.start_step(StepKind::Compaction, (), "compaction");
            run.warn("the tokens of a compaction are not saved, so the totals leave them out");
            run.end_step(StepKind::Compaction, (), StepStatus::Succeeded);
        }
        Some(SystemEntryKind::ApiError) => {
            let error = entry.error.as_ref().and_then(|error| error.get("message")?.to_text());
            run.emit(ActivityKind::Retry {
                attempt: entry.retry_attempt,
                max_attempts: entry.max_retries,
                delay: entry.retry_in_ms.map(|millis| Duration::from_millis(millis as u64)),
                error: error.map(Into::into),
            });
        }
        _ => {}
    }
}

fn is_prompt(entry: &Entry) -> bool {
    matches!(entry, Entry::User(entry) if prompt_of(entry).is_some())
}

impl Dialect for SavedSession {
    type Record = Entry;
    type Stream = Lineage;

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::SavedSession;

    fn key_in(lineage: &Lineage, input: Input<'_, Entry>) -> Option<Text> {
        let Input::Record(entry) = input else { return None };
        Place::of(entry).map(|place| lineage.conversation(place))
    }

    fn begins_another(&self, input: Input<'_, Entry>) -> bool {
        !matches!(self.progress, Progress::NoPrompt)
            && matches!(input, Input::Record(entry) if is_prompt(entry))
    }

    fn read(&mut self, input: Input<'_, Entry>, lineage: &mut Lineage, run: &mut Run) {
        let entry = match input {
            Input::Record(entry) => entry,
            Input::Lost(lost) if matches!(lost.tag, "" | "user" | "assistant") => {
                return self.lose_message(run);
            }
            _ => return,
        };
        run.set_timestamp(entry.timestamp().as_ref());
        if let Some(place) = Place::of(entry) {
            let is_prompt = is_prompt(entry);
            lineage.note(place, is_prompt);
            let name = place.agent.map(Text::as_str);
            run.identify(&Identity { name, ..Identity::of(Some(place.session)) });
            run.expect();
            if is_prompt && lineage.branches_at(place) {
                run.branch();
            }
        }
        match entry {
            Entry::User(entry) => self.read_user(entry, run),
            Entry::Assistant(entry) => self.read_assistant(entry, run),
            Entry::ApiRequest(_) => self.model_calls.note_input(run),
            Entry::System(entry) => report_system(entry, run),
            other if matches!(other.tag(), "user" | "assistant") => self.lose_message(run),
            _ => {}
        }
    }

    fn conclude(mut self, _: &Lineage, _: &ExitContext, run: &mut Run) -> Verdict {
        self.model_calls.end(StepStatus::Succeeded, run);
        run.count_tools();
        if !run.has_usage() {
            run.add_usage(Usage { cost: None, ..ZERO }, None, None);
        }
        if self.unfinished_count.is_some() {
            run.warn_of_ending(UNFINISHED_COUNT);
        }
        match self.progress {
            Progress::NoPrompt => Verdict::new(Status::Incomplete, "the session has no prompt"),
            Progress::Working => Verdict::new(Status::Incomplete, "the session stops in mid-work"),
            Progress::Unmarked(verdict) => {
                run.warn_of_ending(
                    "the last reply has no stop reason, so it may have been cut short",
                );
                verdict
            }
            Progress::Stopped(verdict) => {
                if verdict.is_success() && !run.has_answer() {
                    run.warn_of_ending("the answer is empty");
                }
                verdict
            }
        }
    }
}
