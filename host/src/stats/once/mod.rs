//! Counting each thing once, by its identity.
//!
//! Every log gives its [`RunCopy`]s. They are ranked, best first, so that the order of the logs
//! changes nothing. Then each call, each sum and each run counts from the best copy that has it.

mod calls;
mod copy;
mod count;
mod pairs;
mod runs;
mod sums;
mod warnings;

pub use copy::{Call, Holder, RunCopy, RunMarks, SubAgentRole, Sum, Tool, torn_likeness};
pub use count::count_once;
