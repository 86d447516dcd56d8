//! What a host gets from a stream.

use std::sync::Arc;

use guestwire_codecs::Item;
use guestwire_protocol::AnyRecord;

use super::activity::{Activity, Pipe};
use super::outcome::Outcome;

/// What a [`Follower`](crate::Follower) or a supervised guest yields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// An item as it was read. The activities that it gives come next.
    Item(Pipe, Item<AnyRecord>),
    /// Something that a run does.
    Activity(Activity),
    /// The last update: the outcome of the run that began last, with the exit and all that followed
    /// its [`RunEnd`](crate::ActivityKind::RunEnd). A supervised guest and its process group are gone.
    Finished(Arc<Outcome>),
}
