//! What the formats that are JSON-RPC have in common.

use guestwire_protocol::Text;
use guestwire_protocol::rpc::{Envelope, RequestId, RpcError, RpcMessage};

use super::fields::text_or;
use super::http_status::cause_of_status;
use crate::model::{Status, WarningCode};
use crate::runs::{Reception, Recurrence, Run, SentPrompt, Verdict};

/// A run's number on its connection. No record names a run: a session has many, and a response names nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RunNumber(u64);

impl RunNumber {
    /// Returns this number, and moves on to the next.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self(self.0 + 1))
    }
}

/// Which run a message belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    In(RunNumber),
    /// The message begins a run.
    New,
    /// The message concerns the connection, or a session that has no run under way.
    Outside,
}

impl Place {
    /// The name under which the engine keeps the run. `next` is the number that a new one gets.
    pub fn key(self, next: RunNumber) -> Option<Text> {
        match self {
            Self::In(number) => Some(number.0.to_string().into()),
            Self::New => Self::In(next).key(next),
            Self::Outside => None,
        }
    }
}

/// Ids start again with each process, so the same response can come twice, but not in a row.
pub fn recurrence(message: &impl RpcMessage) -> Recurrence {
    let is_response =
        message.method().is_empty() && matches!(message.envelope(), Envelope::Response { .. });
    if is_response { Recurrence::NotInARow } else { Recurrence::Possible }
}

/// The id under which a session knows its own request. A question's id is its request's as JSON.
pub fn own_id(id: &RequestId) -> String {
    id.to_text().map_or_else(|| id.to_string(), String::from)
}

/// Takes the prompt that was sent under `id` out of those that wait for a run.
pub fn take_prompt(id: &str, run: &mut Run) -> Option<SentPrompt> {
    run.prompts().take(|prompt| prompt.id.as_deref() == Some(id))
}

/// Gives the prompt `id`, which no run has taken, the agent's refusal as its outcome.
pub fn refuse_prompt(id: &str, error: &RpcError, run: &mut Run) {
    if let Some(prompt) = take_prompt(id, run) {
        let (verdict, reception) = (failure(error, run), Reception::Refused(words(error).into()));
        run.prompts().end_without_run(prompt, verdict, reception);
    }
}

/// Drops the open questions and gives each waiting prompt an `incomplete` outcome, because another
/// process has begun.
pub fn abandon_exchange(run: &mut Run) {
    run.questions().forget_all();
    while let Some(prompt) = run.prompts().take(|_| true) {
        let verdict = Verdict::new(Status::Incomplete, "the prompt was never answered");
        run.prompts().end_without_run(prompt, verdict, Reception::Unanswered);
    }
}

pub fn words(error: &RpcError) -> &str {
    text_or(error.message.as_ref(), "the agent gave no reason")
}

/// The verdict on a run that ends in `error`. Some agents give the provider's HTTP status as its code.
pub fn failure(error: &RpcError, run: &Run) -> Verdict {
    let status = u64::try_from(error.code).ok().filter(|code| (400..600).contains(code));
    let cause = status.map(|status| cause_of_status(status, words(error)));
    run.verdict(Status::Failed, words(error)).with_cause(cause)
}

/// Warns of an error response that ends no run.
pub fn warn_of_refusal(error: &RpcError, run: &mut Run) {
    run.warn(WarningCode::Guest, &format!("a request was refused: {}", words(error)));
}

pub fn warn_of_missing_start(run: &mut Run) {
    let warning = "the start of the log is missing, so the totals are a lower bound";
    run.warn(WarningCode::StartMissing, warning);
}

/// A plan as the lines of a checklist. Each step comes with its status.
pub fn checklist<'a>(steps: impl Iterator<Item = (&'a Text, Option<&'a Text>)>) -> String {
    let line = |(step, status): (&Text, Option<&Text>)| {
        format!("[{}] {step}", if status.is_some_and(|it| it == "completed") { 'x' } else { ' ' })
    };
    steps.map(line).collect::<Vec<_>>().join("\n")
}
