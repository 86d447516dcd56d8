//! The verdict on a turn, from its ending and from any earlier signs that contradict the ending.

use guestwire_protocol::Json;
use guestwire_protocol::acp::{PromptResult, StateUpdate, StopReason, ToolStatus, Usage};
use guestwire_protocol::rpc::RpcError;

use super::agents::{Agent, Silence};
use super::extensions;
use crate::model::{Cause, Status, WarningCode, clip};
use crate::runs::{Run, Verdict};
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc;

const AUTHENTICATION_REQUIRED: i64 = -32000;
const REQUEST_CANCELLED: i64 = -32800;

/// The ending of a turn, in either version of the protocol.
#[derive(Debug, Default)]
pub struct TurnEnding<'a> {
    pub reason: Option<&'a StopReason>,
    pub error: Option<&'a RpcError>,
    pub usage: Option<&'a Usage>,
    pub meta: Option<&'a Json>,
}

/// What a turn has shown ahead of its ending.
#[derive(Debug, Clone, Default)]
pub struct Signs {
    pub has_worked: bool,
    pub has_calls: bool,
    /// Whether one reply has followed another with no call between them, as after a retry.
    pub has_second_reply: bool,
    last: Last,
    /// The reason for a failure that the agent has signalled outside the protocol. Its later text
    /// is appended.
    failure: Option<String>,
}

/// What the model did last.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Last {
    #[default]
    Nothing,
    Text,
    Call,
    FailedCall,
}

impl Signs {
    pub fn on_text(&mut self, text: &str) {
        self.has_worked = true;
        if !text.trim().is_empty() {
            self.last = Last::Text;
        }
        if let Some(reason) = &mut self.failure {
            *reason = clip(&format!("{reason}{}", clip(text)));
        }
    }

    pub fn on_call(&mut self) {
        (self.has_worked, self.has_calls, self.last) = (true, true, Last::Call);
    }

    pub fn on_call_end(&mut self, status: &ToolStatus) {
        if *status == ToolStatus::Failed && self.last == Last::Call {
            self.last = Last::FailedCall;
        }
    }

    /// Whether the model was writing when the turn ended.
    pub fn is_in_reply(&self) -> bool {
        self.last == Last::Text
    }

    pub fn on_failure(&mut self) {
        self.failure.get_or_insert_default();
    }
}

impl<'a> TurnEnding<'a> {
    pub fn of_result(result: &'a PromptResult) -> Self {
        let (reason, meta) = (result.stop_reason.as_ref(), result.meta.as_ref());
        Self { reason, error: None, usage: present(&result.usage), meta }
    }

    pub fn of_state(state: &'a StateUpdate) -> Self {
        let (reason, error) = (present(&state.stop_reason), present(&state.error));
        Self { reason, error, usage: present(&state.usage), meta: state.meta.as_ref() }
    }

    pub fn verdict(
        &self,
        signs: &Signs,
        agent: &Agent,
        is_version_2: bool,
        run: &mut Run,
    ) -> Verdict {
        let stopped = |reason: &StopReason| format!("the turn ended with `{}`", reason.as_str());
        match (self.reason, self.error) {
            (Some(reason @ StopReason::Cancelled), _) => {
                run.verdict(Status::Cancelled, &stopped(reason))
            }
            (_, Some(error)) if error.code == REQUEST_CANCELLED => {
                run.verdict(Status::Cancelled, rpc::words(error))
            }
            (_, Some(error)) if error.code == AUTHENTICATION_REQUIRED => {
                rpc::failure(error, run).or_cause(Cause::Auth)
            }
            (_, Some(error)) => rpc::failure(error, run),
            (Some(StopReason::EndTurn), None) => self.of_end_turn(signs, agent, is_version_2, run),
            (Some(reason), None) => {
                let cause = match reason {
                    StopReason::MaxTokens | StopReason::MaxTurnRequests => Some(Cause::Limit),
                    StopReason::Refusal => Some(Cause::Refused),
                    _ => None,
                };
                run.verdict(Status::Failed, &stopped(reason)).with_cause(cause)
            }
            (None, None) => run.unreadable("the turn's `stopReason`"),
        }
    }

    fn of_end_turn(
        &self,
        signs: &Signs,
        agent: &Agent,
        is_version_2: bool,
        run: &mut Run,
    ) -> Verdict {
        let failure = extensions::session_failure(self.meta);
        if let Some(reason) = failure.as_deref().or(signs.failure.as_deref()) {
            run.set_answer(None);
            let reason =
                Some(reason.trim()).filter(|it| !it.is_empty()).unwrap_or("the turn failed");
            return run.verdict(Status::Failed, reason).or_cause(Cause::Provider);
        }
        if let Some(failures) = agent.hidden_failures.filter(|_| !is_version_2) {
            run.warn(
                WarningCode::EndingInDoubt,
                &format!("this agent also says `end_turn` after {failures}"),
            );
        }
        match (agent.silence, signs.last) {
            (Silence::FailsAfterFailedCall, Last::FailedCall) => {
                let reason = "the turn ended at a call that failed or was refused, with no answer";
                run.verdict(Status::Failed, reason).with_cause(Cause::Refused)
            }
            (Silence::FailsWithoutCall, Last::Nothing) => run
                .verdict(Status::Failed, "the model gave only empty replies")
                .with_cause(Cause::Provider),
            (Silence::CannotTell, Last::Nothing | Last::Call | Last::FailedCall) => {
                let reason = "the turn ended with no answer, which is how this agent shows an error of the provider's";
                run.verdict(Status::Incomplete, reason).with_cause(Cause::Other)
            }
            (_, last) => {
                if last != Last::Text {
                    run.warn(WarningCode::AnswerInDoubt, "the turn ended with no answer");
                }
                run.verdict(Status::Succeeded, "the turn ended with `end_turn`")
            }
        }
    }
}
