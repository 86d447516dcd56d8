//! The verdict of the agentctl host on each line.

use guestwire_codecs::Decoder;
use guestwire_conformance::check::Rule::{HostLineLimit, HostRejectsLine, StopsEarly, TooLong};
use guestwire_fixtures::recording;
use guestwire_protocol::{Format::Agentctl, Json};

use crate::{broken, findings_with};

fn is_rejected(line: impl AsRef<[u8]>) -> bool {
    broken(Agentctl, [line.as_ref(), b"\n"].concat()).contains(&(HostRejectsLine, 1))
}

#[test]
fn every_verdict_of_the_real_host_is_ours() {
    let verdicts = String::from_utf8(recording("agentctl/verdicts.jsonl").unwrap().bytes).unwrap();
    assert_eq!(verdicts.lines().count(), 51);
    for verdict in verdicts.lines().map(|line| Json::from_json(line).unwrap()) {
        let line = verdict.get("line").unwrap().to_text().unwrap();
        let accepted: bool = verdict.get("accepted").unwrap().parse().unwrap();
        assert_eq!(is_rejected(line.as_str()), !accepted, "{verdict}");
    }
}

#[test]
fn times_are_read_as_go_reads_them() {
    let rejects = |ts: &str| is_rejected(format!(r#"{{"v":1,"ts":"{ts}"}}"#));
    for ts in ["0000-02-29T00:00:00Z", "2024-02-29T23:59:59-24:60", "2000-02-29T0:00:00,1+00:00"] {
        assert!(!rejects(ts), "{ts}");
    }
    for ts in [
        "1900-02-29T00:00:00Z",
        "2026-04-31T00:00:00Z",
        "2026-13-01T00:00:00Z",
        "2026-01-00T00:00:00Z",
        "2026-1-01T00:00:00Z",
        "2026-01-01 00:00:00Z",
        "2026-01-01T24:00:00Z",
        "2026-01-01T00:60:00Z",
        "2026-01-01T00:0:00Z",
        "2026-01-01T00:00:00.Z",
        "2026-01-01T00:00:00Z ",
        "2026-01-01T00:00:00+25:00",
        "2026-01-01T00:00:00+00:61",
        "2026-01-01T00:00:00+0100",
        "+026-01-01T00:00:00Z",
    ] {
        assert!(rejects(ts), "{ts}");
    }
}

#[test]
fn a_wrong_type_in_any_repeat_of_a_key_rejects_the_line() {
    assert!(is_rejected(r#"{"v":1e0,"v":1}"#));
    assert!(is_rejected(r#"{"v":1,"Tſ":"x","ts":"2026-01-01T00:00:00Z"}"#));
    assert!(is_rejected(r#"{"v":1,"APIVERSION":1}"#));
    assert!(!is_rejected(r#"{ "v" : 1 , "sessıonId" : 7 }"#));
}

#[test]
fn invalid_utf8_is_accepted_only_in_strings() {
    assert!(!is_rejected(b"{\"v\":1,\"data\":\"\xFF\"}"));
    assert!(is_rejected(b"{\"v\":1}\xFF"));
}

#[test]
fn ten_thousand_levels_are_accepted_with_the_envelope() {
    let line =
        |depth| format!(r#"{{"v":1,"data":{}"[\""{}}}"#, "[".repeat(depth), "]".repeat(depth));
    assert!(!is_rejected(line(9_999)));
    assert!(is_rejected(line(10_000)));
}

#[test]
fn a_recovered_event_does_not_save_its_line() {
    assert!(is_rejected("\x1B[0m{\"v\":1,\"type\":\"audit.event\",\"data\":{}}"));
}

#[test]
fn a_last_line_without_lf_is_judged_too() {
    assert!(broken(Agentctl, "{\"v\":2}").contains(&(HostRejectsLine, 1)));
}

#[test]
fn the_limit_counts_a_cr_but_not_the_lf() {
    let line = |length: usize, ending: &str| {
        let start = r#"{"v":1,"type":"audit.event","data":""#;
        format!("{start}{}\"}}{ending}", "x".repeat(length - start.len() - 2))
    };
    for (length, ending) in [(1_048_575, "\n"), (1_048_574, "\r\n"), (1_048_575, "")] {
        assert_eq!(broken(Agentctl, line(length, ending)), [(StopsEarly, 1)]);
        assert_eq!(
            broken(Agentctl, line(length + 1, ending)),
            [(HostLineLimit, 1), (StopsEarly, 1)]
        );
    }
    let skipped =
        findings_with(Decoder::new(Agentctl).with_max_bytes(99), line(1 << 20, "\n").as_bytes());
    assert_eq!(
        skipped.iter().map(|it| it.rule).collect::<Vec<_>>(),
        [TooLong, HostLineLimit, StopsEarly]
    );
}
