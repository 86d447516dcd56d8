//! A saved session: one run for each time that the model is set to work.

mod asides;
mod cost_state;
mod cue;
mod lineage;
mod replies;
mod tools;
mod turn;
mod user;

use guestwire_protocol::Text;
use guestwire_protocol::claude::{AssistantEntry, Block, Entry};

use self::cue::{Cue, Effect};
use self::lineage::{Lineage, Place};
use self::replies::{OpeningCounts, Replies, Speaker};
use self::tools::Tools;
use self::turn::Turn;
use super::content::{blocks, cause_of, emit_block, text_of, text_of_blocks, tool_results};
use super::ledger::ZERO;
use super::markup::says_blocked;
use crate::model::{
    Cause, Level, Measure, Status, StepKind, StepStatus, Usage, UsageKind, WarningCode, clip,
};
use crate::recent::Key;
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, Opening, Recurrence, Run, Spending, Verdict,
};
use crate::systems::shared::model_calls::ModelCalls;

#[derive(Debug, Clone, Default)]
pub struct SavedSession {
    /// The run's number among the file's runs, once it has begun.
    number: u64,
    turn: Turn,
    /// Whether the run's prompt is a sub-agent's, so that sidechain entries are the run's own.
    is_sidechain: bool,
    /// What the latest cue makes of the next reply.
    cue_effect: Option<Effect>,
    /// The id of the main agent's latest reply.
    latest_reply: Option<Key>,
    /// Whether a compaction came before the run's start.
    follows_compaction: bool,
    model_calls: ModelCalls,
    opening_counts: OpeningCounts,
    tools: Tools,
}

/// What outlives a run.
#[derive(Debug, Clone, Default)]
pub struct SessionFile {
    lineage: Lineage,
    replies: Replies,
    runs: u64,
    /// The latest cue, and the conversation that it is in.
    cue: Option<(Key, Cue)>,
    /// The latest session, and the folder that it began in.
    project: Option<(Key, String)>,
}

impl SessionFile {
    /// An entry's own `cwd` follows the agent's `cd`, so the session's first one counts.
    fn project_of(&mut self, place: Place<'_>) -> Option<&str> {
        let session = Key::of(place.session);
        if self.project.as_ref().is_none_or(|(known, _)| *known != session) {
            self.project = place.cwd.map(|cwd| (session, clip(cwd)));
        }
        self.project.as_ref().map(|(_, folder)| folder.as_str())
    }
}

/// The key of the agent whose own entry stands at `place`.
fn agent_at(place: Place<'_>) -> Key {
    Key::of((place.session, place.agent))
}

impl SavedSession {
    fn is_sub_agents(&self, place: Place<'_>) -> bool {
        place.is_inline_agent() && self.turn.has_begun() && !self.is_sidechain
    }

    /// Whether the model is at work on something new, although no prompt has come.
    fn reply_begins_another(&self, entry: &AssistantEntry) -> bool {
        if entry.message.is_synthetic() && entry.is_api_error_message != Some(true) {
            return false;
        }
        let is_new = self.latest_reply != Some(Key::of(&entry.message.id));
        match self.cue_effect {
            Some(Effect::StartsRun | Effect::AwaitsGoal) => true,
            Some(Effect::AwaitsInstructions) | None => is_new && self.turn.is_cancelled(),
        }
    }

    /// Begins the run, unless it has begun. Without a prompt, the latest cue stands for one.
    fn begin(&mut self, place: Place<'_>, file: &mut SessionFile, run: &mut Run) {
        let cue = file.cue.take_if(|(agent, _)| *agent == agent_at(place));
        self.cue_effect = None;
        if self.turn.has_begun() {
            return;
        }
        file.runs += 1;
        (self.number, self.is_sidechain, self.turn) =
            (file.runs, place.is_sidechain, Turn::Working);
        if let Some((_, cue)) = cue {
            run.at(cue.time, |run| {
                run.prompt_with_id(&cue.text, cue.uuid.as_deref());
                self.model_calls.note_input(run);
            });
        }
        run.begin();
        if self.follows_compaction {
            report_compaction(run);
        }
    }

