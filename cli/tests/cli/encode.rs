use guestwire_protocol::Json;

use crate::support::run;

/// The items without their faults, which cannot be written, and without their places.
fn contents(items: &str) -> Vec<Json> {
    let is_place = |key: &str| matches!(key, "line" | "offset" | "length" | "recovered");
    let items = items.lines().filter(|line| !line.starts_with(r#"{"kind":"fault""#));
    let content = |item: Json| Json::object(item.members().filter(|(key, _)| !is_place(key)));
    items.map(|line| content(Json::from_json(line).unwrap())).collect()
}

#[test]
fn decode_encode_decode_gives_the_same_values_on_every_recording() {
    for recording in guestwire_fixtures::recordings() {
        let (Some(format), path) = (recording.format, recording.path) else { continue };
        let items = run(&["decode", "--format", format], recording.bytes).quiet_success();
        let wire = run(&["encode", "--format", format], &items);
        let again = run(&["decode", "--format", format], &wire.stdout).quiet_success();
        let before = contents(&items);
        let faults = items.lines().count() - before.len();
        assert_eq!(wire.code, Some(i32::from(faults > 0)), "{path}");
        assert_eq!(wire.stderr.lines().count(), faults, "{path}");
        assert!(again.lines().count() == before.len() && contents(&again) == before, "{path}");
    }
}

#[test]
fn an_item_needs_only_its_kind_and_content() {
    let items = concat!(
        "{\"kind\":\"text\",\"text\":\"a\"}\r\n\n",
        "{\"value\":{\"text\":\"\\ud83e\", \"type\":\"text\"},\"kind\":\"record\",\"marker\":null}\n",
        "{\"kind\":\"control\",\"control\":\"done\"}",
    );
    assert_eq!(
        run(&["encode", "--format", "alineo"], items).quiet_success(),
        "a\ndata: {\"type\":\"text\",\"text\":\"\\ud83e\"}\n\ndata: [DONE]\n\n"
    );
}

#[cfg(unix)]
#[test]
fn the_outcome_that_run_prints_is_passed_over() {
    let wire = "{\"type\":\"turn_start\"}\n";
    let printed = run(&["run", "--format", "pi", "--json", "--", "printf", wire], "").stdout;
    assert!(printed.contains(r#""status":"incomplete""#), "{printed}");
    assert_eq!(run(&["encode", "--format", "pi"], printed).quiet_success(), wire);
}

#[test]
fn a_serialized_item_is_written_from_its_exact_json() {
    let item = r#"{"kind":"record","value":"\ufffd","value_json":"\"\\ud83e\""}"#;
    assert_eq!(
        run(&["encode", "--format", "alineo"], item).quiet_success(),
        "data: \"\\ud83e\"\n\n"
    );
}

#[test]
fn what_cannot_be_written_is_skipped_with_a_note_and_exit_1() {
    for (item, note) in [
        (r#"{"kind":"fault","fault":"truncated"}"#, "a fault"),
        (r#"{"kind":"text","text":"__THYME_RESULT__{}"}"#, "would be read as a record"),
        (r#"{"kind":"record","value":{}}"#, "marker"),
        (r#"{"kind":"record","marker":"__THYME_A__\n","value":{}}"#, "marker"),
        (r#"{"kind":"record","marker":"__THYME_LOG__"}"#, "`value`"),
        (r#"{"kind":"control","control":"done"}"#, "server-sent events"),
        (r#"{"text":"a"}"#, "`kind`"),
        ("hello", "not an item"),
        (&"x".repeat(101), "--max-bytes"),
    ] {
        let items = format!("{item}\n{{\"kind\":\"text\",\"text\":\"next\"}}\n");
        let run = run(&["encode", "--format", "thyme", "--max-bytes", "100"], items);
        run.assert_exit(1, &["<stdin>:1:", note]);
        assert_eq!(run.stdout, "next\n");
    }
}
