//! The redactor, on any text and on a stream's activities, and the transcript that masks with it.
#![no_main]

use guestwire_fuzz::activities::{check_order, follow};
use guestwire_fuzz::{Case, recipe};
use guestwire_host::transcript::{EntryKind, Transcript};
use guestwire_host::{Activity, Redactor};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let stream = recipe::stream(&case);
    let case = Case { stream: &stream, ..case };
    match case.check % 2 {
        0 => check_text(&String::from_utf8_lossy(case.stream), case.seed.into()),
        _ => check_sharing(&follow(&case)),
    }
});

/// Whatever stands around a token, even the start of another secret, does not hide it.
fn check_text(text: &str, place: usize) {
    const BODY: &str = "0aB1cD2eF3gH4iJ5kL6mN7oP8qR9sT0uV1wX";
    let (ahead, behind) = text.split_at(text.floor_char_boundary(place));
    let masked = Redactor::new().text(&format!("{ahead} ghp_{BODY} {behind}"));
    assert!(text.contains(BODY) || !masked.contains(BODY), "{masked}");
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
