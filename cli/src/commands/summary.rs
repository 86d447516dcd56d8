use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use guestwire_host::{Activity, ActivityKind, Outcome};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::SpooledTempFile;

use crate::input::{Observer, RunArgs, stdin_is_quiet};
use crate::output::Output;
use crate::render::{Palette, write_outcome};

/// A smaller file is read before anyone could look at a bar.
const LONG_FILE: u64 = 16 << 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print one JSON object a run, in the stream's order
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let file = args.run.input.file.as_deref().filter(|path| *path != Path::new("-"));
    let is_long = file.and_then(|path| path.metadata().ok()).is_some_and(|it| it.len() > LONG_FILE);
    // The bar draws itself only if stderr is a terminal.
    let progress = if is_long { ProgressBar::no_length() } else { ProgressBar::hidden() };
    progress
        .set_style(ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?);

    let mut summary = Summary {
        out: Output::new(),
        successes: (!args.json).then(|| SpooledTempFile::new(1 << 20)),
        palette: Palette::for_stdout(),
        progress: progress.clone(),
        is_live: file.is_none() && args.run.exit_code.is_none() && args.run.stderr.is_none(),
        held: None,
        runs: 0,
        succeeded: 0,
    };
    let last = args.run.open(Some(&progress)).and_then(|recorded| recorded.follow(&mut summary));
    progress.finish_and_clear();
    summary.finish(last)
}

struct Summary {
    out: Output,
    /// For people, the runs that succeeded wait here, so that the others come first.
    successes: Option<SpooledTempFile>,
    palette: Palette,
    progress: ProgressBar,
    is_live: bool,
    /// The latest run. If it is the last, it has yet to get the exit code and what trails it.
    held: Option<Arc<Outcome>>,
    runs: u64,
    succeeded: u64,
}

impl Summary {
    fn release(&mut self) -> Result<()> {
        let Some(outcome) = self.held.take() else { return Ok(()) };
        self.runs += 1;
        self.succeeded += u64::from(outcome.is_success());
        let mut entry = Vec::new();
        match &mut self.successes {
            Some(successes) if outcome.is_success() => {
                write_outcome(&mut entry, self.palette, self.runs, &outcome)?;
                successes.write_all(&entry)?;
            }
            Some(_) => self.progress.suspend(|| {
                write_outcome(&mut self.out, self.palette, self.runs, &outcome)
                    .and_then(|()| self.out.flush())
            })?,
            None => {
                let json = serde_json::to_string(&*outcome)?;
                self.progress
                    .suspend(|| self.out.json_line(&json).and_then(|()| self.out.flush()))?;
            }
        }
        Ok(())
    }

    /// The runs that were read are reported even if the rest of the input could not be.
    fn finish(mut self, last: Result<Arc<Outcome>>) -> Result<ExitCode> {
        if let (Some(held), Ok(last)) = (&mut self.held, &last) {
            *held = Arc::clone(last);
        }
        self.release()?;
        if let Some(mut successes) = self.successes.take() {
            successes.rewind()?;
            io::copy(&mut successes, &mut self.out)?;
            if self.runs > 1 {
                writeln!(self.out, "{} of {} runs succeeded", self.succeeded, self.runs)?;
            }
        }
        let code = self.out.finish(self.succeeded == self.runs)?;
        last.map(|_| code)
    }
}

impl Observer for Summary {
    fn activity(&mut self, activity: Activity) -> Result<()> {
        match activity.kind {
            ActivityKind::RunStart { .. } => self.release()?,
            ActivityKind::RunEnd(outcome) => self.held = Some(outcome),
            _ => {}
        }
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        if self.is_live && self.held.is_some() && stdin_is_quiet() {
            self.release()
        } else {
            Ok(())
        }
    }
}
