//! Runs in the formats that other tools read.
//!
//! | Type | Feature | Takes | Gives |
//! |---|---|---|---|
//! | `AgUi` | `ag-ui` | Activities | AG-UI 1.0, as server-sent events |
//! | `Otlp` | `otlp` | Activities | OpenTelemetry traces, as JSON or protobuf |
//! | `ToAgentctl` | `translate` | Activities | What an adapter of agentctl would write |
//! | `PiToAlineo` | `translate` | Pi's items | What alineo's bridge would send |
//!
//! None of them does I/O or reads a clock, and their memory does not grow with the stream. They
//! need no call at the end of input: [`Follower::finish`](crate::Follower::finish) ends every open
//! run, and a run's end flushes all that is still held for that run.

#[cfg(feature = "ag-ui")]
mod ag_ui;
#[cfg(any(feature = "ag-ui", feature = "otlp"))]
mod common;
#[cfg(feature = "otlp")]
mod otlp;
#[cfg(feature = "translate")]
mod translate;

#[cfg(feature = "ag-ui")]
pub use ag_ui::{AgUi, AgUiFrame};
#[cfg(feature = "otlp")]
pub use otlp::OtlpRejection;
#[cfg(feature = "otlp")]
pub use otlp::{Otlp, OtlpRequest};
#[cfg(feature = "translate")]
pub use translate::{PiToAlineo, ToAgentctl};
