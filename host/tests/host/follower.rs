//! What the follower promises beyond a tracker.

use guestwire_host::protocol::Format;
use guestwire_host::{Follower, Pipe, Status};

use crate::outcome_table::take_activities;
use crate::outcomes;
use crate::wire::{END, START, agentctl, assistant};

#[test]
fn past_4096_open_runs_the_oldest_is_given_up_with_a_warning() {
    let mut follower = Follower::new(Format::Agentctl);
    let mut begin = |number| {
        let start = agentctl("session.started", "{}").replace("s1", &format!("s{number}"));
        follower.feed(Pipe::Stdout, start.as_bytes()).unwrap();
        take_activities(&mut follower)
    };
    let within: Vec<_> = (0..4096).flat_map(&mut begin).collect();
    assert!(outcomes(&within).is_empty());
    let past: Vec<_> = (4096..4100).flat_map(&mut begin).collect();
    let oldest = outcomes(&past)[0];
    assert_eq!((oldest.status, oldest.id.as_deref()), (Status::Incomplete, Some("s0")));
    assert!(oldest.warnings[0].message.contains("given up"), "{oldest:?}");
}

#[test]
fn a_clone_in_mid_run_goes_on_by_itself() {
    let mut follower = Follower::new(Format::Pi);
    follower.feed(Pipe::Stdout, [START, &assistant("toolUse")].concat().as_bytes()).unwrap();
    take_activities(&mut follower);
    let ends = [(follower.clone(), "stop"), (follower, "error")].map(|(mut follower, reason)| {
        follower.feed(Pipe::Stdout, (assistant(reason) + END).as_bytes()).unwrap();
        follower.finish(None).unwrap();
        let rest = take_activities(&mut follower);
        let run = outcomes(&rest)[0];
        (run.status, run.usage.input)
    });
    assert_eq!(ends, [(Status::Succeeded, Some(20)), (Status::Failed, Some(20))]);
}
