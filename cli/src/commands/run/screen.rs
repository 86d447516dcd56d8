//! Showing a guest's updates as they come, and keeping track of whether all went well.

use std::future::poll_fn;
use std::io::{self, Write};
use std::pin::pin;
use std::process::ExitCode;
use std::task::Poll;

use anyhow::Result;
use guestwire_host::{ActivityKind, Entries, Pipe, Redactor, Update};

use super::args::Args;
use crate::input::Audience;
use crate::output::Output;
use crate::render::transcript::Terminal;

pub struct Screen {
    layout: Layout,
    redactor: Option<Redactor>,
    out: Output,
    is_strict: bool,
    pub is_fine: bool,
}

impl Screen {
    pub fn new(args: &Args) -> Result<Self> {
        let mut redactor = args.secrets.redactor(Audience::program_if(args.json))?;
        let layout = match args.json {
            false => Layout::Transcript(Box::new(Terminal::new(args.terminal, redactor.take()))),
            // Items are the guest's raw records and cannot be masked, so they are left out when
            // there are secrets to mask.
            true => Layout::Json { entries: Entries::new(), has_items: redactor.is_none() },
        };
        Ok(Self { layout, redactor, out: Output::new(), is_strict: args.strict, is_fine: true })
    }

    /// Flushes only ahead of a wait, so that a flood does not cost a write for each line.
    pub async fn wait<T>(&mut self, next: impl Future<Output = T>) -> Result<T> {
        let mut next = pin!(next);
        if let Poll::Ready(ready) =
            poll_fn(|context| Poll::Ready(next.as_mut().poll(context))).await
        {
            return Ok(ready);
        }
        self.flush()?;
        Ok(next.await)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn show(&mut self, update: Update) -> io::Result<()> {
        self.is_fine &= match &update {
            Update::Activity(activity) => match &activity.kind {
                ActivityKind::RunEnd(outcome) => outcome.is_success(),
                _ => true,
            },
            Update::Finished(outcome) => !self.is_strict || outcome.is_strict_success(),
            _ => true,
        };
        let Self { layout, redactor, out, .. } = self;
        match redactor {
            Some(redactor) => redactor.push_update(update).try_for_each(|it| layout.show(it, out)),
            None => layout.show(update, out),
        }
    }

    pub fn finish(self, recording_error: Option<io::Error>) -> Result<ExitCode> {
        let code = self.out.finish(self.is_fine)?;
        recording_error.map_or(Ok(code), |error| Err(error.into()))
    }
}

enum Layout {
    Transcript(Box<Terminal>),
    Json { entries: Entries, has_items: bool },
}

impl Layout {
    fn show(&mut self, update: Update, out: &mut Output) -> io::Result<()> {
        match (self, update) {
            (Self::Transcript(terminal), Update::Activity(activity)) => {
                terminal.show(activity, out)
            }
            (Self::Transcript(terminal), Update::Finished(last)) => terminal.finish(&last, out),
            (Self::Transcript(_), _) => Ok(()),
            (Self::Json { has_items: true, .. }, Update::Item(pipe, item)) => {
                let pipe = if pipe == Pipe::Stdout { "stdout" } else { "stderr" };
                out.json_line(&format!(r#"{{"pipe":"{pipe}",{}"#, &item.to_json()[1..]))
            }
            (Self::Json { entries, .. }, update) => {
                entries.add(&update);
                std::iter::from_fn(|| entries.next_due())
                    .try_for_each(|(_, outcome)| out.json_line(&outcome.to_json()))
            }
        }
    }
}
