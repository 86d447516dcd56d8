//! Reading logs on all cores, and taking the results in the logs' order.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Error, Result, anyhow, bail};
use guestwire_protocol::{Format, Subject};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::find::{FoundLog, Origin, find};
use super::hints::{Ambiguous, NotALog};
use super::open_log::{OpenLog, Reading};
use crate::output;
use crate::render::counted;

/// How many logs are read before their results are taken. Each result can hold a temporary file open.
const BATCH: usize = 192;

/// How many files there were of each kind.
#[derive(Debug, Default)]
pub struct Census {
    logs: u64,
    skipped: u64,
    unreadable: u64,
}

/// The result of reading one file.
enum Read<T> {
    Whole(T),
    /// Why the file could not be read in full, and the result for the part that was read.
    Failed(Error, Option<T>),
    /// The file was found in a folder, and is not a log.
    Skipped(Error),
}

/// Reads each log under `paths` to its end with `read`, and hands the results to `take` in a stable
/// order. Whatever cannot be read is named on stderr.
pub fn read_all<T: Send>(
    paths: &[PathBuf],
    reading: &Reading,
    read: impl Fn(&mut OpenLog) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<Census> {
    let found = find(paths);
    let mut census = Census { skipped: found.special_files, ..Census::default() };
    found.errors.iter().for_each(|error| census.add_unreadable(error));
    // The bar draws itself only if stderr is a terminal, and clears itself when it is dropped.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?;
    let progress = ProgressBar::new(found.logs.len() as u64).with_style(style);
    let mut last_skipped = None;
    for batch in found.logs.chunks(BATCH) {
        let results = batch.par_iter().with_max_len(1).map(|log| read_one(log, reading, &read));
        let results: Vec<_> = results.inspect(|_| progress.inc(1)).collect();
        progress.suspend(|| {
            results.into_iter().try_for_each(|result| match result {
                Read::Whole(result) => {
                    census.logs += 1;
                    take(result)
                }
                Read::Failed(error, result) => {
                    census.add_unreadable(&error);
                    result.map_or(Ok(()), &mut take)
                }
                Read::Skipped(why) => {
                    census.skipped += 1;
                    last_skipped = Some(why);
                    Ok(())
                }
            })
        })?;
    }
    if census.logs + census.unreadable == 0 {
        let none = || anyhow!("found no log among {}", counted(census.skipped, "file"));
        return Err(last_skipped.filter(|_| census.skipped == 1).unwrap_or_else(none));
    }
    Ok(census)
}

fn read_one<T>(
    found: &FoundLog,
    reading: &Reading,
    read: impl Fn(&mut OpenLog) -> Result<T>,
) -> Read<T> {
    let fail = |error: Error, result| match found.origin {
        Origin::Folder if error.is::<NotALog>() => Read::Skipped(error),
        _ => Read::Failed(error, result),
    };
    let mut log = match open(found, reading) {
        Ok(log) => log,
        Err(error) => return fail(error, None),
    };
    if reading.needs_record && log.format().is_some_and(|it| it.subject() == Subject::HostInput) {
        return fail(NotALog(format!("{} is a host's input, not a run", log.name())).into(), None);
    }
    match (read(&mut log), log.finish()) {
        (Ok(result), Ok(())) => Read::Whole(result),
        (Ok(result), Err(error)) => fail(error, Some(result)),
        (Err(error), _) => fail(error, None),
    }
}

fn open(found: &FoundLog, reading: &Reading) -> Result<OpenLog> {
    reading.open(&found.files).or_else(|error| {
        match error.downcast_ref().map(Ambiguous::candidates) {
            // Pi's two formats start with the same header. A file with only that header may be the
            // stdout of a run that died.
            Some([Format::Pi, Format::PiSession]) if found.files.newest().is_file() => {
                let mut reading = reading.clone();
                reading.options.format = Some(Format::Pi);
                reading.open(&found.files)
            }
            _ => Err(error),
        }
    })
}

impl Census {
    fn add_unreadable(&mut self, error: &Error) {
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
