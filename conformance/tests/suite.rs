//! The runner: what it lets pass, what it catches, and how it says so.

use std::error::Error;

use guestwire_conformance::suite::{
    Implementation, Options, Reference, Report, Status, Suite, cases, read_cases,
};
use guestwire_protocol::{Format, Json};

/// Our decoder, with each line of its output passed through a function.
struct Altered<F>(F);

impl<F: Fn(&str) -> String> Implementation for Altered<F> {
    fn decode(
        &mut self,
        format: Format,
        options: &Options,
        input: &[u8],
    ) -> Result<String, Box<dyn Error + Send + Sync>> {
        let items = Reference::new().decode(format, options, input)?;
        Ok(items.lines().map(|line| self.0(line) + "\n").collect())
    }
}

fn thyme(alter: impl Fn(&str) -> String) -> Report {
    Suite::new().with_format(Format::Thyme).run(&mut Altered(alter))
}

fn problem(report: &Report, name: &str) -> String {
    report.results.iter().find(|it| it.name == name).unwrap().problem.clone().unwrap()
}

#[test]
fn our_decoder_passes_in_all_formats() {
    let report = Suite::new().run(&mut Reference::new());
    assert!(report.is_success(), "{report}");
}

#[test]
fn every_format_has_every_fault_and_a_real_recording() {
    let all = cases();
    for format in Format::ALL {
        let own = || all.iter().filter(|case| case.format == format.name());
        for fault in ["malformed", "truncated", "too_long"] {
            let shown = format!(r#""fault":"{fault}""#);
            assert!(own().any(|case| case.expected.contains(&shown)), "{format} {fault}");
        }
        assert!(own().any(|case| case.name.contains("/real-")), "{format}");
    }
    assert!(all.iter().all(|case| !case.about.is_empty() && !case.origin.is_empty()));
}

#[test]
fn every_recording_but_the_long_runs_is_a_case() {
    let all = cases();
    for recording in guestwire_fixtures::recordings().filter(|it| !it.path.contains("long-run")) {
        let is_case =
            |format| all.iter().any(|it| it.format == format && it.input == recording.bytes);
        assert!(recording.format.is_none_or(is_case), "{}", recording.path);
    }
}

#[test]
fn written_cases_read_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    cases().iter().for_each(|case| case.write(folder.path()).unwrap());
    assert!(read_cases(folder.path()).unwrap() == cases());
}

#[test]
fn spelling_wording_and_extra_keys_do_not_matter() {
    let report = thyme(|line| {
        let item = Json::from_json(line).unwrap();
        let kept = item.members().filter(|(key, _)| key != "untyped" && key != "message");
        let members: Vec<_> =
            kept.map(|(key, value)| format!("{:?}: {value}", key.as_str())).collect();
        let members: Vec<_> = members.into_iter().rev().collect();
        let line = members.join(", ").replace("\"line\": 1,", "\"line\": 1.0,");
        format!(
            r#"{{"marker": null, "recovered": false, "message": "mine", "pid": 7, {line}}}{}"#,
            '\r'
        )
    });
    assert!(report.is_success(), "{report}");
}

#[test]
fn untyped_is_compared_for_ourselves() {
    let mut all = cases();
    all.retain(|case| case.name == "thyme/drift-unknown-field");
    all[0].expected = all[0].expected.replace("/eta", "/other");
    assert!(!Suite::from_cases(all).run(&mut Reference::new()).is_success());
}

