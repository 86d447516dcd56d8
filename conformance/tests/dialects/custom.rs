//! What a format of one's own gets without asking.

use std::sync::Arc;

use guestwire_codecs::{Decoder, Detector};
use guestwire_conformance::laws::{self, Recording};
use guestwire_host::dialect::{self, Dialect, Framing, Position, Report, StreamEnd, Verdict};
use guestwire_host::stats::{By, Query, Tally};
use guestwire_host::{
    Activity, ActivityKind, Entries, Follower, LogFollower, LogReader, Outcome, Status, Update,
};
use guestwire_protocol::Format;

use crate::clerk::{Clerk, DONE, JAMMED, Record, fault};

type Sound = Clerk<{ fault::NONE }>;
const CLERK: Format = dialect::format::<Sound>();

fn updates(follower: Follower, log: &str) -> Vec<Update> {
    LogReader::new(LogFollower::new(follower), log.as_bytes()).map(Result::unwrap).collect()
}

fn runs(follower: Follower, log: &str) -> Vec<Arc<Outcome>> {
    let mut entries = Entries::new();
    updates(follower, log).iter().for_each(|update| entries.add(update));
    std::iter::from_fn(|| entries.next_concluded()).map(|(_, run)| run).collect()
}

fn only_run(format: Format, log: &str) -> Arc<Outcome> {
    let [run] = &runs(Follower::new(format), log)[..] else { panic!("not one run") };
    Arc::clone(run)
}

fn detecting(format: Format) -> Follower {
    Follower::detecting_with(Detector::new().with_format(format), Decoder::new)
}

/// The clerk's run, with `line` ahead of its ending.
fn with_line(line: &str) -> String {
    DONE.replace("{\"kind\":\"bye\"", &format!("{line}\n{{\"kind\":\"bye\""))
}

#[test]
fn it_is_detected_beside_built_in_formats_and_inside_a_wrapper() {
    let codex = "{\"type\":\"thread.started\",\"thread_id\":\"t\"}\n{\"type\":\"turn.started\"}\n{\"type\":\"turn.failed\",\"error\":{\"message\":\"no\"}}\n";
    let log = ["warming up\n", DONE, codex, JAMMED].concat();
    let wrapped: String = log.lines().map(|line| format!("agent-1  | {line}\n")).collect();
    for log in [log, wrapped] {
        let found: Vec<_> = runs(detecting(CLERK), &log)
            .iter()
            .map(|run| (run.format.unwrap(), run.status))
            .collect();
        assert_eq!(
            found,
            [(CLERK, Status::Succeeded), (Format::Codex, Status::Failed), (CLERK, Status::Failed)]
        );
    }
}

#[test]
fn a_log_as_users_save_it_gives_the_same_run() {
    let indent = |line| {
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(line).unwrap())
            .unwrap()
            + "\n"
    };
    for log in
        [format!("\u{FEFF}{}", DONE.replace('\n', "\r\n\r\n")), DONE.lines().map(indent).collect()]
    {
        let [run] = &runs(detecting(CLERK), &log)[..] else { panic!("not one run") };
        assert_eq!(
            (run.status, run.usage.input, run.text.as_deref()),
            (Status::Succeeded, Some(210), Some("12 kg."))
        );
    }
}

