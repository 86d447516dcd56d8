//! What the exporters of activities share.

mod calls;
mod ids;
mod providers;
mod tokens;

pub(super) use calls::{Answered, OpenCalls};
pub(super) use ids::{Ids, digest};
pub(super) use providers::provider_by_name;
pub(super) use tokens::all_input;
