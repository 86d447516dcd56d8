//! What judges a stream: detection, the checker's rules, and the engine with its laws.
#![no_main]

use guestwire_codecs::{Detector, Item, ItemKind};
use guestwire_conformance::check::Checker;
use guestwire_fuzz::activities::{check_order, follow};
use guestwire_fuzz::{Case, laws, recipe};
use guestwire_host::{Activity, ActivityKind, Exit, Pipe, Stop, Tracker};
use guestwire_protocol::{AnyRecord, Format};
use serde::de::IgnoredAny;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let stream = recipe::stream(&case);
    let case = Case { stream: &stream, ..case };
    let items = || case.decoder().decode_all(case.stream).collect::<Vec<_>>();
    // One check an input keeps a run cheap, and coverage still steers toward each.
    match case.check {
        0 => check_detection(&case),
        1 => check_rules(case.format, &items()),
        2 => check_order(&track(&case, &items())),
        3 => check_order(&follow(&case)),
        _ => laws::check(&case),
    }
});

fn check_detection(case: &Case<'_>) {
    let detect = |chunk: usize| {
        let mut detector = Detector::new().with_second_record(case.seed & 8 != 0);
        case.stream.chunks(chunk).for_each(|chunk| detector.feed(chunk));
        detector.finish();
        detector.format()
    };
    assert_eq!(detect(1 + usize::from(case.seed)), detect(usize::MAX));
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
