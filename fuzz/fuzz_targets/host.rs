//! Everything that a host does with items: detection, the rules, the outcome fold and the exporters.
#![no_main]

use std::collections::{HashMap, HashSet};

use arbitrary::{Result, Unstructured};
use guestwire_codecs::{Control, Detector, Encoder, Item, ItemKind};
use guestwire_conformance::check::Checker;
use guestwire_fuzz::{Case, exports, generate, laws};
use guestwire_host::transcript::{EntryKind, Transcript};
use guestwire_host::{
    Activity, ActivityKind, Exit, Follower, Pipe, Redactor, RunId, Stop, Tracker, Update,
};
use guestwire_protocol::{AnyRecord, Format};
use serde::de::IgnoredAny;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    // Mutated bytes seldom make a new sequence of well-typed records, so half the inputs are recipes.
    let mut generated = Vec::new();
    let stream = if case.seed < 128 {
        case.stream
    } else {
        _ = generate_stream(case.format, &mut Unstructured::new(case.stream), &mut generated);
        &generated
    };
    let items: Vec<_> = case.decoder().decode_all(stream).collect();
    if case.seed % 8 == 7 {
        check_detection(&Case { stream, ..case });
    }
    check_rules(case.format, &items);
    laws::check(&Case { stream, ..case }, &items);
    let tracked = track(&case, &items);
    check_order(&tracked);
    let followed = follow(&Case { stream, ..case });
    check_order(&followed);
    check_sharing(&followed);
    for activities in [tracked, followed] {
        for activity in &activities {
            check_serde(activity);
        }
        exports::check_ag_ui(&activities);
        exports::check_otlp(case.format, &activities, case.seed % 2 == 1);
    }
    if case.format == Format::Pi {
        exports::check_translations(&items);
    }
});

fn generate_stream(format: Format, input: &mut Unstructured<'_>, wire: &mut Vec<u8>) -> Result<()> {
    let encoder = Encoder::new(format);
    while !input.is_empty() && wire.len() < 8192 {
        match input.int_in_range(0..=15)? {
            0 => _ = encoder.encode_control(Control::Done, wire),
            1 => wire.truncate(wire.len().saturating_sub(input.int_in_range(1..=8)?)),
            // Generated ids seldom repeat, so an earlier line brings back its run among the others.
            2..=4 => {
                let lines: Vec<_> = wire.split_inclusive(|&byte| byte == b'\n').collect();
                let earlier = input.choose(&lines).map(|line| line.to_vec());
                wire.extend(earlier.unwrap_or_default());
            }
            _ => _ = encoder.encode(&generate::record(format, input)?, wire),
        }
    }
    Ok(())
}

fn check_detection(case: &Case<'_>) {
    let detect = |chunk: usize| {
        let mut detector = Detector::new().with_second_record(case.seed & 8 != 0);
        case.stream.chunks(chunk).for_each(|chunk| detector.feed(chunk));
        detector.finish();
        detector.format()
    };
    assert_eq!(detect(usize::from(case.seed)), detect(usize::MAX));
}

fn check_rules(format: Format, items: &[Item<AnyRecord>]) {
    let mut checker = Checker::new(format);
    let mut findings: Vec<_> = items.iter().flat_map(|item| checker.check(item)).collect();
    findings.extend(checker.finish());
    for finding in findings {
        assert!(finding.line <= items.last().map_or(1, |item| item.line), "{finding}");
        serde_json::from_str::<IgnoredAny>(&finding.to_json()).unwrap();
    }
}

