use guestwire_codecs::protocol::compose::*;
use guestwire_codecs::protocol::format::{Compose, ComposeEvents, ComposeFrames, ComposeInput};
use guestwire_codecs::protocol::{Json, Text, WireForm, codex};
use guestwire_codecs::{Decoder, Item};
use serde_json::json;

use super::{check, check_but_for, records};
use crate::support::recorded;

const RESUMED: &str = "run_cb5bd426-e205-466f-a442-5859c2496af0";

/// A value that is too long to spell here, from the last record of a recording.
fn copied(name: &str, keys: &[&str]) -> Json {
    let items = Decoder::new(Compose).decode_all(&recorded(&format!("compose/{name}.stdout")));
    let record = items.filter_map(Item::into_record).last().unwrap();
    keys.iter().fold(record.to_json(), |json, key| json.get(key).unwrap())
}

fn copied_text(name: &str, keys: &[&str]) -> Text {
    copied(name, keys).to_text().unwrap()
}

fn artifacts(cell: &str) -> Artifacts {
    let path = |name| format!("/srv/guest/compose/state/cells/{cell}/{name}");
    Artifacts::new()
        .with_stdout(path("stdout.txt"))
        .with_stderr(path("stderr.txt"))
        .with_output(path("output.txt"))
        .with_request(path("command-request.json"))
        .with_result(path("command-result.json"))
}

fn events() -> [WorkflowEvent; 8] {
    let agent = |label, phase, status| {
        AgentSummary::new("a1", "root/agent:0", label, phase, Provider::Codex, status)
    };
    records![
        WorkflowStart::new("kilns-1", Meta::new("kilns", "Watch three kilns")),
        Phase::new("menu.1", "翻译"),
        WorkflowLog::new(RESUMED, "survey done"),
        AgentStart::new("menu.1", agent("译者 👩‍🍳", "翻译", AgentStatus::Running)),
        AgentEnd::new("menu.1", agent("译者 👩‍🍳", "翻译", AgentStatus::Done)),
        AgentCached::new(RESUMED, agent("Survey agent 1", "Survey", AgentStatus::Cached)),
        WorkflowComplete::new("menu.1", 340),
        WorkflowError::new("kilns-1", WorkflowStatus::Aborted, "workflow aborted"),
    ]
}

fn results() -> [WorkflowResult; 3] {
    let error = |case, name, message| {
        ErrorInfo::new(message).with_name(name).with_stack(copied_text(case, &["error", "stack"]))
    };
    let agents = |case| copied(case, &["agents"]).parse::<Vec<AgentRecord>>().unwrap();
    let phases = [
        DeclaredPhase::new("Survey").with_detail("find shelves"),
        DeclaredPhase::new("Count").with_model("small-1"),
    ];
    let meta = Meta::new("pantry", "Count the pantry")
        .with_when_to_use("before shopping")
        .with_phases(phases);
    let abort = error("wf-aborted", "WorkflowAbortError", "workflow aborted");
    let syntax = error("wf-bad-script", "SyntaxError", "Unexpected token (2:11)");
    records![
        CompletedWorkflow::new(RESUMED, meta, copied("wf-resumed", &["result"]), 226)
            .with_phases(["Survey", "Count"].map(Text::from))
            .with_logs(["survey done", r#"{"shelf":"C","jars":7}"#].map(|log| Some(log.into())))
            .with_agents(agents("wf-resumed"))
            .with_agent_count(2),
        FailedWorkflow::new("broken-1", syntax, 11),
        AbortedWorkflow::new("kilns-1", abort, 497)
            .with_meta(Meta::new("kilns", "Watch three kilns"))
            .with_agents(agents("wf-aborted")),
    ]
}

#[test]
fn events_file() {
    check(ComposeEvents, &events());
}

#[test]
fn log_line_and_markers() {
    let answer = "Twelve pear trees 🍐, two beehives.\r\n梨园 is the sign on the gate.";
    let mut built = Vec::<Record>::from(records![
        RuntimeLog::new("weighing")
            .with_payload(json!({"crate": 4}))
            .with_created_at("2026-12-25T15:15:54.583Z"),
        AgentResult::new(Provider::Claude, "end_turn", answer)
            .with_thread_id("cl-orchard")
            .with_final_text_source(FinalTextSource::ProviderMessage)
            .with_transcript(copied_text("agent-completed", &["transcript"])),
        CommandResult::new(3, false)
            .with_stdout(copied_text("exec-glued", &["stdout"]))
            .with_stderr("scale drift\n")
            .with_output(copied_text("exec-glued", &["output"]))
            .with_stdout_truncated(true)
            .with_output_truncated(true)
            .with_artifacts(artifacts("exec-glued")),
    ]);
    built.extend(events().map(Record::from));
    built.extend(results().map(Record::from));
    check(Compose, &built);
}

#[test]
fn output_frames() {
    let (stdout, stderr) = ("one\n中 two \u{FFFD}\n", "\x1B[33mcareful\x1B[0m");
    let command = CommandResultFrame::new(7, 4, false)
        .with_stdout(stdout)
        .with_stderr(stderr)
        .with_output([stdout, stderr].concat())
        .with_artifacts(artifacts("c1"));
    let agent = AgentResultFrame::new(10, Provider::Claude, StopReason::Cancelled, "Stag beetle.")
        .with_thread_id("cl-moth")
        .with_final_text_source(FinalTextSource::ProviderMessage)
        .with_transcript(
            "\n[tool:Grep]\n{\n  \"pattern\": \"moth\"\n}\n\nLuna moth 🦋\nStag beetle.",
        );
    check(
        ComposeFrames,
        &records![
            StartedFrame::new(0).with_mode(StartMode::Command),
            AgentEventFrame::new(2, codex::TurnStarted::new()),
            TurnCompletedFrame::new(20, Provider::Codex, "The 海燕, 14 m.")
                .with_thread_id("th-harbour")
                .with_final_text_source(FinalTextSource::ProviderMessage),
            StdoutFrame::new(1, "one\n\u{FFFD}"),
            StderrFrame::new(5, stderr),
            CommandOutputFrame::new(2, OutputSource::Stdout, "one\n\u{FFFD}"),
            ResultFrame::from(command),
            ResultFrame::from(agent),
            ResultFrame::from(BareResultFrame::new(10, StopReason::Eof)),
            ErrorFrame::new(15, ErrorCode::RuntimeStreamError, "tide service unavailable")
                .with_input_seq(2),
        ],
    );
}

#[test]
fn input_frames() {
    let built = records![
        StartFrame::new(7).with_provider(Provider::Gemini),
        HumanMessageFrame::new(5, "too early"),
        EofFrame::new(8),
    ];
    check_but_for(ComposeInput, &built, &["cancel"]);

    // Only the Go host was recorded sending this, and it sorts its keys.
    let cancel = InputFrame::from(CancelFrame::new(3).with_message("user left"));
    let mut sent =
        Decoder::new(ComposeInput).decode_all(&recorded("compose-frames/claude-cancel.in.jsonl"));
    assert!(sent.any(|item| item.record() == Some(&cancel)));
}
