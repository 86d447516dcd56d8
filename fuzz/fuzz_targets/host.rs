//! Everything that a host does with items: detection, the rules, the outcome fold and the exporters.
#![no_main]

use std::collections::HashSet;

use arbitrary::{Result, Unstructured};
use guestwire_codecs::{Control, Detector, Encoder, Item, ItemKind};
use guestwire_conformance::check::Checker;
use guestwire_fuzz::{Case, exports, generate};
use guestwire_host::{Activity, ActivityKind, Exit, Pipe, Stop, Tracker};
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
    let activities = follow(&case, &items);
    check_order(&activities);
    exports::check_ag_ui(&activities);
    exports::check_otlp(case.format, &activities, case.seed % 2 == 1);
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
            _ => _ = encoder.encode(&generate::record(format, input)?, wire),
        }
    }
    Ok(())
}

fn check_detection(case: &Case<'_>) {
    let detect = |chunk: usize| {
        let mut detector = Detector::new().with_container_log(case.container_log);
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

fn follow(case: &Case<'_>, items: &[Item<AnyRecord>]) -> Vec<Activity> {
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

    let last_end = activities.iter().rev().find_map(|activity| match &activity.kind {
        ActivityKind::RunEnd(outcome) => Some(outcome.status),
        _ => None,
    });
    assert_eq!(last_end, Some(outcome.status));
    let is_text = |item: &Item<_>| matches!(item.kind, ItemKind::Text(_));
    if exit.is_none() && items.iter().all(is_text) {
        assert!(!outcome.is_success(), "text alone is no ending");
    }
    serde_json::to_string(&*outcome).unwrap();
    activities
}

/// The order that [`Activity`] promises.
fn check_order(activities: &[Activity]) {
    use ActivityKind::*;
    let (mut in_run, mut open_steps) = (false, HashSet::new());
    for activity in activities {
        match &activity.kind {
            RunStart { .. } => assert!(!std::mem::replace(&mut in_run, true)),
            RunEnd(_) => assert!(std::mem::take(&mut in_run) && open_steps.is_empty()),
            StepStart { id, .. } => assert!(in_run && open_steps.insert(id)),
            StepEnd { id, .. } => assert!(open_steps.remove(id)),
            Text { text, .. } | Reasoning { text, .. } => assert!(in_run && !text.is_empty()),
            Prompt { .. } | ToolStart { .. } | ToolProgress { .. } | ToolEnd { .. } => {
                assert!(in_run)
            }
            _ => {}
        }
    }
    assert!(!in_run);
}