fn track(case: &Case<'_>, items: &[Item<AnyRecord>]) -> Vec<Activity> {
    let flag = |bit: u8| case.seed >> bit & 1 == 1;
    let mut tracker = Tracker::new(case.format).with_both_pipes(flag(3));
    let mut activities = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if flag(4) && index == items.len() / 2 {
            tracker.stop(Stop::Cancel);
        }
        let pipe = if flag(3) && index % 4 == 3 { Pipe::Stderr } else { Pipe::Stdout };
        activities.extend(tracker.push_from(pipe, item));
    }
    let exit = flag(5).then_some(Exit::Code(flag(6).into()));
    let (last, outcome) = tracker.finish(exit);
    activities.extend(last);

    let ends = activities.iter().filter_map(|activity| match &activity.kind {
        ActivityKind::RunEnd(outcome) => Some((activity.run, outcome.status)),
        _ => None,
    });
    let of_last_run = ends.max_by_key(|(run, _)| *run);
    assert!(of_last_run.is_none_or(|(_, status)| status == outcome.status));
    let is_text = |item: &Item<_>| matches!(item.kind, ItemKind::Text(_));
    if exit.is_none() && items.iter().all(is_text) {
        assert!(!outcome.is_success(), "text alone is no ending");
    }
    serde_json::to_string(&*outcome).unwrap();
    activities
}

/// The activities of a follower that gets the stream line by line, on one pipe or on both.
fn follow(case: &Case<'_>) -> Vec<Activity> {
    let flag = |bit: u8| case.seed >> bit & 1 == 1;
    let mut follower =
        Follower::new(case.decoder()).with_container_log(case.container_log).with_both_pipes(flag(3));
    let mut updates = Vec::new();
    for (index, line) in case.stream.split_inclusive(|&byte| byte == b'\n').enumerate() {
        if flag(4) && index == 4 {
            follower.stop(Stop::Cancel);
        }
        let pipe = if flag(3) && index % 4 == 3 { Pipe::Stderr } else { Pipe::Stdout };
        follower.feed(pipe, line).unwrap();
        updates.extend(follower.updates());
    }
    follower.finish(flag(5).then_some(Exit::Code(flag(6).into()))).unwrap();
    updates.extend(follower.updates());
    assert!(matches!(updates.last(), Some(Update::Finished(_))));
    let activity = |update| if let Update::Activity(next) = update { Some(next) } else { None };
    updates.into_iter().filter_map(activity).collect()
}

/// The order that [`Activity`] promises.
fn check_order(activities: &[Activity]) {
    use ActivityKind::*;
    let mut open_steps = HashMap::<RunId, HashSet<_>>::new();
    for activity in activities {
        if let RunStart { .. } = activity.kind {
            assert!(open_steps.insert(activity.run.unwrap(), HashSet::new()).is_none());
        }
        let steps = activity.run.map(|run| open_steps.get_mut(&run).unwrap());
        match &activity.kind {
            RunEnd(_) => assert!(open_steps.remove(&activity.run.unwrap()).unwrap().is_empty()),
            StepStart { id, .. } => assert!(steps.unwrap().insert(id)),
            StepEnd { id, .. } => assert!(steps.unwrap().remove(id)),
            Text { text, .. } | Reasoning { text, .. } => {
                assert!(steps.is_some() && !text.is_empty())
            }
            Prompt { .. } | ToolStart { .. } | ToolProgress { .. } | ToolEnd { .. } => {
                assert!(steps.is_some())
            }
            _ => {}
        }
    }
    assert!(open_steps.is_empty());
}

/// Masking keeps the promised order and leaves no secret in a reply, and a transcript ends each run.
fn check_sharing(activities: &[Activity]) {
    const SECRET: &str = "ol";
    let mut redactor = Redactor::new().with_secret(SECRET);
    let mut masked = Vec::new();
    for activity in activities {
        masked.extend(redactor.push(activity.clone()));
    }
    masked.extend(redactor.finish());
    check_order(&masked);
    let mut transcript = Transcript::new().with_redactor(Redactor::new().with_secret(SECRET));
    let mut open_runs = 0;
    for entry in activities.iter().cloned().flat_map(|activity| transcript.push(activity)) {
        match entry.kind {
            EntryKind::RunStart(_) => open_runs += 1,
            EntryKind::RunEnd(_) => open_runs -= 1,
            EntryKind::Text(_, text) | EntryKind::Prompt(text) => assert!(!text.contains(SECRET)),
            _ => {}
        }
    }
    assert_eq!(open_runs, 0);
}

fn check_serde(activity: &Activity) {
    for json in [activity.to_json(), serde_json::to_string(activity).unwrap()] {
        assert_eq!(&serde_json::from_str::<Activity>(&json).unwrap(), activity, "{json}");
    }
}
