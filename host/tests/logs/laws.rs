//! A wrapper changes no outcome, and neither do a log's other sources.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use guestwire_host::codecs::log::Wrapper;
use guestwire_host::protocol::Format;
use guestwire_host::{Follower, LogFollower, Outcome};

use crate::writers::{Dice, wrap};
use crate::{follow, lines, outcomes};

/// Longer recordings would only make this slow.
const MAX_BYTES: usize = 150_000;

struct Stream {
    path: String,
    format: Format,
    bytes: Vec<u8>,
    /// What it gives alone. `None` if it tells no format.
    detected: Option<Vec<String>>,
}

static STREAMS: LazyLock<Vec<Stream>> = LazyLock::new(|| {
    let stream = |recording: guestwire_fixtures::Recording| {
        let (format, mut bytes) = (recording.format?.parse().unwrap(), recording.bytes);
        if !(1..MAX_BYTES).contains(&bytes.len()) {
            return None;
        }
        // Most wrappers end the last line.
        bytes.extend((!bytes.ends_with(b"\n")).then_some(b'\n'));
        let detected = verdicts_of(Follower::detecting(), [&bytes[..]]);
        Some(Stream { path: recording.path, format, bytes, detected })
    };
    guestwire_fixtures::recordings().filter_map(stream).collect()
});

/// All of an outcome that does not depend on the log's lines, times and other text.
fn verdict(outcome: &Arc<Outcome>) -> String {
    let Outcome { status, cause, id, format, text, result, usage, .. } = &**outcome;
    let counts =
        (outcome.tool_calls, outcome.tool_errors, outcome.errors.len(), outcome.warnings.len());
    format!("{:?}", (status, cause, id, format, counts, usage, text, result))
}

fn verdicts_of<'a>(
    follower: Follower,
    reads: impl IntoIterator<Item = &'a [u8]>,
) -> Option<Vec<String>> {
    let updates = follow(LogFollower::new(follower), reads).ok()?;
    Some(outcomes(&updates).iter().map(verdict).collect())
}

/// The first recording of each format gets every wrapper, and the others take turns.
#[test]
fn any_recording_in_any_wrapper_split_anywhere_gives_the_same_outcomes() {
    let (mut dice, mut formats, mut failed) = (Dice(1), HashSet::new(), Vec::new());
    for (index, Stream { path, format, bytes, detected }) in STREAMS.iter().enumerate() {
        let turns = if formats.insert(format) { Wrapper::ALL.len() } else { 1 };
        for &wrapper in Wrapper::ALL.iter().cycle().skip(index).take(turns) {
            let log = wrap(wrapper, "agent", bytes, &mut dice);
            let (follower, expected) = match dice.roll(4) {
                0 => (Follower::new(*format), verdicts_of(Follower::new(*format), [&bytes[..]])),
                _ => (Follower::detecting(), detected.clone()),
            };
            if verdicts_of(follower, dice.split(&log)) != expected {
                failed.push(format!("{path} as {wrapper}"));
            }
        }
    }
    assert_eq!(formats.len(), Format::ALL.len());
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn any_interleaving_of_sources_gives_each_the_outcomes_that_it_has_alone() {
    let mut dice = Dice(2);
    let streams: Vec<_> = STREAMS.iter().filter(|stream| stream.detected.is_some()).collect();
    let wrappers = Wrapper::ALL.iter().filter(|wrapper| wrapper.names_sources());
    for &wrapper in wrappers.cycle().take(40) {
        // The same recording twice has the same ids, which only the log tells apart.
        let [twin, other] = [(); 2].map(|()| streams[dice.roll(streams.len())]);
        let pods = [("a", twin), ("b", twin), ("c", other)];
        let seed = dice.0;
        let write = |name, output| wrap(wrapper, name, output, &mut Dice(seed));
        let mut logs: Vec<_> = pods.iter().map(|(name, pod)| write(name, &pod.bytes)).collect();
        logs.push(write("proxy", b"listening\n{\"level\":\"info\",\"msg\":\"up\"}\n"));

        let log = interleave(&logs, &mut dice);
        let updates = follow(LogFollower::new(Follower::detecting()), dice.split(&log)).unwrap();
        let mut left = outcomes(&updates);
        for (name, Stream { path, detected, .. }) in pods {
            let own =
                left.extract_if(.., |outcome| outcome.source.as_ref().unwrap().starts_with(name));
            let own: Vec<_> = own.map(|outcome| verdict(&outcome)).collect();
            assert_eq!(Some(&own), detected.as_ref(), "{path} as {wrapper}");
        }
        assert_eq!(left, []);
    }
}

fn interleave(logs: &[Vec<u8>], dice: &mut Dice) -> Vec<u8> {
    let mut logs: Vec<_> = logs.iter().map(|log| lines(log)).collect();
    let mut merged = Vec::new();
    while !logs.is_empty() {
        let turn = dice.roll(logs.len());
        match logs[turn].next() {
            Some(line) => merged.extend_from_slice(line),
            None => _ = logs.swap_remove(turn),
        }
    }
    merged
}
