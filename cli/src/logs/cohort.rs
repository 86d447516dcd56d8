//! Taking several small logs through each kind of work together.
//!
//! Reading a log takes more code than a processor's caches hold, and a small log uses most of it
//! only once. In a cohort, each part of that code serves many logs in a row.

use super::log::OpenLog;

/// A cohort is full once it holds this much of its logs.
const COHORT_BYTES: u64 = 1 << 20;

/// A log with its number.
type Member<'a> = (usize, OpenLog<'a>);

/// The same logs. Those of a cohort are all opened, and then all judged, before the first is given.
pub fn in_cohorts<'a>(logs: impl Iterator<Item = Member<'a>>) -> impl Iterator<Item = Member<'a>> {
    let mut logs = logs.fuse();
    std::iter::repeat_with(move || gather(&mut logs))
        .take_while(|cohort| !cohort.is_empty())
        .flatten()
}

/// A log that is not all in memory is the last of its cohort, so that large logs are spread over
/// the threads, and few files are open.
fn gather<'a>(logs: impl Iterator<Item = Member<'a>>) -> Vec<Member<'a>> {
    let (mut cohort, mut length) = (Vec::new(), 0);
    for (index, log) in logs {
        length += log.held_length().unwrap_or(COHORT_BYTES);
        cohort.push((index, log));
        if length >= COHORT_BYTES {
            break;
        }
    }
    cohort.iter_mut().for_each(|(_, log)| log.work_ahead());
    cohort
}
