//! What each record of a saved turn means.

use std::slice;

use guestwire_protocol::codex::AgentStatus;
use guestwire_protocol::codex::session::{
    CollabCallItem, Entry, Event, Item, Line, ResponseItem, ReviewEnd, SubAgentItem, TaskComplete,
    TokenInfo, TokenUsage, Tokens, TurnComplete, TurnError,
};
use guestwire_protocol::{Nullable, Text, WireForm};

use super::calls::{Calls, CommandEnds, join_text};
use super::history::{Header, HeaderRole, History};
use super::life_cycle::{Reply, Turn, is_prompt};
use super::responses::Responses;
use super::tokens::{Counter, usage_of};
use super::work::{SavedErrors, Work};
use crate::model::{
    ActivityKind, Billing, Measure, Status, StepKind, StepStatus, UsageKind, WarningCode, clip,
};
use crate::recent::Key;
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, KnownBy, Opening, Recurrence, Run, Spending,
    Verdict,
};
use crate::systems::codex::failure::failed_turn;
use crate::systems::shared::codex::{SubAgents, report_untyped};
use crate::systems::shared::fields::{checked_usage, is_ill_typed, text_or};

#[derive(Debug, Clone, Default)]
pub struct Rollout {
    history: History,
    turn: Turn,
    work: Work,
    responses: Responses,
    calls: Calls,
    sub_agents: SubAgents,
}

#[derive(Debug, Clone, Default)]
pub struct File {
    thread_id: Option<String>,
    provider: Option<String>,
    model: Option<String>,
    tier: Option<String>,
    project: Option<String>,
    counter: Counter,
    command_ends: CommandEnds,
}

