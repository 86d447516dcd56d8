//! Activities as AG-UI events.

mod event;
mod exporter;
mod fit;
mod frame;
mod names;
mod prelude;
mod queue;
mod run;
mod usage;

pub use exporter::AgUi;
pub use frame::AgUiFrame;
