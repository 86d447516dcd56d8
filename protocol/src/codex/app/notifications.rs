//! The parameters of notifications. The other keys of each are free-form.

use super::item::Item;
use super::turn::{Thread, TokenUsage, Turn, TurnError};
use crate::rpc::RequestId;
use crate::wire::wire;
use crate::{Nullable, Text};

/// A thread that has been opened.
#[wire(open)]
pub struct ThreadStarted {
    /// The thread.
    pub thread: Thread,
}

/// A turn that has begun or ended.
#[wire(open)]
pub struct TurnParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn: Turn,
}

/// An item that has begun or ended.
#[wire(open)]
pub struct ItemParams {
    /// The whole item, as far as it has come.
    pub item: Item,
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
}

/// A piece of an item's text or output.
#[wire(open)]
pub struct Delta {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
    /// The item.
    pub item_id: Text,
    /// The next piece.
    pub delta: Text,
}

/// A thread's tokens so far.
#[wire(open)]
pub struct TokenUsageParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn. After a resume or a fork, the first notification names an earlier turn.
    pub turn_id: Text,
    /// The tokens.
    pub token_usage: TokenUsage,
}

/// An error, which ends no turn.
#[wire(open)]
pub struct ErrorParams {
    /// What went wrong.
    pub error: TurnError,
    /// Whether the model call is tried again.
    #[wire(new)]
    pub will_retry: Option<bool>,
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
}

/// The agent's plan. It replaces the one before.
#[wire(open)]
pub struct PlanParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
    /// The steps.
    pub plan: Vec<PlanStep>,
}

/// A step of a plan.
#[wire(open)]
pub struct PlanStep {
    /// What is to be done.
    pub step: Text,
    /// `pending`, `inProgress` or `completed`.
    pub status: Option<Text>,
}

/// A change of model that the provider has made.
#[wire(open)]
pub struct Rerouted {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
    /// The model that answers.
    pub to_model: Text,
}

/// A request of the server's that needs no answer any more.
#[wire(open)]
pub struct Resolved {
    /// The thread.
    pub thread_id: Text,
    /// The request.
    pub request_id: RequestId,
}

/// Something for the user to know.
#[wire(open)]
pub struct Warning {
    /// What it is.
    pub message: Text,
}

/// Something for the client's author to know.
#[wire(open)]
pub struct Notice {
    /// What it is.
    pub summary: Text,
    /// More about it.
    pub details: Option<Nullable<Text>>,
}
