//! Supervising Claude Code and OpenCode: when each has finished, and what each needs of its reader.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::StreamExt;
use guestwire_host::StopSignal::Terminate;
use guestwire_host::protocol::Format;
use guestwire_host::{ActivityKind, Budget, Cause, Status, Supervisor, Update};
use tokio::io::AsyncWriteExt;
use tokio::time::{sleep, timeout};

use crate::recording;
use crate::remote::{guest, paced, secs};
use crate::watching::{assert_may_pause, outcome};

const HOUR: u64 = 3600;
const MIB: usize = 1 << 20;

const CLAUDE: (Format, &str) = (Format::Claude, "claude/tools-2.1.358.jsonl");
const OPENCODE: (Format, &str) = (Format::Opencode, "opencode/tools-1.19.5.jsonl");

fn text(path: &str) -> String {
    String::from_utf8(recording(path)).unwrap()
}

/// A recording of Claude Code, split ahead of the last line that has `needle`.
fn claude_split(name: &str, needle: &str) -> (String, String) {
    let mut log = text(&format!("claude/{name}-2.1.358.jsonl"));
    let rest = log.split_off(log[..log.rfind(needle).unwrap()].rfind('\n').unwrap() + 1);
    (log, rest)
}

#[test]
fn claude_stays_after_its_result_for_a_background_task() {
    let (first, last) = claude_split("background-bash", "task_updated");
    assert_may_pause(Format::Claude, &[&first], &[&last], Status::Succeeded);
}

