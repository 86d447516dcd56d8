//! [`Law::EachTokenOnce`].

use guestwire_host::{ActivityKind, Usage};

use super::log::Followed;
use super::report::Law;
use super::trial::{Trial, mismatch};

pub fn check(trial: &mut Trial<'_>) {
    let counted = trial.recordings.iter().zip(&trial.logs).enumerate();
    let mut counted: Vec<_> = counted
        .filter_map(|(guest, (recording, log))| Some((log.of_guest(guest), recording.tokens?)))
        .collect();
    trial.rng.shuffle(&mut counted);
    let all = counted.iter().cloned().reduce(|(first, [input, output]), (second, more)| {
        (first.joined(&second), [input + more[0], output + more[1]])
    });
    for (log, reported) in counted.into_iter().chain(all) {
        let [input, output, ..] = in_events(&log.follow(None));
        let problem = mismatch("the input and output tokens are", &[input, output], &reported);
        trial.judge(Law::EachTokenOnce, &log, problem);
    }
    for _ in 0..trial.effort() / 2 {
        let log = trial.any_log_or_its_head().joined(&trial.any_log());
        let followed = log.follow(None);
        let in_outcomes = sum(followed.runs.iter().map(|run| run.usage));
        let problem = mismatch("the usage events add up to", &in_events(&followed), &in_outcomes);
        trial.judge(Law::EachTokenOnce, &log, problem);
    }
}

fn in_events(followed: &Followed) -> [u64; 4] {
    sum(followed.activities.iter().filter_map(|activity| match activity.kind {
        ActivityKind::Usage { usage, .. } => Some(usage),
        _ => None,
    }))
}

/// The input, output and cached tokens of `usages` together.
fn sum(usages: impl Iterator<Item = Usage>) -> [u64; 4] {
    let mut total = Usage::default();
    usages.for_each(|usage| total += usage);
    [total.input, total.output, total.cache_read, total.cache_write].map(Option::unwrap_or_default)
}
