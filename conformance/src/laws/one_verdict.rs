//! [`Law::OneVerdict`].

use guestwire_codecs::{Decoder, Detector};
use guestwire_host::{Cause, Detail, Exit, Follower, Status, Tracker};
use guestwire_protocol::Format;

use super::log::{Followed, Log};
use super::recording::Start;
use super::report::Law;
use super::trial::{Trial, mismatch};
use crate::check::{Checker, Rule};

pub fn check(trial: &mut Trial<'_>) {
    for _ in 0..trial.effort() / 2 {
        let mut log = trial.any_log_or_its_head();
        if trial.rng.bool() {
            log = log.joined(&trial.any_log());
        }
        let (exit, read_size) = (Some(Exit::Code(trial.rng.i32(0..2))), trial.rng.usize(1..2000));
        let problem = by_other_paths(&log, read_size, exit).or_else(|| by_the_checker(&log));
        trial.judge(Law::OneVerdict, &log, problem);
    }
    // Some built-in formats share their records, so that only the name tells them apart.
    for (recording, log) in trial.recordings.iter().zip(trial.logs.clone()) {
        if recording.start != Start::Nothing && matches!(log.format, Format::Custom(_)) {
            trial.judge(Law::OneVerdict, &log, by_detection(&log));
        }
    }
}

fn by_other_paths(log: &Log, read_size: usize, exit: Option<Exit>) -> Option<String> {
    let expected = log.follow(exit).figures();
    let skimming = Follower::new(log.format).with_detail(Detail::Outcomes);
    let skimmed = log.follow_with(skimming, read_size, exit)?;
    let (mut tracker, mut activities) = (Tracker::new(log.format), Vec::new());
    log.items().for_each(|item| activities.extend(tracker.push(&item)));
    let tracked = Followed::of_tracker(tracker, activities, exit);
    mismatch("short reads with little detail give", &skimmed.figures(), &expected)
        .or_else(|| mismatch("a tracker gives", &tracked.figures(), &expected))
}

fn by_the_checker(log: &Log) -> Option<String> {
    let mut checker = Checker::new(log.format);
    let mut findings: Vec<_> = log.items().flat_map(|item| checker.check(&item)).collect();
    findings.extend(checker.finish());
    let early = findings.iter().filter(|finding| finding.rule == Rule::StopsEarly).count();
    // With another cause, the stream is whole and only the exit code is missing.
    let runs = log.follow(None).runs.into_iter();
    let cut_off =
        runs.filter(|run| (run.status, run.cause) == (Status::Incomplete, Some(Cause::CutOff)));
    mismatch("the runs that `check` says stop early number", &early, &cut_off.count())
}

fn by_detection(log: &Log) -> Option<String> {
    let follower = Follower::detecting_with(Detector::new().with_format(log.format), Decoder::new);
    let Some(detected) = log.follow_with(follower, usize::MAX, None) else {
        return Some("no record of it is recognised".into());
    };
    let formats =
        |followed: &Followed| followed.runs.iter().map(|run| run.format).collect::<Vec<_>>();
    let named = log.follow(None);
    mismatch(
        "detection gives",
        &(formats(&detected), detected.figures()),
        &(formats(&named), named.figures()),
    )
}
