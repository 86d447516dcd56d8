//! Streams that try to make the checker grow.

use std::fmt::Write;

use guestwire_conformance::check::Rule;
use guestwire_protocol::Format;

use crate::{check_piece, findings, stream};

#[test]
fn more_open_calls_than_it_remembers_cause_no_false_error() {
    let mut input = String::new();
    for (kind, calls) in [("start", 70_000), ("end", 70_001)] {
        for id in 0..calls {
            writeln!(input, r#"{{"type":"tool_execution_{kind}","toolCallId":"{id}"}}"#).unwrap();
        }
    }
    assert_eq!(
        crate::broken(Format::Pi, input),
        [(Rule::EndWithoutStart, 140_001), (Rule::StopsEarly, 140_001)]
    );
}

#[test]
fn a_record_that_drifts_in_many_places_is_one_finding() {
    let keys: String = (0..10_000).map(|key| format!(",'{key}':1")).collect();
    check_piece(Format::Pi, &[&format!("{{'type':'agent_settled'{keys}}}")], &[Rule::UnknownField]);
}

#[test]
fn messages_stay_short_whatever_they_quote() {
    let long = "é".repeat(10_000);
    for (format, record) in [
        (Format::Pi, "{'type':'@'}"),
        (Format::Pi, "{'type':'agent_settled','@':1}"),
        (Format::Pi, "{'type':'tool_execution_end','toolCallId':'@'}"),
        (Format::Alineo, "{'type':'@','error':1}"),
        (Format::PiSession, "{'type':'session_info','parentId':'@'}"),
        (Format::Agentctl, "{'v':1,'type':'tool.result','ts':'@','data':{'callId':'@'}}"),
        (Format::ComposeEvents, "{'type':'agent_end','runId':'@','agent':{'agentId':'@'}}"),
        (Format::Thyme, "__THYME_STORAGE__{'@':-0}"),
    ] {
        let found = findings(format, stream(format, &[&record.replace('@', &long)]));
        assert!(!found.is_empty(), "{record}");
        assert!(found.iter().all(|it| it.message.chars().count() < 200), "{record}");
    }
}
