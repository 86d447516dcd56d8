//! Reading logs on all cores, and taking the results in the logs' order.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::cohort::in_cohorts;
use super::log::{OpenLog, Reading};
use super::parallel::{Turns, for_each_batch};
use super::walk;
use crate::input::{DecodeOptions, PhaseArg};
use crate::output;
use crate::render::counted;

/// How many files there were of each kind.
#[derive(Debug, Default)]
pub struct Census {
    logs: u64,
    skipped: u64,
    unreadable: u64,
}

/// Reads each log under `paths` with `read`, and hands the results to `take` in a stable order.
/// Whatever cannot be read is named on stderr.
pub fn read_all<T: Send>(
    paths: &[PathBuf],
    options: &DecodeOptions,
    phase: PhaseArg,
    read: impl Fn(OpenLog<'_>) -> Reading<T> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<Census> {
    let found = walk::find(paths);
    let mut census = Census { skipped: found.special_files, ..Census::default() };
    for error in &found.errors {
        census.add_unreadable(error);
    }
    // The bar draws itself only if stderr is a terminal, and clears itself when it is dropped.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?;
    let progress = ProgressBar::new(found.logs.len() as u64).with_style(style);
    let work = |turns: Turns<'_>| {
        let opened = turns.map(|turn| (turn, found.logs[turn].open(options, phase)));
        let read_one = |(turn, log)| {
            let reading = Box::new(read(log));
            progress.inc(1);
            (turn, reading)
        };
        in_cohorts(opened).map(read_one).collect()
    };
    let mut last_refusal = None;
    for_each_batch(found.logs.len(), work, |readings| {
        progress.suspend(|| {
            for (_, reading) in readings {
                match *reading {
                    Reading::Whole(result) => {
                        census.logs += 1;
                        take(result)?;
                    }
                    Reading::Partial(result, error) => {
                        census.add_unreadable(&error);
                        take(result)?;
                    }
                    Reading::Unreadable(error) => census.add_unreadable(&error),
                    Reading::NoLog(why) => {
                        census.skipped += 1;
                        last_refusal = Some(why);
                    }
                }
            }
            Ok(())
        })
    })?;
    if census.logs + census.unreadable == 0 {
        let only_refusal = last_refusal.filter(|_| census.skipped == 1);
        let none = || anyhow!("found no log among {}", counted(census.skipped, "file"));
        return Err(only_refusal.unwrap_or_else(none));
    }
    Ok(census)
}

impl Census {
    fn add_unreadable(&mut self, error: &anyhow::Error) {
        self.unreadable += 1;
        output::note(format_args!("{error:#}"));
    }

    /// Machine output has no place for the count of skipped files, so that goes to stderr.
    pub fn note_skipped(&self) {
        if self.skipped > 0 {
            output::note(self);
        }
    }

    /// Fails if anything could not be read.
    pub fn check(&self) -> Result<()> {
        if self.unreadable > 0 {
            bail!("{} could not be read in full", counted(self.unreadable, "file"));
        }
        Ok(())
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "read {}", counted(self.logs, "log"))?;
        if self.skipped > 0 {
            write!(f, ", skipped {}", counted(self.skipped, "other file"))?;
        }
        if self.unreadable > 0 {
            write!(f, ", could not read {}", counted(self.unreadable, "file"))?;
        }
        Ok(())
    }
}
