//! agent-compose: marked records on a pipe, the order of a workflow, and stream frames.

mod frames;
mod pipe;
mod sdk;
mod workflow;

pub use frames::{Input, Output};
pub use pipe::Pipe;
pub use workflow::Workflows;
