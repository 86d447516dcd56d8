//! Reading logs on all cores, and taking the results in the logs' order.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, panic, thread};

use anyhow::{Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::log::{Log, Reading};
use super::walk;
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

/// Reads each log under `paths` with `read`, and hands the results to `take` in a stable order.
/// Whatever cannot be read is named on stderr.
pub fn read_all<T: Send>(
    paths: &[PathBuf],
    read: impl Fn(&Log) -> Reading<T> + Sync,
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
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let mut last_refusal = None;
    for batch in found.logs.chunks(BATCH) {
        let readings = map_in_parallel(batch, threads, |log| {
            let reading = read(log);
            progress.inc(1);
            reading
        });
        progress.suspend(|| {
            for reading in readings {
                match reading {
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
            anyhow::Ok(())
        })?;
    }
    if census.logs + census.unreadable == 0 {
        let only_refusal = last_refusal.filter(|_| census.skipped == 1);
        let none = || anyhow!("found no log among {}", counted(census.skipped, "file"));
        return Err(only_refusal.unwrap_or_else(none));
    }
    Ok(census)
}

fn map_in_parallel<T: Send>(
    logs: &[Log],
    threads: usize,
    read: impl Fn(&Log) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, read(logs.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // If no further thread can be had, those that there are do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads.min(logs.len())).filter_map(spawn).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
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
