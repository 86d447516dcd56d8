//! For every rule, a stream that breaks it and a near twin that breaks nothing.

use guestwire_codecs::Decoder;
use guestwire_conformance::check::Rule::{self, *};
use guestwire_protocol::Format::{self, *};

use crate::acp::{CANCEL, END, GREETING, PROMPT, TEXT};
use crate::{broken, check, check_piece, findings, findings_with, stream};

const NAME: &str = "{'type':'session_info_changed','name':'a'}\n";
const LEVEL: &str = "{'type':'thinking_level_changed','level':'low'}\n";
const STEP: &str = "{'runId':'r','stepId':'s','status':'success'}\n";
const FRAMES: &str = "{'v':1,'seq':0,'type':'started'}\n{'v':1,'seq':1,'type':'error'}\n";
const RUN: &str = "{'type':'agent_start'}\n{'type':'agent_end'}\n";
const CALL: &str = "{'type':'agent_start'}\n{'type':'tool_execution_start','toolCallId':'c'}\n\
    {'type':'tool_execution_end','toolCallId':'c'}\n{'type':'agent_end'}\n";
const AUDIT: &str = "{'v':1,'type':'audit.event','data':'x'}\n";
const SKIP: &str = "__THYME_RESULT__{'canExec':false}\n";
const AGENT: &str = "__AGENT_RESULT__{'stopReason':'completed'}\n";
const FAILURE: &str =
    "__WORKFLOW_EVENT__{'type':'workflow_error','runId':'r','status':'failed','message':'m'}\n";
const RESULT: &str = "__WORKFLOW_RESULT__{'runId':'r','status':'failed','error':{'message':'m'},\
    'phases':[],'logs':[],'agents':[],'durationMs':1}\n";
const SSE: &str = "data: {'type':'extension_error','error':''}\n\ndata: [DONE]\n\n";
const SESSION: &str = "{'type':'session','id':'s'}\n{'type':'session_info','id':'a'}\n\
    {'type':'session_info','id':'b','parentId':'a'}\n";

/// The format, the good stream, the bad one, and the line of the finding.
fn case(rule: Rule) -> (Format, String, String, u64) {
    let edit = |format, good: &str, from, to: &str, line| {
        (format, good.into(), good.replacen(from, to, 1), line)
    };
    let append =
        |format, good: &str, more, line| (format, good.into(), [good, more].concat(), line);
    let opening = "{'type':'session','id':'s'}\n";
    let turn = [GREETING, PROMPT, TEXT, END, ""].join("\n");
    let cancelled =
        [GREETING, PROMPT, CANCEL, &END.replace("end_turn", "cancelled"), ""].join("\n");
    match rule {
        Malformed => edit(Pi, NAME, "}", "", 1),
        Truncated => edit(Pi, NAME, "}\n", "", 1),
        TooLong => edit(Pi, NAME, "'a'", &format!("'{}'", "a".repeat(2 << 20)), 1),
        WrongShape => edit(Pi, LEVEL, "'low'", "3", 1),
        BadEnvelope => edit(ComposeFrames, FRAMES, "'v':1", "'v':2", 1),
        EndWithoutStart => edit(Pi, RUN, "{'type':'agent_start'}\n", "", 1),
        OutOfOrder => edit(PiSession, SESSION, opening, "", 1),
        SeqGap => edit(ComposeFrames, FRAMES, "'seq':1", "'seq':2", 2),
        DuplicateResult => append(Compose, RESULT, RESULT, 2),
        ResultMismatch => edit(Compose, &[FAILURE, RESULT].concat(), "failed", "aborted", 2),
        InvalidResult => edit(Thyme, SKIP, "false", "true,'calls':[{'to':'0x1','data':'0x'}]", 1),
        InvalidStorage => edit(Thyme, "__THYME_STORAGE__{'a':{'b':1}}\n", "b", "constructor", 1),
        HostRejectsLine => append(Agentctl, AUDIT, "\n", 2),
        HostLineLimit => edit(Agentctl, AUDIT, "x", &"x".repeat(1 << 20), 1),
        GluedRecord => edit(Compose, &["42%\n", FAILURE].concat(), "\n", "", 1),
        StrayText => append(Pi, NAME, "warming cache\n", 2),
        ByteOrderMark => edit(AgentskitSteps, STEP, "{", "\u{FEFF}{", 1),
        NoFinalNewline => edit(AgentskitSteps, STEP, "\n", "", 1),
        LineSeparator => edit(Pi, &NAME.replace("'a'", r"'\u2028'"), r"\u2028", "\u{2028}", 1),
        UnknownType => edit(Pi, LEVEL, "thinking", "sinking", 1),
        UnknownField => edit(Pi, NAME, "name", "nick", 1),
        UnknownValue => edit(Pi, LEVEL, "low", "lowest", 1),
        IllTyped => edit(Pi, NAME, "'a'", "7", 1),
        StopsEarly => edit(Pi, RUN, "{'type':'agent_end'}\n", NAME, 2),
        StartNotSeen => edit(Alineo, SSE, "extension_error','error':'", "turn_end", 1),
        RepeatedRecord => append(Thyme, SKIP, SKIP, 2),
        SdkRefusesRecord => edit(Compose, FAILURE, ",'message':'m'", "", 1),
        ResultHidden => append(Compose, AGENT, "{'level':30}\n", 2),
        InputSeq => edit(ComposeInput, "{'v':1,'seq':0,'type':'eof'}\n", "0", "5", 1),
        ClientThrows => edit(Alineo, SSE, "''", "'boom'", 1),
        ClientFraming => edit(Alineo, SSE, "data: ", "data:", 1),
        UnknownParent => edit(PiSession, SESSION, "'parentId':'a'", "'parentId':'z'", 3),
        NoRecords => (PiCommands, "{'type':'abort'}\n".into(), "\n".into(), 1),
        CallLeftOpen => edit(Pi, CALL, "{'type':'tool_execution_end','toolCallId':'c'}\n", "", 3),
        NoResponse => append(Acp, &turn, "{'id':3,'method':'session/list'}\n", 5),
        UpdateAfterTurn => append(Acp, &turn, TEXT, 5),
        CancelIgnored => edit(Acp, &cancelled, "'cancelled'", "'end_turn'", 4),
        _ => panic!("`{rule}` needs a case"),
    }
}

