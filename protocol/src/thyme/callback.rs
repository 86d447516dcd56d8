//! A task's hooks and their payloads.

use crate::wire::{self, Encode, wire};
use crate::{DecodeError, Json, Text};

/// A function that a task can define beside `run`.
#[wire]
pub enum Hook {
    /// Its calls were mined. It runs in a process of its own.
    #[wire("onSuccess")]
    OnSuccess,
    /// It chose to skip. It runs inside the run phase, before the result.
    #[wire("onSkip")]
    OnSkip,
    /// It threw. It runs inside the run phase.
    #[wire("onError")]
    OnError,
    /// Its calls were submitted and did not succeed. It runs in a process of its own.
    #[wire("onFail")]
    OnFail,
}

/// The hook that the callback phase calls, with its payload.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Callback {
    /// `onSuccess`.
    OnSuccess(Box<SuccessPayload>),
    /// `onSkip`.
    OnSkip(SkipPayload),
    /// `onError`.
    OnError(ErrorPayload),
    /// `onFail`.
    OnFail(Box<FailPayload>),
    /// Any other method of the task, since the wrapper calls whatever is named.
    #[deprecated(
        note = "a later release may give this its own variant; use `_` with a guard on `hook()`"
    )]
    Unknown(UnknownCallback),
}

/// A callback whose hook this release does not know. Read it through [`Callback`].
#[derive(Debug, Clone, PartialEq)]
pub struct UnknownCallback(Hook, Json);

#[allow(deprecated)]
impl Callback {
    /// The callback for a hook of any name.
    ///
    /// # Errors
    ///
    /// If the hook is known and `payload` is no object.
    pub fn new(hook: impl Into<Hook>, payload: Json) -> Result<Self, DecodeError> {
        match hook.into() {
            Hook::OnSuccess => wire::decode(payload.as_str()).map(Self::OnSuccess),
            Hook::OnSkip => wire::decode(payload.as_str()).map(Self::OnSkip),
            Hook::OnError => wire::decode(payload.as_str()).map(Self::OnError),
            Hook::OnFail => wire::decode(payload.as_str()).map(Self::OnFail),
            other => Ok(Self::Unknown(UnknownCallback(other, payload))),
        }
    }

    /// The hook.
    pub fn hook(&self) -> Hook {
        self.parts().0
    }

    /// The payload as JSON.
    pub fn payload(&self) -> Json {
        Json::written(|out| self.parts().1.write(out))
    }

    fn parts(&self) -> (Hook, &dyn Encode) {
        match self {
            Self::OnSuccess(payload) => (Hook::OnSuccess, payload),
            Self::OnSkip(payload) => (Hook::OnSkip, payload),
            Self::OnError(payload) => (Hook::OnError, payload),
            Self::OnFail(payload) => (Hook::OnFail, payload),
            Self::Unknown(UnknownCallback(hook, payload)) => (hook.clone(), payload),
        }
    }
}

/// What `onSuccess` gets.
#[wire]
pub struct SuccessPayload {
    /// The transaction.
    #[wire(new)]
    pub tx_hash: Option<Text>,
    /// Its block.
    #[wire(new)]
    pub block_number: Option<u64>,
    /// The gas it used, in decimal.
    #[wire(new)]
    pub gas_used: Option<Text>,
    /// What that cost, in decimal.
    #[wire(new)]
    pub gas_cost_wei: Option<Text>,
    /// The user operation, if it was one.
    pub user_op_hash: Option<Text>,
}

/// What `onSkip` gets.
#[wire]
pub struct SkipPayload {
    /// The result's message; empty if it had none.
    #[wire(new)]
    pub message: Option<Text>,
}

/// What `onError` gets.
#[wire]
pub struct ErrorPayload {
    /// What was thrown.
    #[wire(new)]
    pub error: Option<Text>,
}

/// What `onFail` gets. Its storage is as before the run.
#[wire]
pub struct FailPayload {
    /// How far the calls got.
    #[wire(new)]
    pub stage: Option<FailStage>,
    /// What went wrong.
    #[wire(new)]
    pub reason: Option<Text>,
    /// The transaction, if there was one.
    pub tx_hash: Option<Text>,
    /// The user operation, if there was one.
    pub user_op_hash: Option<Text>,
}

/// How far failed calls got.
#[wire]
pub enum FailStage {
    /// They were mined, and reverted.
    #[wire("reverted")]
    Reverted,
    /// They could not be submitted.
    #[wire("submit")]
    Submit,
    /// No receipt came in time, so they may yet succeed.
    #[wire("timeout")]
    Timeout,
}
