//! Server-sent events, by the WHATWG rules.

use guestwire_codecs::Decoder;
use guestwire_codecs::protocol::format::Alineo;

use crate::support::check;

const DATA: &str = r#"data: {"type":"turn_start"}"#;
const RECORD: &str = "record turn_start";

#[test]
fn a_line_ends_at_lf_cr_or_crlf() {
    for end in ["\n", "\r", "\r\n"] {
        let items = check(Alineo, format!("{DATA}{end}{end}").repeat(2), &[RECORD, RECORD]);
        assert_eq!((items[1].line, items[1].offset), (3, items[1].length));
    }
}

#[test]
fn the_space_after_the_colon_is_optional() {
    check(Alineo, "data:{\"type\":\"turn_start\"}\n\ndata:[DONE]\n\n", &[RECORD, "done"]);
}

#[test]
fn data_lines_are_joined_with_lf() {
    check(Alineo, "data: {\"type\":\ndata\ndata: \"turn_start\"}\n\n", &[RECORD]);
    check(Alineo, "data: {\"type\":\"turn_\ndata: start\"}\n\n", &["malformed"]);
    check(Alineo, format!("{DATA}\n{DATA}\n\n"), &["malformed"]);
}

#[test]
fn other_fields_and_comments_inside_an_event_belong_to_it() {
    check(Alineo, format!("event: a\nid: 1\n: b\n{DATA}\nretry: 5\n\n"), &[RECORD]);
}

#[test]
fn a_ping_an_event_without_data_and_a_spare_blank_line_are_control_lines() {
    check(Alineo, ": ping\n\nid: 1\n\n\n", &["comment", "comment", "blank"]);
    check(Alineo, format!(": ping\n{DATA}\n\n"), &["comment", RECORD]);
}

#[test]
fn a_line_that_is_no_field_is_text_and_ends_an_open_event() {
    check(Alineo, "database\n data: 1\n", &["text database", "text  data: 1"]);
    check(
        Alineo,
        format!("data: {{\nrestarted\n{DATA}\n\n"),
        &["malformed", "text restarted", RECORD],
    );
}

#[test]
fn an_unknown_field_inside_an_event_is_ignored_wherever_it_stands() {
    for end in ["\n", "\r", "\r\n"] {
        let event = "id: 1\nx-a: 1\ndata: {\"type\":\nx-b\ndata: \"turn_start\"}\nx-c:\n\n";
        check(Alineo, event.replace('\n', end).repeat(2), &[RECORD, RECORD]);
    }
}

#[test]
fn a_last_event_with_an_unknown_field_needs_no_blank_line() {
    check(Alineo, "\u{FEFF}data: {\"type\":\nx: 1\ndata: \"turn_start\"}", &[RECORD]);
}

#[test]
fn a_banner_that_looks_like_a_field_does_not_cost_the_next_event() {
    let next = "data: {\"type\":\nx: 1\ndata: \"turn_start\"}\n\n";
    let input = format!("\u{FEFF}data: {{\"a\nError: restarted\n{next}");
    check(Alineo, input, &["malformed", "text Error: restarted", RECORD]);
}

#[test]
fn a_banner_in_place_of_a_blank_line_costs_neither_event() {
    check(Alineo, format!("{DATA}\ninfo: up\n{DATA}\n\n"), &[RECORD, "text info: up", RECORD]);
}

#[test]
fn last_words_that_look_like_a_field_stay_text() {
    check(Alineo, format!("{DATA}\nError: no memory\n"), &[RECORD, "text Error: no memory"]);
}

#[test]
fn a_long_log_after_a_torn_event_is_not_held_back() {
    let mut buffer = format!("data: {{\n{}", "info: up\n".repeat(17)).as_str().into();
    assert!(Decoder::new(Alineo).decode(&mut buffer).is_some());
}

#[test]
fn a_banner_past_the_limit_does_not_cost_the_next_event() {
    let decoder = Decoder::new(Alineo).with_max_bytes(DATA.len());
    let long = "x".repeat(400);
    let input = format!("data: {{\ninfo: {long}\n{DATA}\n\ndata: {long}\ninfo: up\n{DATA}\n\n");
    check(decoder, input, &["malformed", "too_long", RECORD, "too_long", "text info: up", RECORD]);
}

#[test]
fn any_json_is_a_record_and_anything_else_is_malformed() {
    check(Alineo, "data: 5\n\ndata: oops\n\ndata:\n\n", &["untyped -", "malformed", "malformed"]);
}

#[test]
fn a_whole_last_event_needs_no_blank_line() {
    check(Alineo, DATA, &[RECORD]);
    check(Alineo, format!("{DATA}\n"), &[RECORD]);
    check(Alineo, "data: [DONE]", &["done"]);
}

#[test]
fn an_event_that_the_input_ends_inside_is_truncated() {
    for input in ["data: {\"type\"", "data: {\n", "data: [DON", "data:", "event: message\n"] {
        check(Alineo, input, &["truncated"]);
    }
}

#[test]
fn a_bom_is_passed_over_ahead_of_any_event() {
    check(Alineo, format!("\u{FEFF}{DATA}\n\n").repeat(2), &[RECORD, RECORD]);
}

#[test]
fn a_bom_starts_another_file_and_so_ends_an_open_event() {
    check(Alineo, format!("{DATA}\n\u{FEFF}{DATA}\n\n"), &[RECORD, RECORD]);
}

#[test]
fn the_limit_is_on_the_whole_event() {
    let decoder = Decoder::new(Alineo).with_max_bytes(DATA.len());
    let input = format!("{}\n{DATA}\r\n\r\n", "data: 1\n".repeat(60));
    let items = check(decoder, input, &["too_long", RECORD]);
    assert_eq!(items[1].line, 62);
}

#[test]
fn nothing_is_recovered_in_mid_line() {
    let decoder = Decoder::new(Alineo).with_recovery(true);
    check(decoder, format!("a{DATA}\n"), &[&format!("text a{DATA}")]);
}

/// The `id` and `event` of the first item, with `-` for none.
fn fields(input: &str) -> String {
    let item = Decoder::new(Alineo).decode_all(input.as_bytes()).next().unwrap();
    [item.sse_id(), item.sse_event()].map(|field| field.unwrap_or("-".into())).join("|")
}

#[test]
fn the_last_id_and_event_count_whatever_ends_the_lines() {
    for end in ["\n", "\r", "\r\n"] {
        let event = ["\u{FEFF}id: 1", "event: a", DATA, "id:2", "event:  b", "", ""].join(end);
        assert_eq!(fields(&event), "2| b");
    }
}

#[test]
fn an_id_with_a_nul_is_ignored() {
    assert_eq!(fields(&format!("id: 1\nid: 2\0\n{DATA}\n\n")), "1|-");
}

#[test]
fn an_empty_id_clears_and_an_empty_event_is_none() {
    assert_eq!(fields("id\nevent:\n\n"), "|-");
}

#[test]
fn an_event_that_is_cut_off_sets_no_id() {
    assert_eq!(fields(&format!("id: 1\r\nevent: a\r\n{DATA}\r\n")), "-|a");
}