#[test]
fn every_rule_has_a_passing_and_a_failing_case() {
    for &rule in Rule::ALL {
        let (format, good, bad, line) = case(rule);
        let run = |input: &str| {
            let decoder = Decoder::new(format).with_max_bytes(2 << 20);
            let found = findings_with(decoder, input.replace('\'', "\"").as_bytes());
            // Most of these streams are pieces of a run.
            let found = found.iter().filter(|found| rule == StopsEarly || found.rule != StopsEarly);
            found.map(|found| (found.rule, found.line)).collect::<Vec<_>>()
        };
        assert_eq!(run(&good), [], "the good twin of `{rule}`");
        assert_eq!(run(&bad), [(rule, line)]);
    }
}

#[test]
fn the_manual_lists_every_rule_with_its_reason() {
    let manual = include_str!("../../../docs/conformance.md");
    for rule in Rule::ALL {
        let row = format!("| `{rule}` | {} | {} |", rule.severity(), rule.reason());
        assert!(manual.contains(&row), "docs/conformance.md lacks\n{row}");
    }
}

#[test]
fn an_unknown_workflow_event_warns_of_the_sdk() {
    let event = "__WORKFLOW_EVENT__{'type':'quota_note','runId':'r'}";
    check(Compose, &[event, RESULT], &[UnknownType, SdkRefusesRecord]);
}

#[test]
fn the_sdk_needs_every_list_of_a_result() {
    check(Compose, &[&RESULT.replace("'logs':[],", "")], &[SdkRefusesRecord]);
}

#[test]
fn a_marker_that_thyme_leaves_as_text_is_named() {
    for line in ["42%__THYME_STORAGE__{'n':1}", "\x1B[1m__THYME_STORAGE__{}\x1B[0m"] {
        let found = findings(Thyme, stream(Thyme, &[line]));
        assert_eq!(found.len(), 1);
        assert!(found[0].rule == GluedRecord && found[0].message.contains("__THYME_STORAGE__"));
    }
    check(Thyme, &["we print __THYME_STORAGE__ last"], &[]);
}

#[test]
fn a_glued_start_still_pairs_with_its_end() {
    check(Pi, &["42%{'type':'agent_start'}", "{'type':'agent_end'}"], &[StrayText, GluedRecord]);
}

#[test]
fn what_a_tool_put_in_its_result_is_at_most_a_warning() {
    let result =
        "{'type':'tool_execution_end','toolCallId':'c','result':{'content':[{'type':'text'}]}}";
    check_piece(Pi, &["{'type':'tool_execution_start','toolCallId':'c'}", result], &[IllTyped]);
}

#[test]
fn blank_lines_warn_only_where_the_consumer_trips_on_them() {
    assert_eq!(broken(AgentskitSteps, "\n\r\n"), [(StrayText, 2), (NoRecords, 2)]);
    assert_eq!(broken(ComposeFrames, "\n"), [(StrayText, 1), (NoRecords, 1)]);
    assert_eq!(broken(Pi, "\n\r\n"), [(NoRecords, 2)]);
}

#[test]
fn alineos_client_needs_one_data_line_ended_by_lf() {
    let spread = "data: {\"type\":\ndata: \"text\",\"text\":\"a\"}\n\ndata: [DONE]\n\n";
    for input in [spread, "data: [DONE]", "data: [DONE]\r\r"] {
        assert_eq!(broken(Alineo, input), [(ClientFraming, 1)], "{input:?}");
    }
    assert_eq!(broken(Alineo, "\u{FEFF}data: [DONE]\r\n\r\n"), []);
}

#[test]
fn a_result_can_hide_from_its_consumers_in_more_ways() {
    check_piece(Compose, &["__COMMAND_RESULT__{'stdout':'__COMMAND_RESULT__'}"], &[ResultHidden]);
    check(Compose, &[&"x".repeat(1 << 20), AGENT], &[ResultHidden]);
    check(Compose, &[AGENT, AGENT], &[RepeatedRecord]);
}
