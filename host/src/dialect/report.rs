//! How a user's dialect reports the meaning of a record.

use std::time::SystemTime;

use guestwire_protocol::Json;

use super::verdict::Verdict;
use crate::model::{ActivityKind, StepKind, StepStatus, Usage, WarningCode};
use crate::runs::{self, Identity, Run, ToolEnd};
use crate::systems::shared::message::Channel;
use crate::systems::shared::replay::Replay;

/// Takes what one record means. Each call becomes an [`Activity`](crate::Activity), and counts in
/// the run's outcome and against its budget.
#[derive(Debug)]
pub struct Report<'a, 'run> {
    pub(super) run: &'a mut Run<'run>,
    pub(super) reported: &'a mut Reported,
}

/// The state that a run's reports keep from one record to the next.
#[derive(Debug, Clone, Default)]
pub struct Reported {
    pub replay: Replay,
    pub verdict: Option<runs::Verdict>,
}

impl Report<'_, '_> {
    /// Begins the run, with the guest's id for it or its session. Without this call, a run begins
    /// with its first work and has no id.
    pub fn start(&mut self, id: &str) {
        self.run.begin_as(&Identity::of(Some(id)));
    }

    /// Says when this record was written. Call it before the other methods.
    pub fn time(&mut self, time: SystemTime) {
        self.run.set_time(Some(time));
    }

    /// What the agent was asked.
    pub fn prompt(&mut self, text: &str) {
        self.end_reply();
        self.run.prompt(text);
    }

    /// More of the agent's reply, be it a delta or a whole block. A prompt, a tool call or the start
    /// or end of a step ends the reply, and the last reply is the run's answer.
    pub fn text(&mut self, text: &str) {
        self.reported.replay.piece(0, Channel::Text, text, self.run);
    }

    /// More of the model's reasoning.
    pub fn reasoning(&mut self, text: &str) {
        self.reported.replay.piece(0, Channel::Reasoning, text, self.run);
    }

    /// A tool call begins. `args` is a [`Json`] or a `serde_json::Value`, and `null` stands for none.
    pub fn tool_start(&mut self, id: &str, name: &str, args: impl Into<Json>) {
        self.end_reply();
        let args = self.run.content(|| Some(args.into()).filter(|args| !args.is_null()));
        self.run.start_tool(id, Some(name), args, None);
    }

    /// The tool call with this id ends, with its output or its error.
    pub fn tool_end(&mut self, id: &str, result: Result<&str, &str>) {
        let (Ok(output) | Err(output)) = result;
        let output = self.run.content(|| Some(output.to_owned()));
        self.run.end_tool(id, ToolEnd { output, is_error: result.is_err(), ..ToolEnd::default() });
    }

    /// Tokens were spent. Report each token once, so if the guest writes a running total, report
    /// only the increase.
    pub fn usage(&mut self, usage: Usage, model: Option<&str>) {
        self.run.set_model(model);
        self.run.add_usage(usage, None, model);
    }

    /// A part of the run begins, and holds what follows. An open step of the same kind ends as unfinished.
    pub fn step_start(&mut self, kind: StepKind, name: &str) {
        self.end_reply();
        self.run.start_step(kind, (), name);
    }

    /// The open step of this kind ends. Those that are left open end with the run, as unfinished.
    pub fn step_end(&mut self, kind: StepKind, status: StepStatus) {
        self.end_reply();
        self.run.end_step(kind, (), status);
    }

    /// Something makes the verdict or a total doubtful. Some codes mark the totals as a lower bound.
    pub fn warning(&mut self, code: WarningCode, message: &str) {
        self.run.warn(code, message);
    }

    /// Something failed. The run can still succeed, as after a retry.
    pub fn error(&mut self, message: &str) {
        self.run.error(message);
    }

    /// Anything that the other methods do not cover, such as a retry, a question or a tool call with a
    /// parent. It counts as if a guest had written it as an event of the format `guestwire`.
    ///
    /// ```
    /// use guestwire_host::{ActivityKind, Level, dialect::Report};
    ///
    /// fn on_notice(notice: &str, report: &mut Report) {
    ///     report.activity(ActivityKind::log(Level::Info, notice));
    /// }
    /// ```
    pub fn activity(&mut self, activity: ActivityKind) {
        let Reported { replay, verdict } = &mut *self.reported;
        match activity {
            ActivityKind::RunEnd(entry) => *verdict = Some(replay.end(&entry, false, self.run)),
            other => replay.report(other, true, self.run),
        }
    }

    /// This record is the run's final ending. Whatever comes next belongs to another run.
    pub fn end(&mut self, verdict: Verdict) {
        self.reported.replay.end_messages(self.run);
        self.run.begin();
        let verdict = verdict.apply(self.run);
        self.reported.verdict = Some(runs::Verdict { line: Some(self.run.line()), ..verdict });
    }

    fn end_reply(&mut self) {
        self.reported.replay.break_message();
    }
}
