//! Claude Code's stdout: a run is an `init`, messages, and the `result` that decides.

use std::time::SystemTime;

use guestwire_protocol::claude::{
    Assistant, Block, Event, ResultKind, RunResult, System, TaskKind, TaskNotification, TaskStatus,
    User,
};
use guestwire_protocol::{AnyRecord, Text, Timestamp};

use super::calls::{Calls, has_agent};
use super::content::{
    blocks, cause_of, finish_reason, output_of, text_of, text_of_blocks, tool_results,
};
use super::control::read_sent;
use super::ending::{Hints, judge};
use super::life_cycle::{Activity, Conversation, Conversations, Holding, Role, is_empty_result};
use super::markup::{INTERRUPTED, UserText};
use super::notices::{report, report_compaction, report_system};
use super::prompts::{PLACEHOLDER_SESSION, Reporting, is_from_host};
use super::reply::MainAgent;
use super::sub_agents::SubAgents;
use crate::model::{Measure, StepStatus, WarningCode, clip};
use crate::runs::{
    Accounting, BetweenRuns, Dialect, ExitContext, Identity, Input, Late, Opening, Phase,
    Recurrence, Run, Verdict,
};
use crate::systems::shared::fields::text_or;

#[derive(Debug, Clone, Default)]
pub struct Stdout {
    stage: ClaudeRunStage,
    /// The model that the `init` names.
    model: Option<String>,
    holding: Holding,
    /// How many runs began while this one's result was held back.
    later_runs: u64,
    background: Background,
    /// Whether the run has taken the prompts that it started on.
    has_first_prompts: bool,
    /// Whether the result left nothing to come, in a process that stays for more prompts.
    is_answered: bool,
    main_agent: MainAgent,
    sub_agents: SubAgents,
    calls: Calls,
    hints: Hints,
}

#[derive(Debug, Clone, Default)]
enum ClaudeRunStage {
    #[default]
    Unseen,
    Working,
    /// The run's messages came within an earlier run, whose result was held back.
    Held,
    Ended(Verdict),
}

/// What goes on beside the run, and so can follow its result.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Background {
    #[default]
    Nothing,
    Commands,
    Agents,
}

impl Background {
    fn of(conversation: &Conversation) -> Self {
        match (conversation.has_background_agent(), conversation.has_background_task()) {
            (true, _) => Self::Agents,
            (false, true) => Self::Commands,
            (false, false) => Self::Nothing,
        }
    }
}

impl Stdout {
    fn has_ended(&self) -> bool {
        matches!(self.stage, ClaudeRunStage::Ended(_))
    }

    fn start(&mut self, conversation: &mut Conversation, run: &mut Run) {
        self.main_agent.model_calls.note_input(run);
        if self.holding == Holding::AwaitsInit {
            self.later_runs += 1;
            return;
        }
        match conversation.activity {
            // After a resume, only the result shows whether this is a run at all.
            Activity::Resumed => run.expect(),
            Activity::Running => {
                conversation.restart(Activity::Running);
                run.begin();
            }
            Activity::Idle | Activity::RunDue => run.begin(),
        }
        conversation.activity = Activity::Running;
        self.stage = ClaudeRunStage::Working;
    }

    /// Matches the host's prompts to this run, before reading the record that shows work on them.
    #[inline]
    fn take_prompts(
        &mut self,
        role: Role,
        event: Option<&Event>,
        reporting: Reporting,
        run: &mut Run,
    ) {
        let is_at_work = match (role, event) {
            (Role::Init, _) => run.has_begun(),
            (_, Some(Event::Result(result))) => !is_empty_result(result),
            (role, _) => role != Role::Other,
        };
        if is_at_work && (!self.has_first_prompts || role == Role::Init) {
            self.has_first_prompts = true;
            reporting.take_first(run);
        } else if role == Role::Reply {
            reporting.take_joining(run);
        }
        let reads_queue = match event {
            Some(Event::User(user)) if !matches!(user.parent_tool_use_id, Some(Some(_))) => {
                tool_results(&user.message.content).next().is_some()
            }
            _ => is_at_work && role == Role::Result,
        };
        if reads_queue {
            reporting.on_queue_read(run);
        }
    }