#[test]
fn an_unknown_type_is_passed_on_and_a_damaged_record_is_named() {
    let log = with_line("{\"kind\":\"weather\",\"job\":\"j1\"}\n{\"job\":\"j1\"}");
    let tags: Vec<_> = updates(Follower::new(CLERK), &log)
        .into_iter()
        .filter_map(|update| match update {
            Update::Activity(activity) => match activity.kind {
                ActivityKind::UnknownRecord { tag, .. } => Some(tag),
                _ => None,
            },
            _ => None,
        })
        .collect();
    assert_eq!(tags, [Some("weather".into()), None]);
    assert_eq!(only_run(CLERK, &log).warnings, []);

    let run = only_run(CLERK, &with_line(r#"{"kind":"call","job":"j1","call":"c2"}"#));
    assert!(
        run.is_success() && run.warnings[0].message.contains("missing field `tool`"),
        "{run:?}"
    );
}

#[test]
fn a_failure_that_cannot_be_read_keeps_its_run_from_succeeding() {
    for alarm in [
        r#"{"kind":"alarm","job":"j1","mess"#,
        r#"{"kind":"alarm","job":"j1","message":7}"#,
        r#"Weighing... {"kind":"alarm","job":"j1","message":"overload"}"#,
    ] {
        assert_eq!(only_run(CLERK, &with_line(alarm)).status, Status::Incomplete, "{alarm}");
    }
}

#[test]
fn a_log_without_its_start_warns() {
    let run = only_run(CLERK, DONE.split_once('\n').unwrap().1);
    assert!(run.warnings[0].message.contains("start of the log is missing"), "{run:?}");
}

#[test]
fn its_runs_are_totalled_under_its_name() {
    let query = Query::by([By::Format]);
    let mut tally = Tally::new(&query, "log");
    for update in updates(Follower::new(CLERK), &[DONE, JAMMED].concat()) {
        if let Update::Activity(activity) = update {
            tally.add(&activity);
        }
    }
    let report = tally.finish().into_report();
    let [group] = &report.groups[..] else { panic!("{report:?}") };
    assert_eq!(
        (group.keys[0].as_deref(), group.runs, group.usage.input),
        (Some("clerk"), 2, Some(300))
    );
}

/// The clerk's records in another framing. A stream that says `[DONE]` needs no `bye`.
#[derive(Debug, Clone, Default)]
struct Framed<const IS_SSE: bool>(Sound);

impl<const IS_SSE: bool> Dialect for Framed<IS_SSE> {
    type Record = Record;

    const NAME: &str = "framed";
    const FRAMING: Framing = if IS_SSE { Framing::Sse } else { Framing::Marker("@clerk ") };
    const TAG_KEY: &str = Sound::TAG_KEY;
    const FAILURES: &[&str] = Sound::FAILURES;

    fn position(record: &Record) -> Position {
        Sound::position(record)
    }

    fn read(&mut self, record: &Record, report: &mut Report) {
        self.0.read(record, report);
    }

    fn verdict_at(&self, end: StreamEnd) -> Option<Verdict> {
        (end == StreamEnd::Done).then(|| Verdict::succeeded("the stream is whole"))
    }
}

#[test]
fn records_can_stand_behind_a_marker() {
    let format = dialect::format::<Framed<false>>();
    let marked = |log: &str| log.replace("{\"kind\"", "@clerk {\"kind\"");
    laws::check(format, &[Recording::new("done", marked(DONE)).with_tokens(210, 14)]).assert_kept();

    let run = only_run(format, &format!("{JAMMED}{}", marked(DONE)));
    assert_eq!((run.status, run.stdout.head()), (Status::Succeeded, JAMMED));
    let glued =
        marked(&with_line(r#"Weighing...{"kind":"alarm","job":"j1","message":"overload"}"#));
    assert_eq!(only_run(format, &glued).status, Status::Incomplete);
}

#[test]
fn records_can_be_server_sent_events() {
    let format = dialect::format::<Framed<true>>();
    let events = |lines: usize| {
        DONE.lines().take(lines).map(|line| format!("data: {line}\n\n")).collect::<String>()
    };
    let closed = events(5) + "data: [DONE]\n\n";
    laws::check(
        format,
        &[Recording::new("with bye", events(6)), Recording::new("closed", &*closed)],
    )
    .assert_kept();

    assert_eq!(only_run(format, &closed).reason, "the stream is whole");
    assert_eq!(only_run(format, &(events(6) + "data: [DONE]\n\n")).reason, "the job is done");
}

/// A dialect whose records are whole activities.
#[derive(Debug, Clone, Default)]
struct Relay;

impl Dialect for Relay {
    type Record = Activity;

    const NAME: &str = "relay";

    fn position(_: &Activity) -> Position {
        Position::Anywhere
    }

    fn read(&mut self, activity: &Activity, report: &mut Report) {
        report.activity(activity.kind.clone());
    }
}

#[test]
fn an_activity_that_is_reported_whole_counts_as_its_event_would() {
    let log = r#"{"type":"run_start","id":"r1"}
{"type":"tool_start","id":"c1","name":"weigh"}
{"type":"retry","attempt":1}
{"type":"usage","usage":{"input":7}}
{"type":"text","text":"12 kg."}
{"type":"run_end","outcome":{"status":"failed","reason":"jammed"}}
"#;
    let [relayed, own] = [dialect::format::<Relay>(), Format::Guestwire].map(|format| {
        let told = updates(Follower::new(format), log).into_iter().filter_map(|it| match it {
            Update::Activity(activity) => Some(activity.to_json().replace(format.name(), "")),
            _ => None,
        });
        told.collect::<Vec<_>>()
    });
    assert_eq!((relayed.len(), relayed), (6, own));
}
