//! Stored events tell what their log told: `guestwire events LOG | guestwire summary`, and the same for `stats`.

use guestwire_host::stats::{By, Query, Stats, Tally};
use guestwire_host::{Activity, ActivityKind, Follower, Outcome, Pipe};
use guestwire_protocol::guestwire::Event;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Followed, Log, guest_formats};
use crate::{for_each_format, for_each_recording, one_of};

/// What a follower that is not told the format makes of `followed`, once that is stored.
fn read_back(followed: &Followed) -> Followed {
    let events: String = followed.activities.iter().map(|it| it.to_json() + "\n").collect();
    let mut follower = Follower::detecting();
    follower.feed(Pipe::Stdout, events.as_bytes()).unwrap();
    follower.finish(None).unwrap();
    Followed::of(follower.updates())
}

/// Lines are those of the file that is read. An exit that came after a run's end is in no event.
fn comparable(outcome: &Outcome) -> Outcome {
    let mut outcome = outcome.clone();
    (outcome.line, outcome.exit) = (None, None);
    outcome.errors.iter_mut().chain(&mut outcome.warnings).for_each(|note| note.line = None);
    outcome
}

fn comparable_activity(activity: &Activity) -> Activity {
    assert_eq!(activity.kind.tag(), Event::from(activity).tag());
    let mut activity = activity.clone();
    activity.line = 0;
    if let ActivityKind::RunEnd(outcome) = &activity.kind {
        activity.kind = ActivityKind::run_end(comparable(outcome));
    }
    activity
}

fn first_difference<T: PartialEq + std::fmt::Debug>(a: Vec<T>, b: Vec<T>) -> Option<String> {
    let at = (0..a.len().max(b.len())).find(|at| a.get(*at) != b.get(*at))?;
    Some(format!("{:?} became {:?}", a.get(at), b.get(at)))
}

/// What is wrong with the stored events of `log`. A log with no run has none to store.
fn difference(log: &Log, exit: Option<i32>) -> Option<String> {
    let original = Some(log.follow(exit)).filter(|it| !it.activities.is_empty())?;
    let both = [&original, &read_back(&original)];
    let [a, b] = both.map(|it| it.runs.iter().map(|run| comparable(run)).collect());
    let [c, d] = both.map(|it| it.activities.iter().map(comparable_activity).collect());
    first_difference(a, b).or_else(|| first_difference(c, d))
}

#[test]
fn the_events_of_every_recording_give_its_outcomes_and_its_activities() {
    for_each_recording(|log| {
        [None, Some(0), Some(1)].into_iter().find_map(|it| difference(log, it))
    });
}

#[test]
fn so_do_those_of_a_log_that_was_cut_and_had_another_joined_to_it() {
    let strategy = |logs: Vec<Log>| Some((one_of(logs.clone())?, any::<Index>(), one_of(logs)?));
    for_each_format(16, strategy, |(first, at, second)| {
        let log = first.cut(at.index(first.bytes.len())).joined(&second);
        prop_assert_eq!(difference(&log, None), None, "{:?}", log);
        Ok(())
    });
}

/// The recordings hold streams with their saved sessions, and resumed and forked sessions, so these
/// totals are equal only if each call keeps its identity.
#[test]
fn the_stored_events_of_all_recordings_give_their_stats() {
    let logs = guest_formats().flat_map(Log::recordings);
    let followed = logs.map(|log| (log.follow(None), log.name));
    let followed = followed.filter(|(original, _)| !original.activities.is_empty());
    let pairs: Vec<_> =
        followed.map(|(original, name)| (name, [read_back(&original), original])).collect();
    for by in By::ALL {
        let query = Query::by([*by]);
        let [stored, original] = [0, 1].map(|side| {
            let mut stats = Stats::default();
            for (name, pair) in &pairs {
                let mut tally = Tally::new(&query, name);
                pair[side].activities.iter().for_each(|activity| tally.add(activity));
                stats.merge(tally.finish());
            }
            let mut groups = stats.into_report().groups;
            groups.iter_mut().flat_map(|it| &mut it.example).for_each(|example| example.line = 0);
            groups
        });
        assert_eq!(first_difference(original, stored), None, "by {}", by.name());
    }
}
