//! Activities as OpenTelemetry traces, by the GenAI semantic conventions 1.41.0.

mod clock;
mod conventions;
mod events;
mod exporter;
mod open_trace;
mod rejection;
mod request;
mod run;
mod settings;
mod span;

pub use exporter::Otlp;
pub use rejection::OtlpRejection;
pub use request::OtlpRequest;