    fn read_event(&mut self, event: &Event, conversation: &mut Conversation, run: &mut Run) {
        match event {
            // A sub-agent's blocks come whole as well.
            Event::Partial(partial) if !matches!(partial.parent_tool_use_id, Some(Some(_))) => {
                self.main_agent.read_partial(partial, &mut conversation.ledger, run);
            }
            Event::Assistant(reply) => self.read_assistant(reply, conversation, run),
            Event::User(prompt) if is_from_host(prompt) => {
                run.note_host_input();
                run.add_sent_prompt(prompt.uuid.as_deref(), &text_of(&prompt.message.content));
            }
            Event::User(message) => self.read_user(message, conversation, run),
            Event::System(notice) => self.read_system(notice, conversation, run),
            other => report(other, run),
        }
    }

    fn read_assistant(
        &mut self,
        reply: &Assistant,
        conversation: &mut Conversation,
        run: &mut Run,
    ) {
        let message = &reply.message;
        let parent = reply.parent_tool_use_id.as_ref().and_then(|id| id.as_deref());
        run.begin();
        if let Some(parent) = parent {
            self.calls.enter_agent(parent, reply.subagent_type.as_deref(), run);
        }
        if reply.error.is_some() || reply.is_api_error_message == Some(true) {
            if parent.is_none() {
                self.hints.cause = cause_of(reply.error.as_ref(), message);
            }
            return run.error(&text_of_blocks(blocks(message)));
        }
        match parent {
            _ if message.is_synthetic() => {}
            None => self.main_agent.read_message(reply, &mut conversation.ledger, run),
            Some(agent) => {
                self.sub_agents.read_message(agent, reply, &mut conversation.ledger, run);
            }
        }
        for block in blocks(message) {
            match (block, parent) {
                (Block::ToolUse(call), _) => {
                    self.calls.start(call, message.id.as_deref(), parent, run)
                }
                (_, Some(agent)) => self.sub_agents.read_block(agent, block, run),
                (_, None) => {
                    self.hints.ends_in_text =
                        matches!(block, Block::Text(said) if !said.text.trim().is_empty());
                    self.main_agent.read_block(block, run);
                }
            }
        }
    }

    fn read_user(&mut self, user: &User, conversation: &mut Conversation, run: &mut Run) {
        let parent = user.parent_tool_use_id.as_ref().and_then(|id| id.as_deref());
        if let Some(parent) = parent {
            self.calls.enter_agent(parent, user.subagent_type.as_deref(), run);
            self.sub_agents.note_input(parent, run);
        } else {
            self.main_agent.model_calls.note_input(run);
        }
        for result in tool_results(&user.message.content) {
            if has_agent(&result.tool_use_id, run) && !goes_on_in_background(user) {
                let status = match result.is_error {
                    Some(true) => StepStatus::Failed(clip(&output_of(result).unwrap_or_default())),
                    _ => StepStatus::Succeeded,
                };
                self.sub_agents.end(&result.tool_use_id, status, run);
            }
            self.calls.end(result, run);
            if parent.is_none() {
                self.main_agent.on_tool_result(&mut conversation.ledger, run);
                self.hints.ends_in_text = false;
            }
        }
        let text = text_of(&user.message.content);
        if text.is_empty() {
            return;
        }
        let is_prompt = if parent.is_some() {
            user.is_synthetic != Some(true)
        } else {
            self.hints.was_interrupted = text.starts_with(INTERRUPTED);
            user.is_replay == Some(true) && !self.has_ended() && !run.has_host_input()
        };
        let prompt = match UserText::of(&text) {
            UserText::Command(command) => Some(command),
            other => other.into_prompt(),
        };
        if let Some(prompt) = prompt.filter(|_| is_prompt) {
            run.prompt(&prompt);
        }
    }

    fn read_system(&mut self, notice: &System, conversation: &mut Conversation, run: &mut Run) {
        conversation.read(notice);
        self.background = Background::of(conversation);
        if matches!(self.stage, ClaudeRunStage::Working) {
            self.holding = self.holding.after(notice);
        }
        match notice {
            System::Status(status) if matches!(self.stage, ClaudeRunStage::Working) => {
                if matches!(&status.status, Some(Some(now)) if now == "requesting") {
                    self.main_agent.model_calls.note_input(run);
                }
                report_compaction(status, run)
            }
            System::TaskStarted(task) if task.task_type == Some(TaskKind::Agent) => {
                if let Some(call) = task.tool_use_id.as_deref().filter(|_| run.has_begun()) {
                    self.calls.enter_agent(call, task.subagent_type.as_deref(), run);
                    self.sub_agents.note_input(call, run);
                }
            }
            System::TaskNotification(task) => end_task(task, &mut self.sub_agents, run),
            other => report_system(other, run),
        }
    }

