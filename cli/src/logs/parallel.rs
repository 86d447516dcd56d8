//! Working on all cores, and taking the results in order.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

use crate::memory;

/// How many jobs are done before their results are taken. Each result can hold a temporary file open.
const BATCH: usize = 192;

const MOST_THREADS_WITH_HUGE_PAGES: usize = 8;

/// The numbers of the jobs that fall to one thread. Each is claimed only when it is asked for.
pub type Turns<'a> = &'a mut dyn Iterator<Item = usize>;

/// Has `work` do the jobs below `count`, and hands batches of their results to `take`, in order.
pub fn for_each_batch<T: Send>(
    count: usize,
    work: impl Fn(Turns<'_>) -> Vec<(usize, T)> + Sync,
    mut take: impl FnMut(Vec<(usize, T)>) -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let work_on = |batch: Range<usize>| {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        work(&mut turns.take_while(|job| batch.contains(job)))
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(count);
    if threads > MOST_THREADS_WITH_HUGE_PAGES {
        memory::forgo_huge_pages();
    }
    thread::scope(|scope| {
        let start_helper = |_| {
            let ((ask, batches), (answer, results)) = (mpsc::channel(), mpsc::channel());
            let help = move || batches.iter().try_for_each(|batch| answer.send(work_on(batch)));
            // If no further thread can be had, those that there are do its share.
            thread::Builder::new().spawn_scoped(scope, help).ok().map(|_| (ask, results))
        };
        let helpers: Vec<_> = (1..threads).filter_map(start_helper).collect();
        for start in (0..count).step_by(BATCH) {
            let batch = start..count.min(start + BATCH);
            next.store(start, Ordering::Relaxed);
            helpers.iter().try_for_each(|(ask, _)| ask.send(batch.clone()))?;
            let mut all = work_on(batch);
            for (_, results) in &helpers {
                all.extend(results.recv().context("a thread has failed")?);
            }
            all.sort_unstable_by_key(|(job, _)| *job);
            take(all)?;
        }
        Ok(())
    })
}
