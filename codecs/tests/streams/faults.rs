//! Faults that have hurt the users of other decoders.

use guestwire_codecs::Decoder;
use guestwire_codecs::protocol::format::{Alineo, Compose, Pi, Thyme};
use guestwire_codecs::protocol::{alineo, thyme};

use crate::support::{check, describe, encode, feed};

#[test]
fn noise_on_stdout_costs_no_record() {
    let input = "warming cache\n\x1B]0;job 7\x07{\"type\":\"agent_end\",\"messages\":[]}\n";
    check(Pi, input, &["text warming cache", "text \x1B]0;job 7\x07", "recovered agent_end"]);
}

#[test]
fn a_glued_marker_is_text_or_a_flagged_record() {
    let input = "42%__THYME_STORAGE__{\"n\":1}\n";
    check(Thyme, input, &["text 42%__THYME_STORAGE__{\"n\":1}"]);
    let recovering = Decoder::new(Thyme).with_recovery(true);
    check(recovering, input, &["text 42%", "recovered __THYME_STORAGE__"]);
}

#[test]
fn a_long_line_does_not_end_the_session() {
    let log =
        |text: &str| format!("{{\"type\":\"agent-compose.runtime.log\",\"message\":\"{text}\"}}\n");
    let long = log(&"x".repeat(2_000_000));
    let input = long.clone() + &log("short");
    let read = |decoder| feed(decoder, input.as_bytes().chunks(1024));
    let record = "record agent-compose.runtime.log";

    assert!(read(Decoder::new(Compose)).iter().map(describe).eq([record, record]));
    let items = read(Decoder::new(Compose).with_max_bytes(1 << 20));
    assert!(items.iter().map(describe).eq(["too_long", record]));
    assert_eq!((items[0].offset, items[0].length), (0, long.len() as u64));
    assert_eq!(items[0].bytes, long[..256]);
}

#[test]
fn an_unknown_variant_field_or_status_is_written_back_unchanged() {
    let input = concat!(
        "__WORKFLOW_EVENT__{\"type\":\"quota_note\",\"runId\":\"r1\",\"left\":3}\n",
        "__WORKFLOW_EVENT__{\"type\":\"phase\",\"runId\":\"r1\",\"title\":\"test\",\"eta\":3}\n",
        "__WORKFLOW_EVENT__{\"type\":\"workflow_error\",\"runId\":\"r1\",\"status\":\"evicted\"}\n",
    );
    let items =
        check(Compose, input, &["untyped quota_note", "record phase", "record workflow_error"]);
    let written = items.iter().map(|item| encode(Compose, item.record().unwrap()));
    assert_eq!(written.collect::<String>(), input);
}

#[test]
fn a_character_split_across_reads_is_whole() {
    let items = check(Alineo, "data: {\"type\":\"text\",\"text\":\"thé\"}\n\n", &["record text"]);
    assert_eq!(items[0].record(), Some(&alineo::TextEvent::new("thé").into()));
}

#[test]
fn javascript_strings_decode_and_are_safe_to_write() {
    let log = |text: &str| format!("__THYME_LOG__{{\"type\":\"error\",\"message\":\"{text}\"}}\n");
    let input = log(r"cut \ud83d") + &log("a\u{2028}b\u{2029}");
    let items = check(Thyme, input, &["record error", "record error"]);
    let Some(thyme::Record::Log(thyme::Log { message: Some(cut), .. })) = items[0].record() else {
        panic!("{items:?}")
    };
    assert_eq!((cut.as_str(), cut.is_well_formed()), ("cut \u{FFFD}", false));
    assert_eq!(encode(Thyme, items[0].record().unwrap()), log(r"cut \ud83d"));
    assert_eq!(encode(Thyme, items[1].record().unwrap()), log(r"a\u2028b\u2029"));
}

#[test]
fn pings_are_visible_and_are_not_records() {
    let input = "data: {\"type\":\"agent_start\"}\n\n: ping\n\n: ping\n\n";
    check(Alineo, input, &["record agent_start", "comment", "comment"]);
}
