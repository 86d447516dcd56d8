//! Pairing a stream's run with its saved one, where the two have no id in common.
//!
//! Codex's and Gemini CLI's streams show no model call, and nor does a run that failed at once. Such a
//! run is taken for a saved run of its session that has no stream yet.

use std::collections::BTreeSet;

use super::calls::Calls;
use super::copy::{Run, RunCopy};
use crate::model::UsageKind;
use crate::recent::{Key, KeyMap};

/// How many of a session's saved runs a stream is compared with, so that time stays linear.
const MAX_CANDIDATES: usize = 64;

/// A way in which two runs can agree. Each is tried on all streams before the next.
#[derive(Debug, Clone, Copy)]
enum Agreement {
    Status,
    /// One of them is cut off.
    Unfinished,
    /// The two made about as many tool calls, and one of their logs misjudges the ending.
    Work,
}

/// The saved runs of one session that have no stream.
#[derive(Debug, Default)]
struct Saved {
    /// The unpaired runs, sorted by their tokens, so that those nearest to a stream's are found
    /// quickly.
    free: BTreeSet<(u64, usize)>,
    /// What the session's running total has come to.
    tokens: u64,
}

pub fn pair_streams_with_saved_runs(
    mut runs: Vec<Run>,
    copies: &[RunCopy],
    calls: &Calls<'_>,
) -> Vec<Run> {
    let mut sessions = saved_runs(&runs, copies, calls);
    for agreement in [Agreement::Status, Agreement::Unfinished, Agreement::Work] {
        for index in 0..runs.len() {
            let is_stream = runs[index].iter().all(|copy| !copies[*copy].marks.is_saved);
            let Some(stream) = runs[index].first().filter(|_| is_stream).map(|copy| &copies[*copy])
            else {
                continue;
            };
            let Some(saved) = stream.marks.session.and_then(|key| sessions.get_mut(&key)) else {
                continue;
            };
            let totals = stream.sums.iter().filter(|sum| sum.kind == UsageKind::Total);
            let is_saved_too =
                totals.map(|sum| sum.total.tokens()).fold(0, u64::saturating_add) <= saved.tokens;
            let own = (stream.tokens(), 0);
            let near = saved
                .free
                .range(own..)
                .take(MAX_CANDIDATES)
                .chain(saved.free.range(..own).rev().take(MAX_CANDIDATES));
            let copy_of = |free: &(u64, usize)| &copies[runs[free.1][0]];
            let distance = |free: &(u64, usize)| {
                (
                    copy_of(free).tools.len().abs_diff(stream.tools.len()),
                    free.0.abs_diff(own.0),
                    free.1,
                )
            };
            let fitting =
                near.copied().filter(|free| agreement.holds(stream, copy_of(free), is_saved_too));
            if let Some(nearest) = fitting.min_by_key(distance) {
                saved.free.remove(&nearest);
                let other = std::mem::take(&mut runs[nearest.1]);
                runs[index].extend(other);
                runs[index].sort_unstable();
            }
        }
    }
    runs.retain(|run| !run.is_empty());
    runs
}

fn saved_runs(runs: &[Run], copies: &[RunCopy], calls: &Calls<'_>) -> KeyMap<Saved> {
    let (mut sessions, mut seen) = (KeyMap::<Saved>::default(), BTreeSet::<(Key, usize)>::new());
    let streamed: BTreeSet<_> =
        copies.iter().filter(|it| !it.marks.is_saved).filter_map(|it| it.marks.session).collect();
    for (index, run) in runs.iter().enumerate() {
        let best = &copies[run[0]];
        let Some(session) = best.marks.session.filter(|session| streamed.contains(session)) else {
            continue;
        };
        let saved = sessions.entry(session).or_default();
        if best.marks.agent.is_none() && run.iter().all(|copy| copies[*copy].marks.is_saved) {
            saved.free.insert((best.tokens(), index));
        }
        let numbers = run.iter().flat_map(|copy| &calls.of_run[*copy]);
        let of_calls =
            numbers.filter(|it| seen.insert((session, **it))).map(|it| calls.best[*it].call.usage);
        let inherited =
            best.sums.iter().filter(|sum| sum.kind == UsageKind::Inherited).map(|sum| sum.total);
        saved.tokens =
            of_calls.chain(inherited).map(|it| it.tokens()).fold(saved.tokens, u64::saturating_add);
    }
    sessions
}

impl Agreement {
    /// `is_saved_too` is false if the stream's running total goes further than the saved session.
    fn holds(self, stream: &RunCopy, saved: &RunCopy, is_saved_too: bool) -> bool {
        let agrees = match self {
            Self::Status => is_saved_too && stream.marks.status == saved.marks.status,
            Self::Unfinished => stream.is_unfinished() || saved.is_unfinished(),
            Self::Work => {
                let (own, other) = (stream.tools.len(), saved.tools.len());
                is_saved_too && own.min(other) > 2 * own.abs_diff(other)
            }
        };
        agrees
            && (stream.calls.is_empty() || saved.calls.is_empty())
            && stream.may_coincide_with(saved)
    }
}
