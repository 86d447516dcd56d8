//! The laws of `docs/architecture.md` that hold for any input, not only for a producer's.

use std::collections::BTreeMap;
use std::sync::Arc;

use guestwire_conformance::check::{Checker, Rule};
use guestwire_host::{
    ActivityKind, Cause, Detail, Exit, Follower, Outcome, Pipe, Status, Update, Usage, WarningCode,
};

use crate::Case;

/// How a stream's reading ends.
#[derive(Debug, Clone, Copy)]
enum End {
    Closed,
    Crashed,
    ReadError,
}

/// What a follower made of a stream.
#[derive(Debug, PartialEq)]
struct Followed {
    /// In the order of their starts.
    runs: Vec<Arc<Outcome>>,
    usages: Vec<Usage>,
}

/// Panics if a law does not hold for the stream.
pub fn check(case: &Case<'_>) {
    let follow = |read, end| follow(case, Detail::All, read, end);
    let whole = follow(usize::MAX, End::Closed);
    each_token_once(&whole);
    let read = if case.seed.is_multiple_of(2) { usize::MAX } else { 1 + usize::from(case.seed) };
    match case.check % 5 {
        0 => assert_eq!(whole, follow(1 + usize::from(case.seed), End::Closed)),
        1 => stops_early_exactly_when_unfinished(case, &whole),
        2 => crash_is_named(&follow(usize::MAX, End::Crashed)),
        3 => assert_eq!(whole, self::follow(case, Detail::Counts, read, End::Closed)),
        _ => cut_adds_no_success(&whole, &follow(usize::MAX, End::ReadError)),
    }
}

fn follow(case: &Case<'_>, detail: Detail, read: usize, end: End) -> Followed {
    let mut follower = Follower::new(case.decoder());
    follower = follower.with_detail(detail);
    let mut updates = Vec::new();
    for chunk in case.stream.chunks(read) {
        follower.feed(Pipe::Stdout, chunk).unwrap();
        updates.extend(follower.updates());
    }
    if let End::ReadError = end {
        follower.fail(Pipe::Stdout, "the connection was reset").unwrap();
    }
    follower.finish(matches!(end, End::Crashed).then_some(Exit::Code(77))).unwrap();
    updates.extend(follower.updates());

    let (mut runs, mut usages) = (BTreeMap::new(), Vec::new());
    for update in updates {
        match update {
            Update::Activity(activity) => match activity.kind {
                ActivityKind::RunEnd(outcome) => _ = runs.insert(activity.run, outcome),
                ActivityKind::Usage { usage, .. } => usages.push(usage),
                _ => {}
            },
            // A saved session that has no prompt has no run.
            Update::Finished(outcome) => {
                if let Some(mut last) = runs.last_entry() {
                    last.insert(outcome);
                }
            }
            _ => {}
        }
    }
    Followed { runs: runs.into_values().collect(), usages }
}

fn each_token_once(followed: &Followed) {
    fn tokens(usages: impl Iterator<Item = Usage>) -> [Option<u64>; 4] {
        let mut total = Usage::default();
        for usage in usages {
            total += usage;
        }
        [total.input, total.output, total.cache_read, total.cache_write]
    }
    let of_runs = tokens(followed.runs.iter().map(|run| run.usage));
    let of_events = tokens(followed.usages.iter().copied());
    // Where a guest's final count is below its earlier ones, the outcome takes it and warns.
    let mut warnings = followed.runs.iter().flat_map(|run| &run.warnings);
    if warnings.any(|note| note.code == Some(WarningCode::CountsDisagree)) {
        assert!(of_runs.iter().zip(&of_events).all(|(runs, events)| runs <= events));
    } else {
        assert_eq!(of_runs, of_events);
    }
}

fn stops_early_exactly_when_unfinished(case: &Case<'_>, followed: &Followed) {
    let items: Vec<_> = case.decoder().decode_all(case.stream).collect();
    // Text alone is no run to the checker.
    if items.iter().all(|item| item.record().is_none()) {
        return;
    }
    let mut checker = Checker::new(case.format);
    let mut findings: Vec<_> = items.iter().flat_map(|item| checker.check(item)).collect();
    findings.extend(checker.finish());
    let early = findings.iter().filter(|finding| finding.rule == Rule::StopsEarly).count();
    let is_cut_off =
        |run: &&Arc<Outcome>| (run.status, run.cause) == (Status::Incomplete, Some(Cause::CutOff));
    assert_eq!(early, followed.runs.iter().filter(is_cut_off).count(), "{followed:?}");
}

fn crash_is_named(crashed: &Followed) {
    let last = crashed.runs.last().unwrap();
    let mut notes = last.errors.iter().chain(&last.warnings);
    assert!(!last.is_success() || notes.any(|note| note.message.contains("code 77")), "{last:?}");
}

/// A read error cuts a log at an unknown place.
fn cut_adds_no_success(whole: &Followed, cut: &Followed) {
    // A log without a run gets one, to report the error.
    assert_eq!(whole.runs.len().max(1), cut.runs.len());
    assert!(!whole.runs.is_empty() || !cut.runs[0].is_success(), "{cut:?}");
    for (whole, cut) in whole.runs.iter().zip(&cut.runs) {
        assert!(whole.is_success() || !cut.is_success(), "{cut:?}");
    }
}
