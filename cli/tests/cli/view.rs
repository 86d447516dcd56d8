use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::support::{run, run_with, spawn};
use crate::{case, everywhere, path, to_lines};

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
    for command in
        [&["view"][..], &["summary"], &["convert", "--to=html"], &["convert", "--to=markdown"]]
    {
        let shown = run(&[command, &["--format", "agentctl"]].concat(), everywhere(evil)).stdout;
        assert!(shown.contains("pwned"));
        assert!(
            !shown.contains(|it: char| (it.is_control() && it != '\n') || it == '\u{202e}'),
            "{shown:?}"
        );
    }
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let has_colour = |variables: &[(&str, &str)], flags: &[&str]| {
        let file = path("pi/json-text-1.10.0.jsonl");
        run_with(variables, &[&["view", &file], flags].concat(), "")
            .quiet_success()
            .contains('\u{1b}')
    };
    assert!(!has_colour(&[], &[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")], &[]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")], &[]));
    assert!(has_colour(&[("NO_COLOR", "1")], &["--color"]));
    assert!(has_colour(&[], &["--color", "always"]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1")], &["--color=never"]));
}

fn view(args: &[&str]) -> String {
    run(&[&["view"], args].concat(), "").quiet_success()
}

#[test]
fn a_failed_call_shows_the_end_of_its_output_and_full_shows_all() {
    let file = case("pi-error-at-tail.jsonl");
    insta::assert_snapshot!(view(&[&file]));
    assert!(!view(&["--full", &file]).contains("earlier line"));
}

#[test]
fn errors_leaves_out_all_that_went_well() {
    insta::assert_snapshot!(view(&["--errors", "--times", &path("claude/tools-2.1.358.jsonl")]));
    assert_eq!(view(&["--errors", &path("pi/json-text-1.10.0.jsonl")]), "");
}

#[test]
fn calls_that_share_an_id_get_their_own_results() {
    insta::assert_snapshot!(view(&[&case("pi-same-call-id.jsonl")]));
}

#[test]
fn a_sub_agent_is_indented() {
    insta::assert_snapshot!(view(&[&path("claude/subagent-2.1.358.jsonl")]));
}

#[test]
fn compactions_aborted_replies_and_branches_are_marked() {
    for (file, mark) in [
        (path("claude/compact-overflow-2.1.358.jsonl"), "▸ context"),
        (path("pi/rpc-queue-abort-1.10.0.jsonl"), "⊘ aborted"),
        (case("pi-branch.session.jsonl"), "↶ branch"),
    ] {
        assert!(view(&[&file]).contains(mark), "{}", view(&[&file]));
    }
}

#[test]
fn each_agents_commands_are_commands_and_its_edits_diffs() {
    let shown = |name: &str, args| {
        let call = json!({"type": "tool_execution_start", "toolCallId": "c", "toolName": name, "args": args});
        run(&["view", "--format=pi"], to_lines([call])).stdout
    };
    for (name, args) in [
        ("bash", json!({"command": "ls -l"})),
        ("run_shell_command", json!({"command": "ls -l"})),
        ("exec_command", json!({"cmd": "ls -l"})),
        ("shell", json!({"command": ["ls", "-l"]})),
    ] {
        assert!(shown(name, args).contains(&format!("{name} $ ls -l\n")), "{name}");
    }
    for (name, args) in [
        ("edit", json!({"path": "a", "edits": [{"oldText": "k\nold", "newText": "k\nnew"}]})),
        ("Edit", json!({"file_path": "a", "old_string": "k\nold", "new_string": "k\nnew"})),
        ("edit", json!({"filePath": "a", "oldString": "k\nold", "newString": "k\nnew"})),
        (
            "apply_patch",
            json!({"input": "*** Begin Patch\n*** Update File: a\n k\n-old\n+new\n*** End Patch"}),
        ),
    ] {
        assert!(shown(name, args).contains("  │  k\n  │ -old\n  │ +new\n"), "{name}");
    }
}

#[test]
fn lines_wrap_at_words_and_keep_their_gutter_wherever_the_pieces_end() {
    let delta = |text| json!({"type": "message_update", "assistantMessageEvent": {"type": "text_delta", "delta": text}});
    let stream = to_lines(
        ["The east gauge re", "ads 3.9 m and is ", "rising 潮潮潮潮潮潮潮潮潮潮潮潮"].map(delta),
    );
    let shown = run_with(&[("COLUMNS", "20")], &["view", "--format=pi"], stream).stdout;
    let wrapped =
        "┃ The east gauge\n┃ reads 3.9 m and is\n┃ rising\n┃ 潮潮潮潮潮潮潮潮潮\n┃ 潮潮潮\n";
    assert!(shown.contains(wrapped), "{shown}");
}

#[cfg(unix)]
#[test]
fn follow_waits_for_more_across_rotation_and_truncation() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("run.log");
    let record = |kind, data| to_lines([json!({"type": kind, "sessionId": "s", "data": data})]);
    let reply =
        |text: &str| record("message", json!({"role": "assistant", "text": format!("{text}\n")}));
    let append = |path: &Path, text: String| {
        File::options().append(true).open(path).unwrap().write_all(text.as_bytes()).unwrap();
    };
    fs::write(&log, record("session.started", json!({})) + &reply("first")).unwrap();

    let mut child = spawn(&["view", "--follow", "--format=agentctl", log.to_str().unwrap()]);
    let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
    thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    let next = || lines.recv_timeout(Duration::from_secs(10)).unwrap_or_default();
    let mut shown = vec![next(), next()];

    append(&log, reply("appended"));
    shown.push(next());
    let rotated = log.with_extension("1");
    fs::rename(&log, &rotated).unwrap();
    append(&rotated, reply("late"));
    fs::write(&log, reply("in the new file") + &reply("which is then truncated")).unwrap();
    shown.extend([next(), next(), next()]);
    fs::write(&log, record("session.ended", json!({"reason": "completed"}))).unwrap();
    shown.push(next());
    child.kill().unwrap();
    child.wait().unwrap();
    insta::assert_snapshot!(shown.join("\n"));
}