/// `Some` for a header, even one that could not be read.
fn header_in(input: Input<'_, Entry>) -> Option<Header<'_>> {
    match input {
        Input::Record(Entry::SessionMeta(line)) => Some(Some(line)),
        _ => (input.tag(Entry::tag) == "session_meta").then_some(None),
    }
}

impl Rollout {
    fn read_header(&mut self, header: Header<'_>, file: &mut File, run: &mut Run) {
        match self.history.role_of(header) {
            HeaderRole::Repeat => return,
            HeaderRole::Copy => return self.history.read_copied_header(header),
            HeaderRole::NewFile => self.history = header.map(History::of).unwrap_or_default(),
        }
        *file = header.map_or_else(File::default, |Line { payload: header, .. }| File {
            thread_id: header.id.as_deref().map(clip),
            provider: header.model_provider.as_deref().map(clip),
            model: None,
            tier: None,
            project: header.cwd.as_deref().map(clip),
            counter: Counter::of(header),
            command_ends: CommandEnds::default(),
        });
        run.identify(&Identity::of(file.thread_id.as_deref()));
    }

    fn read_entry(&mut self, entry: &Entry, file: &mut File, run: &mut Run) {
        if !self.turn.has_ended() {
            self.responses.read(entry, file.model.as_deref(), run);
        }
        match entry {
            Entry::TurnContext(line) => {
                file.model = line.payload.model.as_deref().map(clip);
                if !self.turn.has_ended() {
                    run.set_model(file.model.as_deref());
                    self.work.note_request();
                }
            }
            Entry::ResponseItem(line) => self.read_response(line, file, run),
            Entry::Event(line) => self.read_event(&line.payload, file, run),
            Entry::TokenUsage(line) => self.read_usage(&line.payload, file, run),
            // Outside a turn, a compaction is no run.
            Entry::Compacted(_) if run.has_begun() => {
                self.work.note_chore();
                run.start_step(StepKind::Compaction, (), "compaction");
                run.end_step(StepKind::Compaction, (), StepStatus::Succeeded);
            }
            other => self.on_unreadable(other.tag()),
        }
    }

    fn begin(&mut self, turn: Turn, run: &mut Run) {
        if matches!(self.turn, Turn::NotBegun | Turn::Review { .. }) {
            self.turn = turn;
            self.work.start(run);
            run.begin();
        }
    }

    fn read_response(&mut self, line: &Line<ResponseItem>, file: &mut File, run: &mut Run) {
        let item = &line.payload;
        let reply = match item {
            ResponseItem::Message(message) if message.role == "assistant" => match self.turn {
                Turn::Unmarked(Reply::Counted) => whole_reply(run),
                _ => Reply::Written,
            },
            // A second-generation sub-agent gets its task as mail.
            ResponseItem::Mail(mail)
                if matches!(self.turn, Turn::Marked) && !self.work.has_prompt() =>
            {
                return self.work.read_prompt(&join_text(&mail.content), run);
            }
            ResponseItem::FunctionCallOutput(result) if result.call_id.is_none() => return,
            _ if item.tag().ends_with("_call") || item.tag().ends_with("_output") => Reply::Awaited,
            ResponseItem::Message(_) | ResponseItem::Reasoning(_) => return,
            other => return report_untyped(other, run),
        };
        // The file can begin in mid-turn.
        if matches!(self.turn, Turn::NotBegun) {
            let is_marked = line.ordinal.is_some();
            self.begin(if is_marked { Turn::Marked } else { Turn::Unmarked(Reply::Awaited) }, run);
        }
        file.counter.read_response();
        if !matches!(self.turn, Turn::Ended { .. }) {
            self.work.note_response(run);
        }
        self.turn.set_reply(reply);
        self.calls.read(item, file.command_ends, run);
    }

    fn read_event(&mut self, event: &Event, file: &mut File, run: &mut Run) {
        // A command that is killed with its turn is saved after the ending, and is no failed call.
        if !matches!(self.turn, Turn::Ended { .. }) {
            self.calls.read_event(event, run);
        }
        match event {
            Event::TaskStarted(_) | Event::TurnStarted(_) => self.begin(Turn::Marked, run),
            Event::UserMessage(prompt) if is_prompt(prompt) => {
                self.read_legacy_prompt(&prompt.message, file, run)
            }
            Event::AgentMessage(message) => {
                if let Turn::Unmarked(reply @ (Reply::Awaited | Reply::Counted)) = &mut self.turn {
                    *reply = Reply::Shown;
                }
                self.work.read_text(&message.message, run);
            }
            Event::RawReasoning(raw) if run.has_begun() => emit_reasoning(raw.text.as_slice(), run),
            Event::Error(error) => self.work.read_error(error, run),
            Event::ExecCommandEnd(command) => {
                file.command_ends = CommandEnds::ByEvent;
                self.read_command(command.source.as_deref());
            }
            Event::AgentReasoning(summary) => emit_reasoning(slice::from_ref(&summary.text), run),
            Event::ItemCompleted(completed) => self.read_item(&completed.item, run),
            Event::TokenCount(count) => {
                let info = count.info.as_ref().and_then(Option::as_ref);
                if let Some(info) = checked_usage(info, count, "info", run) {
                    self.read_count(info, file, run);
                }
            }
            Event::ThreadSettingsApplied(applied) => {
                let tier = applied
                    .thread_settings
                    .as_ref()
                    .and_then(|it| it.service_tier.as_ref()?.as_deref());
                file.tier = tier.filter(|tier| !matches!(*tier, "default" | "auto")).map(clip);
            }
            Event::EnteredReviewMode(_) => {
                self.work.note_review();
                self.begin(Turn::Review { prompt: None }, run);
            }
            Event::ExitedReviewMode(end) => {
                self.end_review(end, run);
                if matches!(self.turn, Turn::Review { .. }) {
                    self.end(event, judge_review(end, run), None, run);
                }
            }
            Event::TaskComplete(TaskComplete {
                last_agent_message,
                error,
                started_at,
                duration_ms,
                ..
            })
            | Event::TurnComplete(TurnComplete {
                last_agent_message,
                error,
                started_at,
                duration_ms,
                ..
            }) => {
                if let Some(Some(answer)) = last_agent_message
                    && !answer.is_empty()
                {
                    run.set_answer(Some(answer.to_string()));
                }
                let verdict = judge_ending(error.as_ref(), event, run);
                if verdict.is_success() && !self.turn.has_ended() {
                    // Endings gained `started_at` and `error` in the same version.
                    let errors = if started_at.is_some() {
                        SavedErrors::InEnding
                    } else {
                        SavedErrors::NotInEnding
                    };
                    self.work.complete(errors, run);
                }
                self.end(event, verdict, *duration_ms, run);
            }
            Event::TurnAborted(abort) => {
                let why = text_or(abort.reason.as_ref(), "no reason given");
                let verdict =
                    run.verdict(Status::Cancelled, &format!("the turn was aborted: {why}"));
                self.end(event, verdict, abort.duration_ms, run);
            }
            other => report_untyped(other, run),
        }
    }

    fn read_legacy_prompt(&mut self, text: &str, file: &mut File, run: &mut Run) {
        match self.turn {
            Turn::Review { prompt: Some(_) } => return,
            Turn::Review { prompt: None } => {
                self.turn = Turn::Review { prompt: Some(Key::of(text)) }
            }
            Turn::NotBegun => {
                file.counter.start_legacy_turn();
                self.begin(Turn::Unmarked(Reply::Awaited), run);
            }
            _ => {}
        }
        self.work.read_prompt(text, run);
    }

    fn read_item(&mut self, item: &Item, run: &mut Run) {
        match item {
            Item::UserMessage(prompt) => {
                self.begin(Turn::Marked, run);
                self.work.read_prompt(&join_text(&prompt.content), run);
            }
            Item::AgentMessage(message) => self.work.read_text(&join_text(&message.content), run),
            Item::Plan(plan) => self.work.read_text(&plan.text, run),
            Item::Reasoning(reasoning) => {
                emit_reasoning(reasoning.summary_text.as_deref().unwrap_or_default(), run);
            }
            Item::CollabAgentToolCall(call) => self.read_collab_call(call, run),
            Item::SubAgentActivity(news) => self.read_sub_agent(news, run),
            Item::EnteredReviewMode(_) if !self.turn.has_ended() => self.work.note_review(),
            Item::ExitedReviewMode(end) => self.end_review(end, run),
            Item::CommandExecution(command) => self.read_command(command.source.as_deref()),
            Item::FileChange(_) | Item::McpToolCall(_) => {}
            other => report_untyped(other, run),
        }
    }

    fn read_command(&mut self, source: Option<&str>) {
        if source == Some("user_shell") {
            self.work.note_chore();
        }
    }

    fn end_review(&mut self, end: &ReviewEnd, run: &mut Run) {
        run.warn(
            WarningCode::SubAgentMissing,
            "the reviewer's calls and tokens are only in its own rollout file",
        );
        self.work.note_review();
        let verdict = judge_review(end, run);
        if !verdict.is_success() {
            self.work.fail(verdict);
        }
    }

    fn read_collab_call(&mut self, call: &CollabCallItem, run: &mut Run) {
        let tool = text_or(call.tool.as_ref(), "");
        if self.sub_agents.give_task(tool, call.receiver_thread_ids.as_deref(), run) {
            return;
        }
        for (thread, state) in call.agents_states.iter().flat_map(|states| states.iter()) {
            let with_message = state.members().next().map(|(key, value)| (key, value.to_text()));
            if let Some((status, message)) = with_message.or_else(|| Some((state.to_text()?, None)))
            {
                SubAgents::report(thread, &status.as_str().into(), message.as_ref(), run);
            }
        }
    }

    fn read_sub_agent(&mut self, news: &SubAgentItem, run: &mut Run) {
        let Some(thread) = &news.agent_thread_id else { return };
        match text_or(news.kind.as_ref(), "") {
            "started" => {
                self.sub_agents.start(thread, text_or(news.agent_path.as_ref(), thread), run)
            }
            kind => SubAgents::report(thread, &AgentStatus::from(kind), None, run),
        }
    }

    fn read_usage(&mut self, record: &TokenUsage, file: &mut File, run: &mut Run) {
        file.counter.read_record();
        // A Codex that writes usage records also marks the end of its turns.
        if matches!(self.turn, Turn::Unmarked(_)) && !self.turn.has_ended() {
            self.turn = Turn::Marked;
        }
        checked_usage(Some(&record.usage), record, "usage", run);
        self.add_usage(&record.usage, record.model.as_deref(), file, run);
    }

    fn read_count(&mut self, count: &TokenInfo, file: &mut File, run: &mut Run) {
        if let Some(total) = file.counter.inherited(count) {
            let (kind, known_by) = (Some(UsageKind::Inherited), KnownBy::Id("inherited"));
            run.spend(Spending { kind, known_by, total: Some(total), ..Spending::default() });
        }
        let Some(tokens) = file.counter.read_count(count) else { return };
        if self.add_usage(tokens, None, file, run) && self.calls.are_all_answered() {
            match self.turn {
                Turn::Unmarked(Reply::Shown) => self.turn.set_reply(Reply::Counted),
                Turn::Unmarked(Reply::Written) => self.turn.set_reply(whole_reply(run)),
                _ => {}
            }
        }
    }

    /// Reports a response's tokens, and returns whether there were any. An overflow and a
    /// compaction each write zeros.
    fn add_usage(
        &mut self,
        tokens: &Tokens,
        model: Option<&str>,
        file: &File,
        run: &mut Run,
    ) -> bool {
        let (usage, model) = (usage_of(tokens), model.or(file.model.as_deref()));
        if !usage.is_nothing() {
            if !self.turn.has_ended() {
                self.work.note_response(run);
            }
            let (provider, billing) = (
                file.provider.as_deref(),
                Billing { tier: file.tier.clone(), ..Billing::default() },
            );
            let spending = Spending {
                usage,
                provider,
                model,
                billing,
                known_by: KnownBy::Counts,
                ..Spending::default()
            };
            self.responses.count(run, |run| run.spend(spending));
        }
        !usage.is_nothing()
    }

    fn end(&mut self, event: &Event, verdict: Verdict, millis: Option<u64>, run: &mut Run) {
        run.begin();
        self.responses.end(verdict.step_status(), run);
        if verdict.status == Status::Failed && !self.work.has_failed_with(&verdict.reason) {
            run.error(&verdict.reason);
        }
        self.work.end(millis, run);
        self.turn.end(event, verdict);
    }

    /// A lost record can be a call or an abort, which would undo an unmarked turn's reply.
    fn on_unreadable(&mut self, tag: &str) {
        if matches!(tag, "" | "event_msg" | "response_item") {
            self.turn.set_reply(Reply::Awaited);
        }
    }
}

fn emit_reasoning(parts: &[Text], run: &mut Run) {
    if parts.len() > 1 || parts.iter().any(|part| !part.is_empty()) {
        let text = run.content(|| parts.iter().map(Text::as_str).collect::<Vec<_>>().join("\n"));
        let message = run.next_message();
        run.emit(ActivityKind::reasoning(message, text));
    }
}

fn judge_ending(error: Option<&Nullable<TurnError>>, ending: &Event, run: &Run) -> Verdict {
    match error {
        Some(Some(error)) => {
            let info = error.codex_error_info.as_ref().and_then(Option::as_ref);
            failed_turn(error.message.as_ref(), info, run)
        }
        None if is_ill_typed(error, ending, "error") => {
            failed_turn(ending.get("error").and_then(|error| error.to_text()).as_ref(), None, run)
        }
        _ => run.verdict(Status::Succeeded, "the turn completed"),
    }
}

/// The verdict on a review, by the event that leaves review mode. In a file of Codex 0.93.0,
/// nothing else ends a review.
fn judge_review(end: &ReviewEnd, run: &Run) -> Verdict {
    match &end.review_output {
        Some(findings) if !findings.is_null() => {
            run.verdict(Status::Succeeded, "the review came to a result")
        }
        _ => Verdict::untold("the review ended without a result"),
    }
}

fn whole_reply(run: &Run) -> Reply {
    Reply::Whole(run.verdict(Status::Succeeded, "the model replied"))
}

impl Dialect for Rollout {
    type Record = Entry;
    type Stream = File;

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::Models, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::SavedSession;
    const FAILURES: &'static [&'static str] = &["event_msg"];
    const MAY_HAVE_NO_RUN: bool = true;

    fn opening(input: Input<'_, Entry>) -> Opening {
        Opening::by_header("session_meta", input.tag(Entry::tag))
    }

    fn begins_another(&self, input: Input<'_, Entry>) -> bool {
        match input {
            Input::Record(Entry::Event(line)) => self.turn.is_left_by(&line.payload),
            _ => header_in(input)
                .is_some_and(|header| self.history.role_of(header) == HeaderRole::NewFile),
        }
    }

    #[inline]
    fn recurrence(record: &Entry) -> Recurrence {
        match record {
            Entry::TokenUsage(line) => Recurrence::never_if(line.timestamp.is_some()),
            Entry::ResponseItem(line) if line.ordinal.is_some() => Recurrence::Never,
            _ => Recurrence::NotInARow,
        }
    }

    fn read(&mut self, input: Input<'_, Entry>, file: &mut File, run: &mut Run) {
        if let Some(header) = header_in(input) {
            return self.read_header(header, file, run);
        }
        let entry = match input {
            Input::Record(entry) => entry,
            Input::Lost(lost) => return self.on_unreadable(lost.tag),
            Input::Text(_) | Input::Done | Input::Sent(_) => return,
        };
        run.set_timestamp(entry.timestamp().as_ref());
        self.history.continue_thread(file.thread_id.as_deref());
        let is_own = self.history.is_own(entry, run.time());
        // A file that lacks its header can lack a prompt too.
        if self.history.may_hide_a_turn() || file.thread_id.is_none() {
            run.expect();
        } else {
            run.dismiss();
        }
        if is_own {
            run.identify(&Identity::of(file.thread_id.as_deref()));
            run.set_project(file.project.as_deref());
            self.read_entry(entry, file, run);
        } else if let Entry::Event(line) = entry
            && let Event::TokenCount(count) = &line.payload
            && let Some(Some(info)) = &count.info
        {
            // The thread's own totals go on from the copied ones.
            file.counter.read_count(info);
        }
    }

    fn judge(mut self, _: &File, _: &ExitContext, run: &mut Run) -> Verdict {
        self.responses.end(StepStatus::Unfinished, run);
        run.count_tools();
        std::mem::take(&mut self.sub_agents).warn(self.calls.has_spawned_agent(), run);
        if self.history.may_hide_a_turn() {
            run.warn_of_ending(
                WarningCode::TokensMissing,
                "nothing marks the end of the parent's history, so all is left out",
            );
        }
        run.set_duration(self.work.millis());
        let verdict = self.turn.verdict();
        if verdict.is_success() {
            run.at(self.work.latest(), |run| self.calls.leave_in_background(run));
        }
        verdict
    }
}
