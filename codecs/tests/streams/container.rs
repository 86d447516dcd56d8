//! The output of `docker logs --timestamps` and `kubectl logs --prefix --timestamps`.

use std::time::{Duration, UNIX_EPOCH};

use guestwire_codecs::protocol::format::{Alineo, Compose, Pi, Thyme};
use guestwire_codecs::protocol::{WireForm, WireFormat};
use guestwire_codecs::{Decoder, Item};

use crate::recordings::{STREAMS, Stream};
use crate::support::{assert_tiles, check, feed};

const STAMP: &str = "2026-12-25T10:00:00.000000000Z ";
const START: &str = r#"{"type":"turn_start"}"#;
const RECORD: &str = "record turn_start";
const PART: usize = 16 * 1024;

fn logged<F: WireFormat>(format: F) -> Decoder<F> {
    Decoder::new(format).with_container_log(true)
}

/// The prefix for this many seconds into 1970.
fn at(second: u8) -> String {
    format!("1970-01-01T00:00:{second:02}Z ")
}

fn seconds<R>(items: &[Item<R>]) -> Vec<Option<u64>> {
    items.iter().map(|it| Some(it.logged_at?.duration_since(UNIX_EPOCH).ok()?.as_secs())).collect()
}

/// What Docker prints for a guest's output: a stamp ahead of every 16 KiB of every line.
fn docker_logs(output: &[u8]) -> Vec<u8> {
    let parts = output.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(PART));
    parts.flat_map(|part| [STAMP.as_bytes(), part]).collect::<Vec<_>>().concat()
}

#[test]
fn the_leading_stamp_becomes_the_time_and_counts_in_the_length() {
    let input = format!("1970-01-01T01:00:01.000000002+01:00 {START}\n");
    let items = check(logged(Pi), input, &[RECORD]);
    assert_eq!(items[0].logged_at, Some(UNIX_EPOCH + Duration::new(1, 2)));
    assert_eq!(items[0].bytes, format!("{START}\n"));
    assert!(items[0].to_json().contains(r#""time":"1970-01-01T00:00:01.000Z""#));
}

#[test]
fn without_the_option_a_stamped_line_is_text() {
    check(Pi, format!("{STAMP}{START}"), &[&format!("text {STAMP}{START}")]);
}

#[test]
fn kubectl_puts_the_pod_ahead_of_the_stamp_or_alone() {
    let input = format!("[pod/web-0/app] {}{START}\n[pod/web-0/app] {START}\n", at(1));
    assert_eq!(seconds(&check(logged(Pi), input, &[RECORD, RECORD])), [Some(1), None]);
}

#[test]
fn a_line_without_a_prefix_passes_as_it_is() {
    let input = format!("{}a\n{START}\n[INFO] b\n2026-12-25 c\n", at(1));
    let items = check(logged(Pi), input, &["text a", RECORD, "text [INFO] b", "text 2026-12-25 c"]);
    assert_eq!(seconds(&items), [Some(1), None, None, None]);
}

#[test]
fn only_one_stamp_is_removed() {
    check(logged(Pi), format!("{STAMP}{STAMP}a"), &[&format!("text {STAMP}a")]);
}

#[test]
fn a_stamp_with_nothing_after_it_is_a_blank_line() {
    let input = format!("\u{FEFF}{STAMP}\n{}\r\n{STAMP}", STAMP.trim_end());
    let items = check(logged(Pi), input, &["blank", "blank", "blank"]);
    assert_eq!(items[2].line, 3);
}

#[test]
fn the_stamp_at_16_kib_is_removed_and_stamps_elsewhere_stay() {
    let value = |x: usize| {
        let input = format!("{STAMP}__THYME_STORAGE__{{\"k\":\"{}{STAMP}xx\"}}\n", "x".repeat(x));
        let items = check(logged(Thyme), input, &["record __THYME_STORAGE__"]);
        items[0].record().unwrap().get("k").unwrap().to_text().unwrap()
    };
    assert!(value(16361) == *"x".repeat(16363));
    assert!(value(16360).contains(STAMP) && value(16362).contains(STAMP));
}

#[test]
fn a_line_can_end_at_or_beside_a_part_boundary() {
    for length in [PART - 1, PART, PART + 1, 2 * PART] {
        let text = "x".repeat(length);
        let log = docker_logs(format!("{text}\n{START}\n").as_bytes());
        check(logged(Pi), log, &[&format!("text {text}"), RECORD]);
    }
}

#[test]
fn an_oversized_line_counts_all_its_stamps() {
    let log = docker_logs(format!("{}\n{START}\n", "x".repeat(3 * PART + 1)).as_bytes());
    let items = check(logged(Pi).with_max_bytes(100), log, &["too_long", RECORD]);
    assert_eq!(items[0].length as usize, 3 * PART + 2 + 4 * STAMP.len());
}

#[test]
fn an_event_has_the_time_of_its_first_line() {
    let lines = [": ping", "event: a", &format!("data: {START}"), "", "data: {", "restarted"];
    let log: String = (1..).zip(lines).map(|(second, line)| at(second) + line + "\n").collect();
    let items = check(logged(Alineo), log, &["comment", RECORD, "malformed", "text restarted"]);
    assert_eq!(seconds(&items), [1, 2, 5, 6].map(Some));
    assert_eq!(items[3].length as usize, at(6).len() + "restarted\n".len());
}

#[test]
fn banners_that_look_like_fields_keep_their_own_places() {
    let lines = [&format!("data: {START}"), "Error: one", "Error: two", "it restarted"];
    let log: String = (1..).zip(lines).map(|(second, line)| at(second) + line + "\n").collect();
    let kinds = [RECORD, "text Error: one", "text Error: two", "text it restarted"];
    let items = check(logged(Alineo), log, &kinds);
    assert_eq!(seconds(&items), [1, 2, 3, 4].map(Some));
    for (item, line) in items.iter().zip(lines) {
        assert_eq!(item.length as usize, at(1).len() + line.len() + 1, "{line}");
    }
}

#[test]
fn the_pieces_of_a_glued_line_share_its_time() {
    let log = at(1) + "ab__WORKFLOW_EVENT__{\"type\":\"phase\",\"title\":\"a\"}\n";
    let items = check(logged(Compose), log, &["text ab", "recovered phase"]);
    assert_eq!(seconds(&items), [Some(1); 2]);
    assert_eq!(items[1].offset as usize, at(1).len() + 2);
}

#[test]
fn every_recording_reads_the_same_from_a_log() {
    for Stream { path, format, bytes, items } in STREAMS.iter().filter(|it| it.bytes.len() < 99_000)
    {
        let log = docker_logs(bytes);
        let from_log = feed(logged(*format), log.chunks(97));
        assert_tiles(&from_log, &log);
        let content = |it: &Item<_>| (it.kind.clone(), it.line, it.bytes.clone());
        assert!(from_log.iter().map(content).eq(items.iter().map(content)), "{path}");
    }
}
