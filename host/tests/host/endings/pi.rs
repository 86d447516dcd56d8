//! How Pi's runs end: retries, compaction and the closing events of its versions.

use guestwire_host::Status::{Cancelled, Failed, Incomplete, Succeeded};
use guestwire_host::Tracker;
use guestwire_host::protocol::Format;

use super::{check, torn};
use crate::wire::{END, END_TO_RETRY, SETTLED, START, assistant};
use crate::{outcomes, track};

#[test]
fn exit_zero_never_overrules_a_provider_error() {
    let (_, last) =
        track(Tracker::new(Format::Pi), [&assistant("error"), END, SETTLED].concat(), Some(0));
    assert_eq!((last.status, last.reason.as_str(), last.line), (Failed, "no credit", Some(1)));
}

#[test]
fn a_null_cost_does_not_hide_an_error() {
    check(
        Format::Pi,
        &[&assistant("error").replace("0.5", "null"), END, SETTLED],
        Some(0),
        &[Failed],
    );
}

#[test]
fn a_retry_that_succeeds_is_one_run_with_the_error_as_history() {
    let input =
        [&assistant("error"), END_TO_RETRY, START, &assistant("stop"), END, SETTLED].concat();
    let (activities, last) = track(Tracker::new(Format::Pi), input, Some(0));
    assert_eq!(outcomes(&activities).len(), 1);
    assert_eq!((last.status, last.errors[0].message.as_str()), (Succeeded, "no credit"));
    assert_eq!(
        (last.usage.input, last.usage.cost, last.usage.cache_read),
        (Some(20), Some(1.0), None)
    );
}

#[test]
fn pi_closes_a_run_as_its_version_allows() {
    let (stop, error) = (&assistant("stop"), &assistant("error"));
    let overflow = "{\"type\":\"compaction_end\",\"reason\":\"overflow\",\"willRetry\":true}\n";
    let gave_up = "{\"type\":\"auto_retry_end\",\"success\":false}\n";
    check(Format::Pi, &[START, stop, END, START, error, END], None, &[Succeeded, Failed]);
    check(Format::Pi, &[START, error, END_TO_RETRY], Some(0), &[Incomplete]);
    check(Format::Pi, &[START, error, END_TO_RETRY, gave_up], Some(0), &[Failed]);
    check(Format::Pi, &[START, error, END, overflow, START, stop, END], None, &[Succeeded]);
    check(Format::Pi, &[START, stop, START, stop, END], None, &[Incomplete, Succeeded]);
    check(Format::Pi, &[START, stop, END, SETTLED, SETTLED, "bye\n"], Some(1), &[Succeeded]);
    check(Format::Pi, &[START, &assistant("aborted"), END], None, &[Cancelled]);
    check(
        Format::Pi,
        &[START, &assistant("toolUse"), END, "{\"type\":\"agent_settled\",\"aborted\":true}\n"],
        None,
        &[Cancelled],
    );
    check(Format::Pi, &[START, &assistant("some_new_reason"), END], None, &[Succeeded]);
    check(Format::Pi, &[SETTLED], Some(0), &[Incomplete]);
}

#[test]
fn a_reply_cut_off_by_length_succeeds_with_a_warning_only_if_it_has_text() {
    let empty = assistant("length");
    check(Format::Pi, &[START, &empty, END], None, &[Failed]);
    let cut =
        empty.replace(r#""stopReason""#, r#""content":[{"type":"text","text":"Ni"}],"stopReason""#);
    let (_, last) = track(Tracker::new(Format::Pi), [START, &cut, END].concat(), None);
    assert_eq!((last.status, last.warnings.len()), (Succeeded, 1));
}

#[test]
fn compaction_after_the_last_run_counts_toward_it() {
    let compaction = r#"{"type":"compaction_end","reason":"manual","result":{"summary":"s","usage":{"input":5}}}"#;
    let (_, last) = track(
        Tracker::new(Format::Pi),
        [START, &assistant("stop"), END, SETTLED, compaction].concat(),
        None,
    );
    assert_eq!(last.usage.input, Some(15));
}

#[test]
fn a_lost_message_is_made_up_for_by_its_repeat() {
    let repeat = assistant("error").replace("message_end", "turn_end");
    let (_, last) = track(
        Tracker::new(Format::Pi),
        [START, &torn(&assistant("error")), &repeat, END].concat(),
        None,
    );
    assert_eq!((last.status, last.usage.input), (Failed, Some(10)));
}

#[test]
fn a_message_that_agent_end_repeats_after_an_empty_turn_counts_once() {
    let message = assistant("toolUse");
    let end = message.replace("message_end", "agent_end").replace("\"message\":", "\"messages\":[");
    let input = [START, &message, "{\"type\":\"turn_start\"}\n", &end.replace("}\n", "]}\n")];
    let (_, last) = track(Tracker::new(Format::Pi), input.concat(), None);
    assert_eq!((last.status, last.usage.input), (Succeeded, Some(10)));
}
