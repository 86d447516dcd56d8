use std::process::Command;

use serde_json::json;

use crate::path;
use crate::support::run;

#[test]
fn each_system_has_a_readable_transcript() {
    for (name, args) in [
        ("pi", vec![path("pi/rpc-extension-1.10.0.jsonl")]),
        ("alineo", vec![path("alineo/text-thinking-pi1.10.0.sse")]),
        ("agentctl", vec![path("agentctl/claude-tools.ndjson")]),
        (
            "compose",
            vec![
                path("compose/wf-aborted.stdout"),
                "--stderr".into(),
                path("compose/wf-aborted.stderr"),
            ],
        ),
        ("thyme", vec![path("thyme/cloud-exec-calls.stdout")]),
        ("agentskit", vec![path("agentskit/agent-errors.events.jsonl")]),
    ] {
        let args: Vec<_> = ["view"].into_iter().chain(args.iter().map(String::as_str)).collect();
        insta::assert_snapshot!(name, run(&args, "").quiet_success());
    }
}

#[test]
fn no_string_of_a_guests_keeps_its_escapes_live() {
    let evil = "\u{1b}]0;pwned\u{7}\u{9b}2J\r\u{202e}";
    let records = [
        ("session.started", json!({"agentName": evil, "model": evil})),
        ("message", json!({"role": "user", "text": evil})),
        ("message", json!({"role": "assistant", "text": evil})),
        ("tool.call", json!({"callId": evil, "toolName": evil, "args": {evil: evil}})),
        ("tool.result", json!({"callId": evil, "content": evil})),
        ("warning", json!({"message": evil})),
        ("error", json!({"message": evil})),
    ];
    let stream: String = records
        .map(|(kind, data)| {
            format!("{}\n{evil}\n", json!({"type": kind, "sessionId": evil, "data": data}))
        })
        .concat();
    for command in ["view", "summary"] {
        let shown = run(&[command, "--format", "agentctl"], &stream).stdout;
        assert!(shown.contains("pwned"));
        assert!(
            !shown.contains(|it: char| (it.is_control() && it != '\n') || it == '\u{202e}'),
            "{shown:?}"
        );
    }
}

#[test]
fn colour_follows_the_environment() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut view = Command::new(env!("CARGO_BIN_EXE_guestwire"));
        view.args(["view", &path("pi/json-text-1.10.0.jsonl")])
            .env_clear()
            .envs(variables.iter().copied());
        view.output().unwrap().stdout.contains(&0x1B)
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
