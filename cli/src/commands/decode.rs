use std::process::ExitCode;

use crate::input::InputArgs;
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (mut stream, mut out) = (args.input.open()?, Output::new());
    while let Some(item) = stream.next(&mut out)? {
        out.json_line(&item.to_json())?;
    }
    out.finish(true)
}
