//! Following a stream, and holding a folder of recordings to its `outcomes.tsv`.

use std::collections::HashMap;
use std::sync::Arc;

use guestwire_host::protocol::Format;
use guestwire_host::{Activity, Exit, Follower, Outcome, Pipe, Update};

use crate::{outcomes, recording};

/// All the activities that a follower gives for `input`.
pub fn follow(format: Format, input: impl AsRef<[u8]>, exit: Option<i32>) -> Vec<Activity> {
    let mut follower = Follower::new(format);
    follower.feed(Pipe::Stdout, input.as_ref()).unwrap();
    follower.finish(exit.map(Exit::Code)).unwrap();
    take_activities(&mut follower)
}

pub fn take_activities(follower: &mut Follower) -> Vec<Activity> {
    let updates = follower.updates();
    let activity =
        |update| if let Update::Activity(activity) = update { Some(activity) } else { None };
    updates.filter_map(activity).collect()
}

/// The outcome of an input that must hold one run.
#[track_caller]
pub fn only_run(format: Format, input: impl AsRef<[u8]>, exit: Option<i32>) -> Arc<Outcome> {
    let activities = follow(format, input, exit);
    let [run] = outcomes(&activities)[..] else { panic!("not one run: {activities:?}") };
    Arc::new(run.clone())
}

#[track_caller]
pub fn assert_warns(run: &Outcome, words: &str) {
    assert!(run.warnings.iter().any(|note| note.message.contains(words)), "{:?}", run.warnings);
}

/// For a table in which each recording has one run.
pub fn check_every_row(folder: &str) {
    let table = String::from_utf8(recording(&format!("{folder}/outcomes.tsv"))).unwrap();
    let mut rows = table.lines().map(|row| row.split('\t'));
    let header = rows.next().unwrap();
    assert!(rows.clone().count() > 2);
    for row in rows {
        let row: HashMap<_, _> = header.clone().zip(row).collect();
        let file = row["file"].trim_end_matches(".gz");
        let exit = row["flags"].strip_prefix("--exit-code ").map(|code| code.parse().unwrap());
        let run = only_run(row["format"].parse().unwrap(), recording(file), exit);
        assert_eq!(run.status.to_string(), row["status"], "{file}");
        for (column, found) in [
            ("calls", run.tool_calls),
            ("errors", run.tool_errors),
            ("input", run.usage.input),
            ("output", run.usage.output),
            ("cache_read", run.usage.cache_read),
            ("cache_write", run.usage.cache_write),
        ] {
            assert_eq!(found, row[column].parse().ok(), "{column} of {file}");
        }
        let billionths = |cost: f64| (cost * 1e9).round();
        assert_eq!(
            run.usage.cost.map(billionths),
            row["cost"].parse().ok().map(billionths),
            "{file}"
        );
    }
}
