use std::process::ExitCode;

use guestwire_host::Update;

use crate::input::{InputArgs, LogFiles, Reading, Wrappers};
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // Items are the pieces of one pipe: the one that was named, or else a recording's stdout.
    let files = args.input.files();
    let named = args.input.file.as_ref();
    let files =
        match [&files.stderr, &files.stdin].into_iter().flatten().find(|it| Some(*it) == named) {
            Some(pipe) => LogFiles::alone(pipe.clone()),
            None => LogFiles { stderr: None, stdin: None, ..files },
        };
    let mut log = Reading::of_items(args.input.options, Wrappers::Kept).open(&files)?;
    let mut out = Output::new();
    while let Some(update) = log.next(&mut out)? {
        if let Update::Item(_, item) = update {
            out.json_line(&item.to_json())?;
        }
    }
    out.finish(true).and_then(|code| log.finish().map(|()| code))
}