    /// Reads a `result`. `is_alone` says that it is the first record of its run.
    fn read_result(
        &mut self,
        result: &RunResult,
        is_alone: bool,
        conversation: &mut Conversation,
        run: &mut Run,
    ) {
        if is_empty_result(result) && self.later_runs == 0 {
            conversation.end_run(result.queued_turn_count);
            self.stage = ClaudeRunStage::Unseen;
            return run.dismiss();
        }
        run.begin();
        if is_alone && result.num_turns > Some(1) {
            run.warn(
                WarningCode::CallsMissing,
                "only the result is shown, so tool calls are not counted",
            );
        }
        // Whole blocks lack the stop reason. A failed result has only that of a made-up message.
        if result.is_error != Some(true) {
            let reason = finish_reason(result.stop_reason.as_ref());
            self.main_agent.model_calls.note_finish_reason(reason);
        }
        let bill = conversation.ledger.read_bill(result, run);
        self.main_agent.finish(bill.as_ref().map(|bill| (bill, &mut conversation.ledger)), run);
        if let Some(bill) = bill {
            conversation.ledger.count_bill(bill, result, run);
            if has_whole_totals(result)
                && !conversation.has_background_agent()
                && self.later_runs == 0
            {
                conversation.ledger.correct_opening_counts(run);
            }
        }
        let verdict = judge(result, self.hints, run);
        if let Some(answer) = result.result.as_deref().filter(|_| is_alone && verdict.is_success())
        {
            run.emit_text(answer);
        }
        self.end(verdict, result.queued_turn_count, conversation, run);
    }

    fn lose_result(&mut self, conversation: &mut Conversation, run: &mut Run) {
        run.begin();
        self.main_agent.finish(None, run);
        self.end(run.unreadable("`result`"), None, conversation, run);
    }

    fn end(
        &mut self,
        verdict: Verdict,
        queued_prompts: Option<u64>,
        conversation: &mut Conversation,
        run: &mut Run,
    ) {
        conversation.end_run(queued_prompts);
        self.background = Background::of(conversation);
        self.holding = Holding::No;
        self.stage = ClaudeRunStage::Ended(verdict);
        self.is_answered = run.has_host_input() && self.background != Background::Agents;
        if self.background != Background::Agents {
            self.calls = Calls::default();
            self.sub_agents.finish(run);
        }
    }
}

/// Whether `result` has the tokens of every call that was shown. After a failure it can lack some.
fn has_whole_totals(result: &RunResult) -> bool {
    let mut models = result.model_usage.iter().flat_map(|models| models.iter());
    result.subtype != ResultKind::ErrorDuringExecution
        && models.any(|(_, usage)| usage.output_tokens > Some(0))
}

/// Whether a sub-agent's call has returned only to say that it was launched.
fn goes_on_in_background(user: &User) -> bool {
    let status = user.tool_use_result.as_ref().and_then(|result| result.get("status")?.to_text());
    status.is_some_and(|status| status == "async_launched")
}

fn end_task(task: &TaskNotification, sub_agents: &mut SubAgents, run: &mut Run) {
    let status = match task.status {
        Some(TaskStatus::Completed) => StepStatus::Succeeded,
        Some(TaskStatus::Failed) => {
            StepStatus::Failed(clip(text_or(task.summary.as_ref(), "the task failed")))
        }
        _ => StepStatus::Unfinished,
    };
    if let Some(call) = &task.tool_use_id {
        sub_agents.end(call, status, run);
    }
}

fn time_of(event: &Event) -> Option<SystemTime> {
    let time = match event {
        Event::Assistant(record) => record.timestamp.as_ref(),
        Event::User(record) => record.timestamp.as_ref(),
        Event::Result(record) => record.written_at.as_ref(),
        Event::System(notice) => return notice.written_at()?.instant(),
        _ => None,
    };
    time.and_then(Timestamp::instant)
}

impl Dialect for Stdout {
    type Record = Event;
    type Stream = Conversations;

    const MEASURES: &'static [Measure] = &[Measure::Cost, Measure::Tokens, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::CostAtEnd;
    const DROPS_UNREAD_OUTPUT: bool = true;

    #[inline]
    fn key(input: Input<'_, Event>) -> Option<Text> {
        input
            .member("session_id", Event::session_id)
            .filter(|id| !matches!(id.as_str(), "" | PLACEHOLDER_SESSION))
    }

    fn opening(input: Input<'_, Event>) -> Opening {
        match (Role::of(input), input) {
            (Role::Init, _) => Opening::Start,
            (Role::Result, _) => Opening::WholeRun,
            (_, Input::Record(Event::Assistant(_) | Event::Partial(_))) => Opening::AfterStart,
            (_, Input::Record(Event::User(user)))
                if tool_results(&user.message.content).next().is_some() =>
            {
                Opening::AfterStart
            }
            _ => Opening::Undecided,
        }
    }

