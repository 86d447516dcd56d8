//! What the exporters of activities share.

mod calls;
mod ids;
mod tokens;

pub(super) use calls::{Answered, OpenCalls};
pub(super) use ids::{Ids, digest};
pub(super) use tokens::all_input;
