//! Masking in every output: by default, and with `--redact`, `--no-redact` and `--redact-env`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::{run, run_with};
use crate::{case, everywhere, json_lines, to_lines};

const OUTPUTS: [&str; 11] = [
    "view --full",
    "summary",
    "summary --json",
    "events",
    "convert --to html",
    "convert --to markdown",
    "convert --to ag-ui",
    "convert --to otlp --content",
    "convert --to otlp-proto --content --fallback-time 2026-01-01T00:00:00Z",
    "convert --to agentctl",
    #[cfg(unix)]
    "run --json -- cat",
];

/// Only its owner knows this for a secret. The `Z`s and `Q`s are in nothing else that is printed.
const OWN: &str = "ZQZ\"ZZQ/é\\QZQ";
const KEY: &str = concat!("sk-ant-", "api03-ZQZZQQZQZQZZZQQZQ7");

fn redacted(output: &str, format: &str, stream: &str) -> String {
    let mut args: Vec<_> = output.split(' ').collect();
    args.splice(1..1, ["--redact", "--redact-env=OWN", "--format", format]);
    let shown = run_with(&[("OWN", OWN)], &args, stream);
    assert!(shown.stderr.is_empty() && shown.stdout.contains("[redacted]"), "{output}: {shown:?}");
    shown.stdout
}

/// The policy's hashes can have any letter by chance, and so can the ids and times in protobuf.
fn assert_no_trace(output: &str, shown: &str) {
    let traces: &[_] = if output.contains("proto") { &["ZQZ", "QZQ"] } else { &["Q"] };
    let mut lines = shown.lines().filter(|line| !line.contains("Content-Security-Policy"));
    assert!(!lines.any(|line| traces.iter().any(|trace| line.contains(trace))), "{output}");
}

/// A reply of Pi's that is cut off, so that nothing repeats it whole.
fn in_pieces(text: &str, cuts: &[prop::sample::Index]) -> String {
    let mut ends: Vec<_> =
        cuts.iter().map(|cut| text.floor_char_boundary(cut.index(text.len()))).collect();
    ends.extend([0, text.len()]);
    ends.sort_unstable();
    let delta = |ends: &[usize]| json!({"type": "message_update", "assistantMessageEvent": {"type": "text_delta", "delta": text[ends[0]..ends[1]]}});
    let start = json!({"type": "message_start", "message": {"role": "assistant", "content": []}});
    to_lines([start].into_iter().chain(ends.windows(2).map(delta)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_secret_that_is_split_anywhere_is_in_no_output(cuts in prop::collection::vec(any::<prop::sample::Index>(), 1..40)) {
        let stream = in_pieces(&format!("a {KEY} b {OWN} c {} d {KEY}", json!(OWN)), &cuts);
        for output in OUTPUTS {
            assert_no_trace(output, &redacted(output, "pi", &stream));
        }
        let events = json_lines(&redacted("events", "pi", &stream));
        let joined: String = events.iter().filter_map(|event| event["text"].as_str()).collect();
        prop_assert_eq!(joined, r#"a [redacted] b [redacted] c "[redacted]" d [redacted]"#);
    }
}

#[test]
fn a_secret_in_any_field_is_in_no_output() {
    for (output, secret) in OUTPUTS.into_iter().flat_map(|output| [(output, KEY), (output, OWN)]) {
        assert_no_trace(output, &redacted(output, "agentctl", &everywhere(secret)));
    }
}

#[test]
fn with_no_flag_text_for_people_is_masked_and_json_is_exact() {
    for output in OUTPUTS.into_iter().chain(cfg!(unix).then_some("run -- cat")) {
        let shown = |flags: &[&str]| {
            let mut args: Vec<_> = output.split(' ').collect();
            args.splice(1..1, flags.iter().copied().chain(["--format=agentctl"]));
            run(&args, everywhere(KEY)).stdout
        };
        let is_for_programs =
            ["--json", "events", "ag-ui", "agentctl"].iter().any(|it| output.contains(it));
        assert_eq!(shown(&[]).contains("ZQZ"), is_for_programs, "{output}");
        assert!(shown(&["--no-redact"]).contains("ZQZ"), "{output}");
    }
}

#[test]
fn notes_on_stderr_are_masked() {
    let missing = format!("{KEY}.jsonl");
    for command in ["decode", "events", "view"] {
        run(&[command, &missing], "").assert_exit(2, &["[redacted].jsonl"]);
    }
    run(&["view", "--no-redact", &missing], "").assert_exit(2, &[KEY]);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_recording() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let earlier = folder.path().join("r.stdout");
    fs::write(&earlier, "").unwrap();
    fs::set_permissions(&earlier, fs::Permissions::from_mode(0o644)).unwrap();
    let prefix = folder.path().join("r");
    run(
        &["run", "-f", "agentctl", "--record", prefix.to_str().unwrap(), "--", "cat"],
        everywhere(KEY),
    );
    for part in ["stdout", "stderr", "exit"] {
        let mode = prefix.with_extension(part).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{part}");
    }
}

#[test]
fn the_summary_of_a_folder_is_masked_too() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.log"), everywhere(KEY)).unwrap();
    std::fs::write(folder.path().join("b.stdout"), KEY).unwrap();
    std::fs::write(folder.path().join("b.exit"), "1").unwrap();
    let shown = run(&["summary", "--json", "--redact", folder.path().to_str().unwrap()], "").stdout;
    assert!(shown.lines().count() == 2 && !shown.contains("ZQZ"), "{shown}");
}

#[test]
fn otlp_without_content_has_the_cause_and_not_the_guests_words() {
    let export = |flags: &[&str]| {
        run(&[&["convert", "--to=otlp", &case("pi-key-in-error.jsonl")], flags].concat(), "")
            .quiet_success()
    };
    assert!(export(&["--content", "--no-redact"]).contains("FAKE-KEY"));
    assert!(
        !export(&[]).contains("FAKE-KEY") && export(&[]).contains(r#""message":"auth""#),
        "{}",
        export(&[])
    );
}

#[test]
fn what_cannot_be_masked_is_refused() {
    let file = case("pi-key-in-error.jsonl");
    run(&["view", "--redact-env=NO_SUCH", &file], "").assert_exit(2, &["NO_SUCH is not set"]);
    run(&["convert", "--to=alineo", "--redact", &file], "").assert_exit(2, &["cannot mask"]);
}