fn call_result(output: &str) -> String {
    let result = json!({"content": [{"type": "text", "text": output}]});
    to_lines([
        json!({"type": "tool_execution_end", "toolCallId": "c", "toolName": "bash", "result": result, "isError": true}),
    ])
}

#[test]
fn colour_codes_are_dropped_and_other_escapes_are_spelled_out() {
    let output = "\x1b[1;31mFAIL\x1b[m\x1b[K \x1b[38:5:2mtides\x1b(B\x1b[0m \x1b[2J \x1b[31";
    for command in [&["view"][..], &["convert", "--to=html"], &["convert", "--to=markdown"]] {
        let shown = run(&[command, &["--format=pi"]].concat(), call_result(output)).stdout;
        assert!(shown.contains(r"FAIL tides \u{1b}[2J \u{1b}[31"), "{shown}");
    }
}

#[test]
fn a_colour_code_inside_a_secret_does_not_hide_it_from_the_mask() {
    let rest = "a1B2c3".repeat(6);
    let coloured = format!("gh\x1b[01;31m\x1b[Kp_{}\x1b[m\x1b[K{}", &rest[..4], &rest[4..]);
    let stream = call_result(&coloured) + &format!("plain {coloured}\n");
    for command in [&["view"][..], &["convert", "--to=html"], &["convert", "--to=markdown"]] {
        let shown = run(&[command, &["--format=pi"]].concat(), &stream).stdout;
        assert!(shown.contains("plain [redacted]") && !shown.contains(&rest[4..]), "{shown}");
    }
}

#[test]
fn an_edit_in_two_places_shows_two_changes() {
    let [old, new] =
        [["a", "z"], ["A", "Z"]].map(|[first, last]| format!("{first}\n1\n2\n3\n4\n5\n{last}"));
    let args = json!({"path": "f", "oldText": old, "newText": new});
    let call = json!({"type": "tool_execution_start", "toolCallId": "c", "toolName": "edit", "args": args});
    let shown = run(&["view", "--format=pi"], to_lines([call])).stdout;
    let diff: Vec<_> = shown.lines().filter_map(|line| line.strip_prefix("  │ ")).collect();
    assert_eq!(diff, ["-a", "+A", " 1", " 2", "@@", " 4", " 5", "-z", "+Z"]);
}

#[test]
fn parallel_sub_agents_of_one_type_are_told_apart() {
    let record = |parent: Option<&str>, block| json!({"type": "assistant", "parent_tool_use_id": parent, "message": {"role": "assistant", "content": [block]}});
    let start = |id| {
        let input = json!({"subagent_type": "scout", "description": format!("Look {id}")});
        record(None, json!({"type": "tool_use", "id": id, "name": "Agent", "input": input}))
    };
    let look = |agent, id| {
        record(Some(agent), json!({"type": "tool_use", "id": id, "name": "Look", "input": {}}))
    };
    let looks = [look("east", "1"), look("west", "2"), look("east", "3"), look("west", "4")];
    let stream = to_lines(["east", "west"].map(start).into_iter().chain(looks));
    let shown = run(&["view", "--format=claude"], stream).stdout;
    let headings: Vec<_> = shown.lines().filter_map(|line| line.strip_prefix("▸ ")).collect();
    let [east, west] = ["agent scout (A): Look east", "agent scout (B): Look west"];
    assert_eq!(headings, [east, west, &format!("back in {east}"), &format!("back in {west}")]);
}
