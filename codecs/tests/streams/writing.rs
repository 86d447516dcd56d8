//! `Encoder`, `Writer` and `append`.

use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use guestwire_codecs::protocol::format::{
    AgentctlSse, AgentskitSteps, Alineo, Compose, Pi, PiSession, Thyme,
};
use guestwire_codecs::protocol::{Format, Json, WireFormat, agentskit, alineo, compose, pi, thyme};
use guestwire_codecs::{Control, Decoder, EncodeError, Encoder, Writer, append};
use serde_json::json;

use crate::support::{check, encode, recorded};

/// Notes each call that it gets.
#[derive(Default)]
struct Calls(Vec<String>);

impl io::Write for Calls {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(String::from_utf8_lossy(bytes).into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.push("flush".into());
        Ok(())
    }
}

/// Takes one byte a call, as a full pipe may, and lets other threads run in between.
struct Trickle(Vec<u8>);

impl io::Write for Trickle {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes[0] == b'{' {
            thread::yield_now();
        }
        self.0.write(&bytes[..1])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn no_content_can_end_the_line_or_start_another_record() {
    let payload = Json::from_json("[\r\n\"\u{2028}\"\n]").unwrap();
    let log = compose::RuntimeLog::new("\"}\r\n__AGENT_RESULT__{}\u{2029}").with_payload(payload);
    assert_eq!(
        encode(Compose, &log.into()),
        r#"{"type":"agent-compose.runtime.log","message":"\"}\r\n__AGENT_RESULT__{}\u2029","payload":["\u2028"]}"#
            .to_owned()
            + "\n"
    );
}

#[test]
fn an_event_name_that_would_break_its_line_is_left_out() {
    let event = |json| encode(AgentctlSse, &AgentctlSse.decode(None, json).unwrap());
    assert_eq!(event(r#"{"type":"a"}"#), "event: a\ndata: {\"type\":\"a\"}\n\n");
    assert_eq!(event(r#"{"type":"a\n"}"#), "data: {\"type\":\"a\\n\"}\n\n");
}

#[test]
fn what_would_be_read_as_something_else_is_refused_and_nothing_is_written() {
    let mut wire = Vec::new();
    let record = |format: Format, json| format.decode(None, json).unwrap();
    let (pi, compose) = (Encoder::new(Format::Pi), Encoder::new(Format::Compose));
    assert_eq!(pi.encode(&record(Format::Pi, "5"), &mut wire), Err(EncodeError::NotARecord));
    assert_eq!(compose.encode(&record(Format::Pi, "{}"), &mut wire), Err(EncodeError::OtherFormat));
    assert_eq!(pi.encode_control(Control::Done, &mut wire), Err(EncodeError::NoSuchControl));
    for (format, text) in [
        (Format::Pi, "{"),
        (Format::Pi, "a\n{}"),
        (Format::Thyme, "__THYME_RESULT__{}"),
        (Format::Compose, r#"a__WORKFLOW_EVENT__{"type":"phase","title":""}"#),
        (Format::Alineo, "a\rdata: [DONE]"),
        (Format::Alineo, ": ping"),
    ] {
        assert_eq!(Encoder::new(format).encode_text(text, &mut wire), Err(EncodeError::NotText));
    }
    assert_eq!(wire, b"");
}

#[test]
fn text_keeps_a_final_cr() {
    let mut wire = Vec::new();
    Encoder::new(Pi).encode_text("42%\r", &mut wire).unwrap();
    check(Pi, wire, &["text 42%\r"]);
}

#[test]
fn each_call_is_one_write_and_a_flush() {
    let writer = Writer::new(Alineo, Calls::default());
    writer.write(alineo::TurnStart::new().into()).unwrap();
    writer.write_text("a").unwrap();
    writer.write_control(Control::Comment).unwrap();
    writer.write_control(Control::Done).unwrap();
    let frames = ["data: {\"type\":\"turn_start\"}\n\n", "a\n", ": ping\n\n", "data: [DONE]\n\n"];
    assert_eq!(writer.into_inner().0, frames.map(|frame| [frame, "flush"]).concat());
}

#[test]
fn a_fresh_line_is_part_of_the_same_write() {
    let writer = Writer::new(Thyme, Calls::default()).with_fresh_line(true);
    writer.write(thyme::Callbacks::default().into()).unwrap();
    assert_eq!(writer.into_inner().0, ["\n__THYME_CALLBACKS__[]\n", "flush"]);
}

#[test]
fn records_from_several_threads_never_mix() {
    let writer = Writer::new(Thyme, Trickle(Vec::new()));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..25).for_each(|_| writer.log(thyme::LogLevel::Info, "a").unwrap()));
        }
    });
    check(Thyme, writer.into_inner().0, &["record info"; 100]);
}

#[test]
fn an_unset_time_is_filled_in_and_a_set_one_is_kept() {
    let writer = Writer::new(Compose, Vec::new());
    let before = SystemTime::now() - Duration::from_millis(1);
    writer.log("a", json!({"n": 1})).unwrap();
    writer.write(compose::RuntimeLog::new("b").with_created_at("then").into()).unwrap();
    let logs = Decoder::new(Compose).decode_all(&writer.into_inner());
    let times: Vec<_> = logs
        .filter_map(|item| match item.into_record()? {
            compose::Record::Log(log) => log.created_at,
            _ => None,
        })
        .collect();
    assert!((before..=SystemTime::now()).contains(&times[0].instant().unwrap()));
    assert_eq!(times[1].as_str(), "then");
}

/// The file that held `before`, after `record` was appended.
fn appended<F: WireFormat>(format: F, before: Option<&[u8]>, record: F::Record) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    before.into_iter().for_each(|bytes| fs::write(&path, bytes).unwrap());
    append(format, &path, record).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn appending_closes_a_torn_last_line_first() {
    let torn = recorded("agentskit/durable-torn.steps.jsonl");
    let step = agentskit::SucceededStep::new("r1", "bake", "bake");
    let log = appended(AgentskitSteps, Some(&torn), step.into());
    assert!(log.starts_with(&torn));
    check(AgentskitSteps, log, &["record -", "record -", "malformed", "record -"]);
}

#[test]
fn appending_adds_no_blank_line_to_a_new_or_whole_file() {
    let after = |before| appended(PiSession, before, pi::SessionInfoEntry::new("a").into());
    check(PiSession, after(None), &["record session_info"]);
    check(PiSession, after(Some(b"")), &["record session_info"]);
    check(PiSession, after(Some(b"{}\n")), &["untyped -", "record session_info"]);
    check(PiSession, after(Some(b"{}")), &["untyped -", "record session_info"]);
}

#[test]
fn appending_closes_an_open_event_first() {
    let after =
        |before: &str| appended(Alineo, Some(before.as_bytes()), alineo::TurnStart::new().into());
    check(Alineo, after("data: {"), &["malformed", "record turn_start"]);
    check(Alineo, after("data: {}\n"), &["untyped -", "blank", "record turn_start"]);
    check(Alineo, after("data: {}\n\n"), &["untyped -", "record turn_start"]);
}