    #[inline]
    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        match (Role::of(input), &self.stage) {
            (Role::Other, _) | (_, ClaudeRunStage::Unseen) => false,
            (_, ClaudeRunStage::Ended(_)) => true,
            (Role::Init, _) => self.holding != Holding::AwaitsInit,
            (Role::Reply | Role::Result, _) => false,
        }
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.stage {
            ClaudeRunStage::Ended(_) if self.later_runs > 0 => Phase::Closed,
            ClaudeRunStage::Ended(_) if self.is_answered => Phase::Answered,
            ClaudeRunStage::Ended(_) if self.background == Background::Nothing => Phase::Ended,
            ClaudeRunStage::Ended(_) => Phase::Trailing,
            _ => Phase::Working,
        }
    }

    fn successor(&self) -> Option<Self> {
        let later_runs = self.later_runs.checked_sub(1).filter(|_| self.has_ended())?;
        let stage = ClaudeRunStage::Held;
        Some(Self { stage, model: self.model.clone(), later_runs, ..Self::default() })
    }

    fn between_runs(conversations: &Conversations) -> BetweenRuns {
        conversations.between_runs()
    }

    #[inline]
    fn recurrence(record: &Event) -> Recurrence {
        match record {
            Event::Assistant(message) => Recurrence::never_if(message.uuid.is_some()),
            Event::User(message) => Recurrence::never_if(message.uuid.is_some()),
            Event::Partial(piece) => Recurrence::never_if(piece.uuid.is_some()),
            Event::Result(result) => Recurrence::never_if(result.uuid.is_some()),
            Event::System(System::Init(init)) if init.uuid.is_some() => Recurrence::NotInARow,
            _ => Recurrence::Possible,
        }
    }

    #[inline]
    fn read(&mut self, input: Input<'_, Event>, conversations: &mut Conversations, run: &mut Run) {
        match input {
            Input::Sent(AnyRecord::ClaudeInput(sent)) => {
                conversations.is_driven = true;
                return read_sent(sent, run);
            }
            Input::Record(Event::CommandLifecycle(it)) => conversations.reporting.read(it, run),
            _ => {}
        }
        let (id, reporting) = (Self::key(input), conversations.reporting);
        let conversation = conversations.select(id.as_deref());
        let event = if let Input::Record(event) = input { Some(event) } else { None };
        let role = Role::of(input);
        run.set_time(event.and_then(time_of));
        let had_begun = run.has_begun();
        if let Some(Event::System(System::Init(init))) = event {
            self.model = init.model.as_deref().map(clip);
            run.set_project(init.cwd.as_deref());
        }
        if !had_begun && id.is_some() {
            run.identify(&Identity { model: self.model.as_deref(), ..Identity::of(id.as_deref()) });
        }
        if role == Role::Init {
            self.start(conversation, run);
        }
        let is_unseen = !run.has_begun() && matches!(self.stage, ClaudeRunStage::Unseen);
        self.take_prompts(role, event, reporting, run);
        match event {
            Some(Event::Result(result)) => self.read_result(result, is_unseen, conversation, run),
            _ if role == Role::Result => self.lose_result(conversation, run),
            Some(event) => self.read_event(event, conversation, run),
            None => {}
        }
        // The input can begin in the middle of a run.
        if !had_begun && run.has_begun() && matches!(self.stage, ClaudeRunStage::Unseen) {
            self.stage = ClaudeRunStage::Working;
            conversation.activity = Activity::Running;
        }
    }

    fn read_late(&mut self, _: Input<'_, Event>) -> Late {
        Late::Agrees
    }

    fn judge(mut self, _: &Conversations, _: &ExitContext, run: &mut Run) -> Verdict {
        run.count_tools();
        self.sub_agents.finish(run);
        if let ClaudeRunStage::Ended(verdict) = self.stage {
            if self.background == Background::Agents {
                run.warn_of_ending(WarningCode::SubAgentMissing, "a sub-agent was still at work, and its later calls and tokens are not in this run");
            }
            return verdict;
        }
        self.main_agent.finish(None, run);
        if run.has_usage() {
            run.warn_of_ending(
                WarningCode::TokensMissing,
                "without a result, the tokens are a lower bound and the cost is not known",
            );
        }
        Verdict::no_ending("a `result`")
    }
}
