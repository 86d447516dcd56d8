//! A page or a comment, which starts with the verdict and so waits for the end of the input.

use std::io;

use anyhow::Result;
use guestwire_host::{ActivityKind, Update};

use crate::input::OpenLog;
use crate::output::Output;
use crate::render::transcript::{Document, Limits};

pub fn write(
    log: &mut OpenLog,
    limits: Limits,
    print: fn(&Document, &mut Output) -> io::Result<()>,
    out: &mut Output,
) -> Result<()> {
    let mut document = Document::new(limits);
    while let Some(update) = log.next(out)? {
        match update {
            Update::Activity(activity) => {
                if let ActivityKind::RunStart { .. } = activity.kind {
                    document.set_source(log.source_name().as_deref());
                }
                document.push(activity);
            }
            Update::Finished(outcome) => document.finish(&outcome),
            _ => {}
        }
    }
    Ok(print(&document, out)?)
}
