//! The logs that a command reads: finding their files, opening them, and reading many at once.

mod args;
mod compression;
mod file;
mod find;
mod growing;
mod hints;
mod many;
mod open_log;
mod options;
mod prices;

pub use args::{Audience, InputArgs, RedactArgs, RunArgs};
pub use file::InputFile;
pub use find::LogFiles;
pub use many::read_all;
pub use open_log::{OpenLog, Reading};
pub use options::{DecodeOptions, PhaseArg, Wrappers, format_parser};
pub use prices::PricesArg;