    fn set_cue(&mut self, effect: Effect, cue: Cue, place: Place<'_>, file: &mut SessionFile) {
        self.cue_effect = Some(effect);
        file.cue = Some((agent_at(place), cue));
    }

    fn is_between_turns(&self) -> bool {
        matches!(self.turn, Turn::NotBegun | Turn::Over(_))
            || self.cue_effect == Some(Effect::StartsRun)
    }

    fn read_assistant(
        &mut self,
        entry: &AssistantEntry,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        let message = &entry.message;
        let is_error = entry.is_api_error_message == Some(true);
        if message.is_synthetic() && !is_error {
            // A process that resumes a session closes its last turn with such a message.
            return self.turn.abandon();
        }
        run.set_timestamp(entry.timestamp.as_ref());
        self.begin(place, file, run);
        if is_error {
            let error = text_of_blocks(blocks(message));
            let cause = cause_of(entry.error.as_ref(), message);
            let verdict =
                run.verdict(Status::Failed, &error).with_cause(cause).or_cause(Cause::Provider);
            run.error(&error);
            self.turn = Turn::Stopped(verdict);
            return;
        }
        run.set_model(message.model.as_deref());
        let speaker = Speaker {
            session: Key::of(place.session),
            is_sub_agent: false,
            agent: agent_at(place),
            run: self.number,
        };
        file.replies.count(entry, speaker, &mut self.model_calls, run);
        self.opening_counts.note(message);
        for block in blocks(message) {
            match block {
                Block::Text(said) if said.text.trim().is_empty() => {}
                Block::Text(said) => self.model_calls.within(run, |run| run.emit_text(&said.text)),
                Block::ToolUse(call) => self.tools.start(call, entry, None, run),
                other => self.model_calls.within(run, |run| emit_block(other, run)),
            }
        }
        let id = Some(Key::of(&message.id));
        if std::mem::replace(&mut self.latest_reply, id) != id {
            self.tools.release_early_results(run);
        }
        // The rest of an interrupted reply can be saved after the interrupt.
        if !self.turn.is_cancelled() {
            self.turn = Turn::after_reply(entry, run);
        }
    }

    fn read_inline_agent(
        &mut self,
        entry: &Entry,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        run.set_timestamp(entry.timestamp().as_ref());
        match entry {
            Entry::User(input) => {
                file.replies.note_input();
                let call = self.tools.inline_call(place, Some(&text_of(&input.message.content)));
                self.tools.read_agent_input(&call, input, run);
            }
            Entry::Assistant(reply) => {
                let call = self.tools.inline_call(place, None);
                let speaker = Speaker {
                    session: Key::of(place.session),
                    is_sub_agent: false,
                    agent: agent_at(place),
                    run: self.number,
                };
                self.tools.read_agent_reply(&call, reply, speaker, &mut file.replies, run);
            }
            _ => _ = self.tools.inline_call(place, None),
        }
    }

    fn lose_message(&mut self, run: &mut Run) {
        run.expect();
        self.turn = Turn::Stopped(run.unreadable("the last message"));
    }
}

fn log(text: &str, run: &mut Run) {
    if !matches!(text, "" | "(no content)") {
        run.log(Level::Info, text);
    }
}

fn report_compaction(run: &mut Run) {
    run.start_step(StepKind::Compaction, (), "compaction");
    run.warn(
        WarningCode::CompactionMissing,
        "the tokens of a compaction are not saved, so the totals leave them out",
    );
    run.end_step(StepKind::Compaction, (), StepStatus::Succeeded);
}

impl Dialect for SavedSession {
    type Record = Entry;
    type Stream = SessionFile;

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::Models, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::SavedSession;
    const MAY_HAVE_NO_RUN: bool = true;

