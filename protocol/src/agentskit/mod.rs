//! AgentsKit, runtime 0.10.15. It is an in-process library with no one wire protocol.
//!
//! | Stream | Record |
//! |---|---|
//! | The step log of durable runs | [`Step`] |
//! | The JSON console logger, which drops most text | [`LogEvent`] |
//! | The devtools' server-sent events | [`DevtoolsFrame`] |
//! | stderr of `agentskit flow run --verbose` | [`FlowEvent`] |
//!
//! [`cassette`] and [`surface`] hold documents that AgentsKit does not write as a stream.

pub mod cassette;
pub mod devtools;
mod flow;
pub mod logger;
mod step;
pub mod surface;

#[doc(no_inline)]
pub use devtools::DevtoolsFrame;
pub use flow::*;
#[doc(no_inline)]
pub use logger::LogEvent;
pub use step::*;

use crate::format::framing::{Framing, Lines};
use crate::wire::wire;

pub(crate) const LOGGER_FRAMING: Framing =
    Framing::Lines(Lines { openings: &[r#"{"timestamp":"#], ..Lines::JSON });
pub(crate) const FLOW_FRAMING: Framing =
    Framing::Lines(Lines { openings: &[r#"{"type":"flow:"#, r#"{"type":"node:"#], ..Lines::JSON });

impl crate::Record for Step {}
impl crate::Record for LogEvent {}
impl crate::Record for DevtoolsFrame {}
impl crate::Record for FlowEvent {}

/// The tokens of one model call. Counts pass through from the adapter, so they can have a fraction.
#[wire]
pub struct Usage {
    /// Input tokens.
    #[wire(new)]
    pub prompt_tokens: Option<f64>,
    /// Output tokens.
    #[wire(new)]
    pub completion_tokens: Option<f64>,
    /// Their sum. Chunks have it, and events do not.
    pub total_tokens: Option<f64>,
}

/// Why the agent takes a step. Any string can stand here.
#[wire(open)]
pub enum StepAction {
    /// It is the first.
    #[wire("initial")]
    Initial,
    /// There are tool results to read.
    #[wire("tool-result-loop")]
    ToolResultLoop,
}
