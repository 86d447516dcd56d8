//! How each run ended: in full for one log, and on a line each for many.

mod args;
mod many;
mod one;

use std::process::ExitCode;

pub use args::Args;

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.run.input.is_folder() || !args.more.is_empty() {
        many::run(args)
    } else {
        one::run(args)
    }
}
