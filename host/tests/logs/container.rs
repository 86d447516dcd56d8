//! The output of `docker logs --timestamps` and `kubectl logs --prefix --timestamps`.

use std::time::{Duration, UNIX_EPOCH};

use guestwire_host::codecs::{Decoder, Item, ItemKind};
use guestwire_host::protocol::Format::{self, Alineo, Compose, Pi, Thyme};
use guestwire_host::protocol::{AnyRecord, Record, WireForm};
use guestwire_host::{Follower, Pipe, Update};

const STAMP: &str = "2026-12-25T10:00:00.000000000Z ";
const START: &str = r#"{"type":"turn_start"}"#;
const RECORD: &str = "record turn_start";
const PART: usize = 16 * 1024;

fn logged(decoder: impl Into<Decoder<Format>>) -> Follower {
    Follower::new(decoder).with_container_log(true)
}

fn items_in_reads(mut follower: Follower, log: &[u8], size: usize) -> Vec<Item<AnyRecord>> {
    let mut updates = Vec::new();
    for chunk in log.chunks(size) {
        follower.feed(Pipe::Stdout, chunk).unwrap();
        updates.extend(follower.updates());
    }
    follower.finish(None).unwrap();
    updates.extend(follower.updates());
    let item = |update| if let Update::Item(_, item) = update { Some(item) } else { None };
    updates.into_iter().filter_map(item).collect()
}

/// Asserts that `log` gives the `expected` items, whole and bytewise, and that they follow each other.
#[track_caller]
fn check(follower: Follower, log: impl AsRef<[u8]>, expected: &[&str]) -> Vec<Item<AnyRecord>> {
    let items = items_in_reads(follower.clone(), log.as_ref(), usize::MAX);
    assert_eq!(items_in_reads(follower, log.as_ref(), 1), items);
    assert!(items.windows(2).all(|pair| pair[0].offset + pair[0].length == pair[1].offset));
    assert_eq!(items.iter().map(describe).collect::<Vec<_>>(), expected);
    items
}

fn describe(item: &Item<AnyRecord>) -> String {
    match &item.kind {
        ItemKind::Record(record) => {
            let tag = record.get("type").and_then(|tag| tag.to_text());
            let kind = if item.recovered { "recovered" } else { "record" };
            format!("{kind} {}", tag.as_deref().or(record.marker()).unwrap())
        }
        ItemKind::Text(text) => format!("text {text}"),
        ItemKind::Control(control) => control.name().into(),
        ItemKind::Fault(fault) => fault.kind().name().into(),
    }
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
    check(Follower::new(Pi), format!("{STAMP}{START}"), &[&format!("text {STAMP}{START}")]);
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
    let items = check(logged(Pi), input, &["blank", "blank"]);
    assert_eq!(items[1].line, 2);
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
    let items = check(logged(Decoder::new(Pi).with_max_bytes(100)), log, &["too_long", RECORD]);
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
fn a_bom_can_stand_ahead_of_any_prefix() {
    check(logged(Pi), format!("\u{FEFF}{STAMP}{START}\n").repeat(2), &[RECORD; 2]);
}

#[test]
fn the_format_is_detected_behind_the_prefixes() {
    let follower = Follower::detecting().with_container_log(true);
    check(follower, format!("{STAMP}{START}\n"), &[RECORD]);
}

#[test]
fn every_recording_reads_the_same_from_a_log() {
    let mut count = 0;
    for recording in guestwire_fixtures::recordings().filter(|it| it.bytes.len() < 99_000) {
        let Some(format) = recording.format.map(|name| name.parse::<Format>().unwrap()) else {
            continue;
        };
        let content = |it: Item<_>| (it.kind, it.line, it.bytes);
        let from_log = items_in_reads(logged(format), &docker_logs(&recording.bytes), 97);
        let plain = Decoder::new(format).decode_all(&recording.bytes).map(content);
        assert!(from_log.into_iter().map(content).eq(plain), "{}", recording.path);
        count += 1;
    }
    assert!(count > 100);
}
