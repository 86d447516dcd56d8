//! A page or a comment, which starts with the verdict and so waits for the end of the input.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::{Activity, ActivityKind, Document, Update};

use crate::input::{Audience, RunArgs};
use crate::output::Output;

pub fn write(args: &RunArgs, document: Document) -> Result<ExitCode> {
    let (reading, mut out) = (args.reading(Audience::People)?.with_exact_updates(), Output::new());
    let mut log = reading.open(&args.files())?;
    let mut document = document.with_redactor(reading.redactor);
    while let Some(update) = log.next(&mut out)? {
        if let Update::Activity(Activity { kind: ActivityKind::RunStart { .. }, .. }) = update {
            document.set_source(log.source_name().as_deref());
        }
        document.push(update);
    }
    out.write_all(document.finish().as_bytes())?;
    // What was read is written even if the rest of the input could not be.
    out.finish(true).and_then(|code| log.finish_alone().map(|()| code))
}