#[test]
fn claude_stays_for_the_run_that_a_finished_task_starts() {
    let (first, last) = claude_split("background-bash", r#""subtype":"init""#);
    assert_may_pause(Format::Claude, &[&first], &[&last], Status::Succeeded);
}

#[test]
fn claude_stays_between_two_held_results() {
    let (first, last) = claude_split("subagent-background", r#""type":"result""#);
    assert_may_pause(Format::Claude, &[&first], &[&last], Status::Succeeded);
}

#[test]
fn claude_stays_after_the_empty_result_of_a_resumed_session() {
    let (first, last) = claude_split("resume-task-2-resumed", r#""subtype":"init""#);
    assert_may_pause(Format::Claude, &[&first], &[&last], Status::Succeeded);
}

/// How a Claude Code fares that writes a recording and never exits, and when it is told to stop.
async fn lingering_claude(name: &str) -> (Status, u64) {
    let log = text(&format!("claude/{name}-2.1.358.jsonl"));
    let (connection, signals) = paced(&[(0, &log), (HOUR, "")]);
    let outcome = outcome(Supervisor::new(Format::Claude).with_timeout(secs(60)), connection).await;
    (outcome.status, signals.seen()[0].1.as_secs())
}

#[tokio::test(start_paused = true)]
async fn claude_is_stopped_soon_after_a_result_with_no_task_left() {
    assert_eq!(lingering_claude("background-bash").await, (Status::Succeeded, 2));
}

#[tokio::test(start_paused = true)]
async fn an_endless_task_keeps_claude_until_its_time_limit_and_leaves_the_verdict() {
    assert_eq!(lingering_claude("slow-tool").await, (Status::Succeeded, 60));
}

#[tokio::test(start_paused = true)]
async fn claude_may_wait_for_a_prompt_and_is_silent_once_it_has_one() {
    let (connection, signals) = paced(&[(0, &text(CLAUDE.1)), (HOUR, "")]);
    let supervisor = Supervisor::new(Format::Claude).with_idle_timeout(secs(5));
    let mut guest = supervisor.attach(connection).unwrap();
    let mut stdin = guest.take_stdin().unwrap();
    let outcome = tokio::spawn(guest.outcome());
    for line in [
        r#"{"type":"keep_alive"}"#,
        r#"{"type":"user","message":{"role":"user","content":"Go on."}}"#,
    ] {
        sleep(secs(100)).await;
        stdin.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }
    assert_eq!(outcome.await.unwrap().status, Status::TimedOut);
    assert_eq!(signals.seen(), [(Terminate, secs(205))]);
}

fn permission_request() -> String {
    let request =
        r#"{"type":"control_request","request_id":"q1","request":{"subtype":"can_use_tool"}}"#;
    format!("{}\n{request}\n", text(CLAUDE.1).lines().next().unwrap())
}

#[tokio::test(start_paused = true)]
async fn claudes_question_stays_open_through_other_records_until_its_own_answer() {
    let keep_alive = "{\"type\":\"keep_alive\"}\n";
    let (connection, signals) = paced(&[(0, &permission_request()), (1, keep_alive), (HOUR, "")]);
    let supervisor = Supervisor::new(Format::Claude).with_idle_timeout(secs(5));
    let mut guest = supervisor.attach(connection).unwrap();
    let mut stdin = guest.take_stdin().unwrap();
    let updates = tokio::spawn(guest.collect::<Vec<_>>());
    let allow = serde_json::json!({"behavior": "allow"});
    let response = serde_json::json!({"subtype": "success", "request_id": "q1", "response": allow});
    let answer = serde_json::json!({"type": "control_response", "response": response});
    for line in [keep_alive, &format!("{answer}\n")] {
        sleep(secs(100)).await;
        stdin.write_all(line.as_bytes()).await.unwrap();
    }
    let mut answer = ActivityKind::input_answer("q1", Some(allow.into()));
    if let ActivityKind::InputAnswer { decision, .. } = &mut answer {
        *decision = Some(guestwire_host::Decision::Allow);
    }
    let is_answer =
        |update: &Update| matches!(update, Update::Activity(event) if event.kind == answer);
    assert!(updates.await.unwrap().iter().any(is_answer));
    assert_eq!(signals.seen(), [(Terminate, secs(205))]);
}

#[tokio::test(start_paused = true)]
async fn a_question_that_claude_withdraws_explains_no_silence() {
    let cancel = "{\"type\":\"control_cancel_request\",\"request_id\":\"q1\"}\n";
    let (connection, signals) = paced(&[(0, &permission_request()), (100, cancel), (HOUR, "")]);
    let supervisor = Supervisor::new(Format::Claude).with_idle_timeout(secs(5));
    supervisor.attach(connection).unwrap().count().await;
    assert_eq!(signals.seen(), [(Terminate, secs(105))]);
}

#[test]
fn opencodes_stop_is_no_final_ending() {
    let answered = text("opencode/plain-1.19.5.jsonl");
    let start: serde_json::Value = serde_json::from_str(answered.lines().next().unwrap()).unwrap();
    let error = serde_json::json!({"name": "UnknownError", "data": {"message": "too late"}});
    let failure =
        serde_json::json!({"type": "error", "sessionID": start["sessionID"], "error": error});
    assert_may_pause(Format::Opencode, &[&answered], &[&format!("{failure}\n")], Status::Failed);
}

#[tokio::test(start_paused = true)]
async fn a_guest_that_drops_what_is_not_read_loses_nothing_to_a_slow_host() {
    for (format, path) in [CLAUDE, OPENCODE] {
        let output = format!("{}\n", "x".repeat(9999)).repeat(100) + &text(path);
        let (connection, _) = guest(|mut remote| async move {
            _ = timeout(secs(30), remote.say(&output)).await;
            0
        });
        let guest = Supervisor::new(format).attach(connection).unwrap();
        sleep(secs(HOUR)).await;
        assert_eq!(guest.outcome().await.status, Status::Succeeded, "{format}");
    }
}

/// How many MiB a guest can write to a host that takes nothing.
async fn mebibytes_read_ahead(format: Format) -> usize {
    let written = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&written);
    let (connection, _) = guest(|mut remote| async move {
        let line = format!("{}\n", "x".repeat(1023)).repeat(64);
        loop {
            remote.say(&line).await;
            count.fetch_add(line.len(), Ordering::Relaxed);
        }
    });
    // To drop it would have all of that decoded.
    std::mem::forget(Supervisor::new(format).attach(connection).unwrap());
    sleep(secs(HOUR)).await;
    written.load(Ordering::Relaxed) / MIB
}

#[tokio::test(start_paused = true)]
async fn only_such_a_guest_is_read_ahead_and_only_to_the_bound() {
    assert_eq!(mebibytes_read_ahead(Format::Claude).await, 64);
    assert_eq!(mebibytes_read_ahead(Format::Opencode).await, 64);
    assert_eq!(mebibytes_read_ahead(Format::Codex).await, 0);
}

#[tokio::test(start_paused = true)]
async fn its_budget_does_not_wait_for_a_slow_host() {
    for (format, path) in [CLAUDE, OPENCODE] {
        let (connection, signals) =
            paced(&[(0, &"noise\n".repeat(100)), (7, &text(path)), (HOUR, "")]);
        let supervisor = Supervisor::new(format).with_budget(Budget::new().with_max_tool_calls(1));
        let guest = supervisor.attach(connection).unwrap();
        sleep(secs(60)).await;
        assert_eq!(signals.seen(), [(Terminate, secs(7))], "{format}");
        let outcome = guest.outcome().await;
        assert_eq!((outcome.status, outcome.cause), (Status::Cancelled, Some(Cause::Limit)));
    }
}