    fn key_in(file: &SessionFile, input: Input<'_, Entry>) -> Option<Text> {
        let Input::Record(entry) = input else { return None };
        match entry {
            Entry::CostState(totals) => {
                file.lineage.known_conversation(totals.session_id.as_ref()?).cloned()
            }
            _ => file.lineage.conversation(Place::of(entry)?),
        }
    }

    fn opening(input: Input<'_, Entry>) -> Opening {
        match input {
            Input::Record(entry) => lineage::opening(entry),
            _ => Opening::Undecided,
        }
    }

    fn begins_another(&self, input: Input<'_, Entry>) -> bool {
        let Input::Record(entry) = input else { return false };
        let Some(place) = Place::of(entry) else { return false };
        if !self.turn.has_begun() || self.is_sub_agents(place) {
            return false;
        }
        match entry {
            Entry::User(entry) => self.user_begins_another(entry, place),
            Entry::Assistant(entry) => self.reply_begins_another(entry),
            // A prompt that a hook blocks has no entry of its own.
            Entry::System(entry) => {
                entry.content.as_deref().is_some_and(says_blocked)
                    && !matches!(self.turn, Turn::Asked(_) | Turn::Working)
            }
            _ => false,
        }
    }

    #[inline]
    fn recurrence(record: &Entry) -> Recurrence {
        match record {
            Entry::User(entry) if tool_results(&entry.message.content).next().is_some() => {
                Recurrence::never_if(entry.uuid.is_some())
            }
            // A prompt that comes again later begins a copy of its run.
            Entry::User(entry) if entry.uuid.is_some() => Recurrence::NotInARow,
            Entry::Assistant(entry) => Recurrence::never_if(entry.uuid.is_some()),
            _ => Recurrence::Possible,
        }
    }

    fn read(&mut self, input: Input<'_, Entry>, file: &mut SessionFile, run: &mut Run) {
        let entry = match input {
            Input::Record(entry) => entry,
            Input::Lost(lost) if matches!(lost.tag, "" | "user" | "assistant") => {
                return self.lose_message(run);
            }
            _ => return,
        };
        let Some(place) = Place::of(entry) else {
            match entry {
                Entry::ApiRequest(request) if !self.turn.has_stopped() => {
                    run.set_timestamp(request.timestamp.as_ref());
                    self.model_calls.note_input(run);
                }
                Entry::CostState(totals) if run.has_begun() => {
                    run.at(None, |run| file.replies.read_totals(totals, run));
                }
                other if matches!(other.tag(), "user" | "assistant") => self.lose_message(run),
                _ => {}
            }
            return;
        };
        file.lineage.note(place);
        if let Some(session) = place.session {
            let name = place.agent.map(Text::as_str);
            run.identify(&Identity { name, ..Identity::of(Some(session)) });
        }
        run.set_project(file.project_of(place));
        match entry {
            _ if self.is_sub_agents(place) => self.read_inline_agent(entry, place, file, run),
            Entry::User(entry) => self.read_user(entry, place, file, run),
            Entry::Assistant(entry) => self.read_assistant(entry, place, file, run),
            Entry::System(entry) => self.read_system(entry, place, file, run),
            Entry::Progress(entry) => self.read_progress(entry, place, file, run),
            Entry::Attachment(entry) => {
                if let Some(attachment) = &entry.attachment {
                    self.read_attachment(attachment, entry.timestamp.as_ref(), place, file, run);
                }
            }
            _ => {}
        }
    }

    fn judge(mut self, _: &SessionFile, _: &ExitContext, run: &mut Run) -> Verdict {
        self.model_calls.end(StepStatus::Succeeded, run);
        self.tools.finish(run);
        run.count_tools();
        if !run.has_usage() {
            let (usage, kind) = (Usage { cost: None, ..ZERO }, Some(UsageKind::Rest));
            run.spend(Spending { usage, kind, ..Spending::default() });
        }
        if self.opening_counts.any() {
            run.warn_of_ending(
                WarningCode::TokensMissing,
                "a reply was saved before its output was counted, so the total is too low",
            );
        }
        self.turn.judge(run)
    }
}
