//! A page or a comment, which starts with the verdict and so waits for the end of the input.

use std::io;
use std::sync::Arc;

use anyhow::Result;
use guestwire_host::{Activity, LogSource, Outcome};

use crate::input::{Observer, Recorded};
use crate::output::Output;
use crate::render::transcript::{Document, Limits};

pub fn write(
    recorded: Recorded,
    limits: Limits,
    print: fn(&Document, &mut Output) -> io::Result<()>,
    out: &mut Output,
) -> Result<()> {
    let mut document = Document::new(limits);
    // What was read is written even if the rest of the input could not be.
    let read = recorded.follow(&mut document);
    print(&document, out)?;
    read
}

impl Observer for Document {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        self.set_source(source.name);
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        self.push(activity);
        Ok(())
    }

    fn finished(&mut self, outcome: Arc<Outcome>) -> Result<()> {
        self.finish(&outcome);
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}
