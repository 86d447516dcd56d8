//! Law 3: a log cut before its final ending never succeeds.

use std::collections::HashSet;

use guestwire_codecs::{Control, ItemKind};
use guestwire_host::{Activity, ActivityKind};
use guestwire_protocol::{Format, Record};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Log, json_of};
use crate::{for_each_format, one_of};

/// How many final endings a log holds, going by the formats' pages and not by the engine.
///
/// `None` where the end of the input is what makes an ending final.
fn final_endings(log: &Log) -> Option<usize> {
    let (mut endings, mut pi_settles) = (0, false);
    for item in log.items() {
        let ItemKind::Record(record) = &item.kind else {
            endings += usize::from(matches!(item.kind, ItemKind::Control(Control::Done)));
            continue;
        };
        let json = json_of(&item).unwrap_or_default();
        let (tag, marker) = (json["type"].as_str().unwrap_or_default(), record.marker());
        let is_final = match log.format {
            Format::Pi => {
                pi_settles &= tag != "session";
                pi_settles |= tag == "agent_settled"
                    || json["message"]["stopReason"] == "pending"
                    || json["message"]["role"] == "system"
                    || json["data"]["disposition"].is_string();
                tag == "agent_settled"
                    || json["data"]["disposition"] == "handled"
                    || (tag == "agent_end" && !pi_settles && json["willRetry"] != true)
            }
            Format::Alineo => false,
            Format::Agentctl | Format::AgentctlSse => tag == "session.ended",
            Format::Compose | Format::ComposeEvents => {
                tag == "workflow_complete" || marker.is_some_and(|text| text.ends_with("_RESULT__"))
            }
            Format::ComposeFrames => matches!(tag, "result" | "agent_turn_completed"),
            Format::Thyme => marker == Some("__THYME_RESULT__"),
            Format::AgentskitFlow => tag == "flow:done",
            Format::Claude | Format::Gemini => tag == "result",
            Format::Codex => tag == "turn.completed",
            Format::AgentskitSteps | Format::AgentskitEvents | Format::AgentskitSse => return None,
            Format::PiSession
            | Format::GeminiSession
            | Format::ClaudeSession
            | Format::CodexSession
            | Format::Opencode => {
                return None;
            }
            other => panic!("say here how a run of {other} ends"),
        };
        endings += usize::from(is_final);
    }
    Some(endings)
}

fn successes(log: &Log, exit: Option<i32>) -> usize {
    log.follow(exit).runs.iter().filter(|run| run.is_success()).count()
}

/// Anywhere, or just after a record. Endings are few and come last, so half the cuts are there.
fn cut_log(logs: Vec<Log>) -> Option<impl Strategy<Value = (Log, Log)>> {
    let cut = |(log, kind, place): (Log, u8, Index)| {
        let mut ends: Vec<_> =
            log.items().map(|item| (item.offset + item.length) as usize).collect();
        let cut = match kind {
            0 => log.cut(place.index(log.bytes.len())),
            1 => log.cut_after_record(place),
            _ => log.cut(*place.get(&ends.split_off(ends.len().saturating_sub(4)))),
        };
        (log, cut)
    };
    Some((one_of(logs)?, 0..4_u8, any::<Index>()).prop_map(cut))
}

#[test]
fn each_success_of_a_cut_log_has_its_final_ending() {
    let strategy = |logs: Vec<Log>| final_endings(&logs[0]).and(cut_log(logs));
    for_each_format(64, strategy, |(_, cut)| {
        // Exit code 0 is the only ending that a compose script has.
        let exit = (cut.format != Format::Compose).then_some(0);
        prop_assert!(successes(&cut, exit) <= final_endings(&cut).unwrap_or(0));
        Ok(())
    });
}

/// The calls of the last run that have no result. A sub-agent's can outlast the run.
fn open_calls(activities: &[Activity]) -> usize {
    let last_run = activities.iter().filter_map(|activity| activity.run).max();
    let mut open = HashSet::new();
    for activity in activities.iter().filter(|activity| activity.run == last_run) {
        match &activity.kind {
            ActivityKind::ToolStart { id, parent: None, .. } => _ = open.insert(id),
            ActivityKind::ToolEnd { id, .. } => _ = open.remove(id),
            _ => {}
        }
    }
    open.len()
}

/// This also holds where only the end of the input is final.
#[test]
fn a_log_cut_in_a_tool_call_does_not_succeed() {
    for_each_format(32, cut_log, |(whole, cut)| {
        let cut = cut.follow(None);
        if open_calls(&cut.activities) > 0 && cut.runs.last().unwrap().is_success() {
            prop_assert!(open_calls(&whole.follow(None).activities) > 0);
        }
        Ok(())
    });
}