#[test]
fn every_part_of_an_items_meaning_is_compared() {
    for (from, to) in [
        (r#""kind":"text""#, r#""kind":"control""#),
        (r#""line":2,"#, r#""line":3,"#),
        (r#""offset":0,"#, r#""offset":1,"#),
        (r#""length":1,"#, r#""length":2,"#),
        ("__THYME_STATS__", "__THYME_LOG__"),
        (r#""recovered":true,"#, ""),
        ("warming cache", "warming"),
        (r#""control":"blank""#, r#""control":"done""#),
        (r#""fault":"truncated""#, r#""fault":"malformed""#),
        (r"\ud83e", r"\ufffd"),
        (r#","a/b":null"#, ""),
    ] {
        assert!(!thyme(|line| line.replace(from, to)).is_success(), "{from} to {to}");
    }
}

#[test]
fn a_failure_names_the_difference_and_shows_a_diff() {
    let report = thyme(|line| line.replace("not yet", "never"));
    insta::assert_snapshot!(report);
}

#[test]
fn missing_items_other_output_and_a_panic_are_failures() {
    let name = "thyme/record-result";
    assert!(problem(&thyme(|_| String::new()), name).starts_with("expected 2 items, got 0"));
    assert!(problem(&thyme(|_| "hello".into()), name).contains("line 1 is no JSON object: hello"));
    let report = Suite::new().with_filter(name).run(&mut Altered(|_: &str| panic!("planted")));
    assert_eq!(problem(&report, name), "the decoder panicked");
}

#[test]
fn filters_select_by_name_and_nothing_selected_is_no_success() {
    let suite = Suite::new().with_format(Format::Pi).with_filter("fault-t*d").with_filter("crlf");
    let names: Vec<_> = suite.selected().map(|case| case.name.as_str()).collect();
    assert_eq!(names, ["pi/fault-truncated", "pi/framing-crlf"]);
    assert!(!Suite::new().with_filter("no such case").run(&mut Reference::new()).is_success());
}

#[test]
fn known_failures_must_fail_and_must_exist() {
    let run = |list| {
        let suite = Suite::new().with_filter("thyme/record-").with_known_failures(list);
        suite.run(&mut Altered(|line: &str| line.replace("not yet", "never")))
    };
    assert!(!run("").is_success());
    assert!(run("# ours\nthyme/record-res* # see the tracker\n\npi/fault-*\n").is_success());

    let stale = run("thyme/record-result\nthyme/record-log");
    assert!(!stale.is_success());
    assert_eq!(stale.results.iter().filter(|it| it.status == Status::UnexpectedPass).count(), 1);

    let misspelled = run("thyme/record-result\nthyme/recrod-log");
    assert!(!misspelled.is_success());
    assert_eq!(misspelled.unmatched_entries, ["thyme/recrod-log"]);
}

#[cfg(unix)]
mod command {
    use std::time::{Duration, Instant};

    use guestwire_conformance::suite::Command;

    use super::*;

    fn run(script: &str, name: &str, timeout: Duration) -> String {
        let command = Command::new("sh", ["-c", script, "sh"]).unwrap();
        problem(&Suite::new().with_filter(name).run(&mut command.with_timeout(timeout)), name)
    }

    fn failure(script: &str, name: &str) -> String {
        run(script, name, Duration::from_secs(60))
    }

    #[test]
    fn it_gets_the_format_the_options_and_the_input() {
        let said = failure(r#"echo "$* $(head -c 3)""#, "thyme/glued-recover");
        assert!(said.ends_with("--format thyme --recover 42%"), "{said}");
    }

    #[test]
    fn a_crash_fails_even_with_the_right_output() {
        assert!(failure("echo oops >&2; exit 3", "compose/framing-empty").contains("oops"));
        assert!(failure("kill -9 $$", "compose/framing-empty").contains("crashed"));
    }

    #[test]
    fn it_need_not_read_its_input() {
        assert!(failure("true", "pi/real-json-tools-0.80.2").contains("got 0"));
    }

    #[test]
    fn a_hang_times_out_with_its_pipes_open_closed_or_inherited() {
        let started = Instant::now();
        for script in ["sleep 100", "exec >&- 2>&-; sleep 100", "sleep 100 &"] {
            let said = run(script, "pi/real-json-tools-0.80.2", Duration::from_millis(200));
            assert_eq!(said, "the command timed out after 200ms");
        }
        assert!(started.elapsed() < Duration::from_secs(60));
    }

    #[test]
    fn endless_output_is_cut_off() {
        assert!(failure("yes", "compose/framing-empty").contains("printed more than"));
    }
}
