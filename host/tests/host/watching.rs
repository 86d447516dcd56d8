//! When a guest is stopped, and when it is not. The clock is simulated, so every time is exact.

use std::io::Cursor;
use std::sync::Arc;

use futures_util::StreamExt;
use guestwire_host::StopSignal::{Kill, Terminate};
use guestwire_host::protocol::Format;
use guestwire_host::{
    ActivityKind, Budget, Cause, Connection, Exit, Outcome, Status, Supervisor, Update,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep};

use crate::recording;
use crate::remote::{Reset, guest, guest_that_dies_at, paced, secs};
use crate::wire::{END, END_TO_RETRY, SETTLED, START, agentctl, assistant, event, result};

const SYSTEM: &str = "{\"type\":\"message_end\",\"message\":{\"role\":\"system\"}}\n";
const HOUR: u64 = 3600;

/// With the guest's stdin closed.
pub async fn outcome(supervisor: Supervisor, connection: Connection) -> Arc<Outcome> {
    supervisor.attach(connection).unwrap().outcome().await
}

async fn outcome_with_stdin_open(supervisor: Supervisor, connection: Connection) -> Arc<Outcome> {
    let mut guest = supervisor.attach(connection).unwrap();
    let _open = guest.take_stdin();
    guest.outcome().await
}

async fn statuses(supervisor: Supervisor, connection: Connection) -> Vec<Status> {
    let updates: Vec<_> = supervisor.attach(connection).unwrap().collect().await;
    let status = |update| match update {
        Update::Activity(activity) => match activity.kind {
            ActivityKind::RunEnd(outcome) => Some(outcome.status),
            _ => None,
        },
        _ => None,
    };
    updates.into_iter().filter_map(status).collect()
}

fn warns(outcome: &Outcome, words: &str) -> bool {
    outcome.warnings.iter().any(|note| note.message.contains(words))
}

fn pi() -> Supervisor {
    Supervisor::new(Format::Pi)
}

fn ended() -> String {
    agentctl("session.ended", r#"{"reason":"completed"}"#)
}

fn dialog(timeout: &str) -> String {
    format!("{{\"type\":\"extension_ui_request\",\"id\":\"d1\",\"method\":\"confirm\"{timeout}}}\n")
}

#[tokio::test(start_paused = true)]
async fn an_attached_guest_has_its_exit_and_its_stderr() {
    let (connection, signals) = guest(|mut remote| async move {
        remote.say(START).await;
        remote.stderr.write_all(b"out of memory\n").await.unwrap();
        7
    });
    let outcome = outcome(pi(), connection).await;
    assert_eq!((outcome.status, outcome.cause), (Status::Failed, Some(Cause::Crash)));
    assert_eq!((outcome.exit, outcome.stderr.head()), (Some(Exit::Code(7)), "out of memory\n"));
    assert_eq!(signals.seen(), []);
}

#[tokio::test(start_paused = true)]
async fn an_attached_guest_that_ignores_the_first_signal_is_killed_after_the_grace_period() {
    let (connection, signals) = guest_that_dies_at(Some(Kill), |remote| remote.stay());
    let outcome = outcome(pi().with_timeout(secs(60)), connection).await;
    assert_eq!((outcome.status, outcome.exit), (Status::TimedOut, Some(Exit::Signal(9))));
    assert_eq!(signals.seen(), [(Terminate, secs(60)), (Kill, secs(65))]);
}

#[tokio::test(start_paused = true)]
async fn a_guest_that_is_never_heard_to_exit_is_given_up() {
    let ((connection, _), started) =
        (guest_that_dies_at(None, |remote| remote.stay()), Instant::now());
    let outcome = outcome(pi().with_timeout(secs(60)), connection).await;
    assert_eq!(
        (outcome.status, outcome.exit, started.elapsed()),
        (Status::TimedOut, None, secs(67))
    );
    assert!(warns(&outcome, "not known to be gone"));
}

#[tokio::test(start_paused = true)]
async fn a_read_error_is_no_ending() {
    let forged = || Cursor::new(recording("thyme/cloud-forged-marker.stdout")[..133].to_vec());
    let whole = Supervisor::new(Format::Thyme).read(forged()).unwrap().outcome().await;
    assert_eq!(whole.status, Status::Succeeded, "these bytes must be a success when they are all");

    let reset = Supervisor::new(Format::Thyme).read(forged().chain(Reset)).unwrap().outcome().await;
    assert_eq!((reset.status, &reset.result), (Status::Incomplete, &None));
    assert!(reset.reason.contains("connection reset"), "{reset:?}");
}

#[tokio::test(start_paused = true)]
async fn a_read_error_after_a_final_ending_only_warns() {
    let stream = Cursor::new(ended()).chain(Reset);
    let outcome = Supervisor::new(Format::Agentctl).read(stream).unwrap().outcome().await;
    assert!(outcome.is_success() && warns(&outcome, "connection reset"));
}

#[tokio::test(start_paused = true)]
async fn a_broken_connection_does_not_wait_for_an_exit_that_never_comes() {
    let connection =
        Connection::new(Cursor::new(START).chain(Reset)).with_exit(std::future::pending::<Exit>());
    assert_eq!(outcome(pi(), connection).await.status, Status::Incomplete);
}

#[tokio::test(start_paused = true)]
async fn a_broken_connection_stops_a_guest_that_reports_no_exit() {
    let (stop, mut signals) = tokio::sync::mpsc::unbounded_channel();
    let connection = Connection::new(Cursor::new(START).chain(Reset)).with_stop(move |signal| {
        stop.send(signal).unwrap();
        async {}
    });
    assert_eq!(outcome(pi(), connection).await.status, Status::Incomplete);
    assert_eq!(signals.recv().await, Some(Terminate));
}

#[tokio::test(start_paused = true)]
async fn output_that_is_in_flight_at_the_exit_reaches_a_slow_host() {
    let stream = "some ordinary output\n".repeat(20_000) + &ended();
    let connection = Connection::new(Cursor::new(stream)).with_exit(async { Exit::Code(0) });
    let guest = Supervisor::new(Format::Agentctl).attach(connection).unwrap();
    sleep(secs(HOUR)).await;
    let outcome = guest.outcome().await;
    assert_eq!((outcome.status, &outcome.warnings[..]), (Status::Succeeded, &[][..]));
}

/// The guest writes `first`, pauses for a minute, and writes `last`.
#[track_caller]
pub fn assert_may_pause(format: Format, first: &[&str], last: &[&str], expected: Status) {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    let (outcome, signals) = runtime.unwrap().block_on(async {
        let (connection, signals) = paced(&[(0, &first.concat()), (60, &last.concat())]);
        (outcome(Supervisor::new(format), connection).await, signals.seen())
    });
    assert_eq!((outcome.status, signals), (expected, vec![]));
}

#[test]
fn an_agents_result_in_a_script_is_no_final_ending() {
    let (agent, command) = (
        "__AGENT_RESULT__{\"stopReason\":\"completed\"}\n",
        "__COMMAND_RESULT__{\"success\":false}\n",
    );
    assert_may_pause(Format::Compose, &[agent], &[command], Status::Failed);
}

#[test]
fn a_commands_result_in_a_script_is_no_final_ending() {
    let command = |success| format!("__COMMAND_RESULT__{{\"success\":{success}}}\n");
    assert_may_pause(Format::Compose, &[&command(true)], &[&command(false)], Status::Failed);
}

#[test]
fn agent_end_is_no_final_ending_in_a_pi_that_settles() {
    let hook = [START, &assistant("error"), END, SETTLED];
    assert_may_pause(Format::Pi, &[START, SYSTEM, &assistant("stop"), END], &hook, Status::Failed);
}

#[test]
fn nothing_is_a_final_ending_during_a_compaction() {
    let (start, end) = ("{\"type\":\"compaction_start\"}\n", "{\"type\":\"compaction_end\"}\n");
    assert_may_pause(
        Format::Pi,
        &[START, &assistant("stop"), END, start],
        &[end],
        Status::Succeeded,
    );
    assert_may_pause(
        Format::Pi,
        &[START, &assistant("stop"), END, SETTLED, start],
        &[end],
        Status::Succeeded,
    );
}

#[test]
fn a_format_without_a_final_record_is_left_to_the_timeouts() {
    let step = |status| format!("{{\"runId\":\"r\",\"stepId\":\"s\",\"status\":\"{status}\"}}\n");
    assert_may_pause(
        Format::AgentskitSteps,
        &[&step("success")],
        &[&step("failure")],
        Status::Failed,
    );
}

#[tokio::test(start_paused = true)]
async fn an_older_pis_agent_end_starts_the_wait() {
    let (connection, signals) =
        paced(&[(1, &[START, &assistant("stop"), END].concat()), (HOUR, "")]);
    let outcome = outcome(pi(), connection).await;
    assert_eq!((outcome.status, signals.seen()), (Status::Succeeded, vec![(Terminate, secs(3))]));
    assert!(outcome.was_stopped && !outcome.is_strict_success());
}

#[tokio::test(start_paused = true)]
async fn a_guest_that_floods_stderr_after_its_ending_is_stopped_in_time_behind_a_slow_host() {
    let (connection, signals) = guest(|mut remote| async move {
        remote.say(&ended()).await;
        while remote.stderr.write_all(&b"still here\n".repeat(100)).await.is_ok() {}
        0
    });
    let mut guest = Supervisor::new(Format::Agentctl).attach(connection).unwrap();
    for _ in 0..10 {
        sleep(secs(1)).await;
        guest.next().await.unwrap();
    }
    assert_eq!(signals.seen(), [(Terminate, secs(2))]);
    assert_eq!(guest.outcome().await.status, Status::Succeeded);
}

#[tokio::test(start_paused = true)]
async fn a_run_that_a_slow_host_has_not_seen_begin_is_not_stopped_for_the_one_before() {
    let next = agentctl("session.started", "{}");
    let first = ended() + &"noise\n".repeat(100);
    let (connection, signals) = paced(&[(0, &first), (1, &next), (60, &ended())]);
    let guest = Supervisor::new(Format::Agentctl).attach(connection).unwrap();
    sleep(secs(HOUR)).await;
    assert_eq!((guest.outcome().await.status, signals.seen()), (Status::Succeeded, vec![]));
}

/// The simulated clock moves only while no task is busy.
#[tokio::test(start_paused = true)]
async fn a_drain_time_of_zero_does_not_spin_behind_a_slow_host() {
    let first = ended() + &"noise\n".repeat(100) + &agentctl("session.started", "{}");
    let (connection, signals) = paced(&[(0, &first), (60, "")]);
    let guest = Supervisor::new(Format::Agentctl).with_drain(secs(0)).attach(connection).unwrap();
    sleep(secs(30)).await;
    assert_eq!(signals.seen(), []);
    assert_eq!(guest.outcome().await.status, Status::Incomplete);
}

#[tokio::test(start_paused = true)]
async fn limits_too_long_to_reach_are_no_limits() {
    let never = std::time::Duration::MAX;
    let supervisor = Supervisor::new(Format::Agentctl).with_timeout(never).with_idle_timeout(never);
    let (connection, signals) = paced(&[(HOUR, &ended()), (HOUR, "")]);
    let outcome = outcome(supervisor.with_grace(never).with_drain(never), connection).await;
    assert_eq!((outcome.status, signals.seen()), (Status::Succeeded, vec![]));
}

#[tokio::test(start_paused = true)]
async fn an_ending_that_was_read_before_the_timeout_stands_behind_a_slow_host() {
    let (connection, _) = paced(&[(0, &("noise\n".repeat(100) + &ended())), (HOUR, "")]);
    let guest =
        Supervisor::new(Format::Agentctl).with_timeout(secs(10)).attach(connection).unwrap();
    sleep(secs(20)).await;
    assert_eq!(guest.outcome().await.status, Status::Succeeded);
}

#[tokio::test(start_paused = true)]
async fn each_new_run_waits_for_the_result_that_the_other_pipe_is_slow_to_give() {
    let (connection, _) = guest(|mut remote| async move {
        let events: String =
            (0..100).map(|run| event("workflow_complete", &run.to_string(), "")).collect();
        remote.stderr.write_all(events.as_bytes()).await.unwrap();
        for run in 0..100 {
            sleep(secs(1) / 100).await;
            remote.say(&result(&run.to_string(), "completed")).await;
        }
        0
    });
    assert_eq!(
        statuses(Supervisor::new(Format::Compose), connection).await,
        [Status::Succeeded; 100]
    );
}

#[tokio::test(start_paused = true)]
async fn runs_overlap_as_the_guests_do() {
    let log = Connection::new(guestwire_fixtures::log("agentctl-interleaved.ndjson").unwrap());
    assert_eq!(
        statuses(Supervisor::new(Format::Agentctl), log).await,
        [Status::Succeeded, Status::Incomplete]
    );
}

/// What becomes of a Pi in RPC mode that writes `output` and falls silent.
async fn status_after(output: &[&str]) -> Status {
    let (connection, _) = paced(&[(0, &output.concat()), (HOUR, "")]);
    outcome_with_stdin_open(pi().with_idle_timeout(secs(5)), connection).await.status
}

fn response(command: &str, rest: &str) -> String {
    format!("{{\"type\":\"response\",\"command\":\"{command}\",\"success\":true{rest}}}\n")
}

#[tokio::test(start_paused = true)]
async fn a_prompt_that_pi_accepts_and_never_starts_is_no_success() {
    let old = response("prompt", "");
    let new = response("prompt", r#","data":{"disposition":"started"}"#);
    let (first, other) =
        ([&new, START, &assistant("stop"), END].concat(), response("abort_retry", ""));
    assert_eq!(status_after(&[&old]).await, Status::TimedOut);
    assert_eq!(status_after(&[&first, &old]).await, Status::TimedOut);
    assert_eq!(status_after(&[&first, SETTLED, &new, &other]).await, Status::TimedOut);

    let (crashing, _) = guest(|mut remote| async move {
        remote.say(&[&first, SETTLED, &new].concat()).await;
        1
    });
    assert_eq!(outcome_with_stdin_open(pi(), crashing).await.status, Status::Failed);
}

fn back_off() -> String {
    let retry = "{\"type\":\"auto_retry_start\",\"attempt\":1,\"delayMs\":60000}\n";
    [START, &assistant("error"), END_TO_RETRY, retry].concat()
}

#[tokio::test(start_paused = true)]
async fn an_announced_back_off_is_not_silence() {
    let (connection, _) =
        paced(&[(0, &back_off()), (64, &[START, &assistant("stop"), END].concat())]);
    assert_eq!(
        outcome(pi().with_idle_timeout(secs(5)), connection).await.status,
        Status::Succeeded
    );
}

#[tokio::test(start_paused = true)]
async fn silence_counts_from_the_end_of_a_back_off() {
    let (connection, signals) = paced(&[(0, &back_off()), (HOUR, "")]);
    let outcome = outcome(pi().with_idle_timeout(secs(5)), connection).await;
    assert_eq!((outcome.status, signals.seen()), (Status::TimedOut, vec![(Terminate, secs(65))]));
}

#[tokio::test(start_paused = true)]
async fn an_open_dialog_is_not_silence_and_its_answer_is_an_event() {
    let (connection, signals) = paced(&[(0, &[START, &dialog("")].concat()), (HOUR, "")]);
    let mut guest = pi().with_idle_timeout(secs(5)).attach(connection).unwrap();
    let mut stdin = guest.take_stdin().unwrap();
    sleep(secs(100)).await;
    stdin.write_all(b"{\"type\":\"get_state\"}\n").await.unwrap();
    sleep(secs(100)).await;
    stdin
        .write_all(b"{\"type\":\"extension_ui_response\",\"id\":\"d1\",\"confirmed\":true}\n")
        .await
        .unwrap();

    let updates: Vec<_> = guest.collect().await;
    let answer = ActivityKind::input_answer("d1", Some(serde_json::json!(true).into()));
    assert!(
        updates
            .iter()
            .any(|update| matches!(update, Update::Activity(event) if event.kind == answer))
    );
    assert_eq!(signals.seen(), [(Terminate, secs(205))]);
}

#[tokio::test(start_paused = true)]
async fn silence_counts_from_a_dialogs_own_timeout() {
    let (connection, signals) =
        paced(&[(0, &[START, &dialog(",\"timeout\":30000")].concat()), (HOUR, "")]);
    outcome_with_stdin_open(pi().with_idle_timeout(secs(5)), connection).await;
    assert_eq!(signals.seen(), [(Terminate, secs(35))]);
}

#[tokio::test(start_paused = true)]
async fn a_guest_that_is_silent_with_stdin_open_gets_a_hint_while_it_waits() {
    let (connection, _) = guest(|remote| remote.stay());
    let (mut guest, started) = (pi().attach(connection).unwrap(), Instant::now());
    let Some(Update::Activity(hint)) = guest.next().await else { panic!() };
    assert!(
        matches!(hint.kind, ActivityKind::Log { message, .. } if message.contains("stdin is open"))
    );
    assert_eq!(started.elapsed(), secs(5));
    guest.cancel();
    let _open = guest.take_stdin();
    assert!(warns(&*guest.outcome().await, "stdin is open"));
}

#[tokio::test(start_paused = true)]
async fn a_guest_that_is_slow_to_start_and_then_succeeds_has_no_warning() {
    let (connection, _) = paced(&[(60, &ended())]);
    let outcome = outcome_with_stdin_open(Supervisor::new(Format::Agentctl), connection).await;
    assert_eq!((outcome.status, &outcome.warnings[..]), (Status::Succeeded, &[][..]));
}

#[tokio::test(start_paused = true)]
async fn a_timeout_names_an_open_stdin_only_if_it_is_open() {
    let silent = || guest(|remote| remote.stay()).0;
    let supervisor = || pi().with_idle_timeout(secs(1));
    assert!(warns(&*outcome_with_stdin_open(supervisor(), silent()).await, "stdin is open"));
    assert!(!warns(&*outcome(supervisor(), silent()).await, "stdin is open"));
}

/// Spends 12 tokens, 0.5 and one call every second.
async fn spend_under(budget: Budget) -> (Arc<Outcome>, Vec<u64>) {
    let call = "{\"type\":\"tool_execution_start\",\"toolCallId\":\"c\"}\n";
    let turn = assistant("toolUse") + call;
    let mut parts = vec![(0, START)];
    parts.extend([(1, turn.as_str()); 10]);
    let (connection, signals) = paced(&parts);
    let outcome = outcome(pi().with_budget(budget), connection).await;
    assert_eq!((outcome.status, outcome.cause), (Status::Cancelled, Some(Cause::Limit)));
    (outcome, signals.seen().iter().map(|(_, at)| at.as_secs()).collect())
}

#[tokio::test(start_paused = true)]
async fn a_guest_is_stopped_past_its_cost_and_not_at_it() {
    let (outcome, stopped) = spend_under(Budget::new().with_max_cost(1.0)).await;
    assert_eq!((outcome.usage.cost, stopped), (Some(1.5), vec![3]));
    assert_eq!(outcome.reason, "the cost reached 1.5000, past the budget of 1");
}

#[tokio::test(start_paused = true)]
async fn a_guest_is_stopped_past_its_tokens() {
    assert_eq!(spend_under(Budget::new().with_max_tokens(48)).await.1, [5]);
}

#[tokio::test(start_paused = true)]
async fn a_guest_is_stopped_past_its_tool_calls() {
    assert_eq!(spend_under(Budget::new().with_max_tool_calls(1)).await.1, [2]);
}

#[tokio::test(start_paused = true)]
async fn a_run_past_its_budget_is_cancelled_however_fast_it_ends() {
    let (connection, _) = paced(&[(0, &[START, &assistant("stop"), END, SETTLED].concat())]);
    let supervisor = pi().with_budget(Budget::new().with_max_tokens(1));
    assert_eq!(statuses(supervisor, connection).await, [Status::Cancelled]);
}

#[tokio::test]
async fn a_budget_that_the_format_cannot_measure_is_refused() {
    let supervisor = Supervisor::new(Format::Thyme).with_budget(Budget::new().with_max_cost(1.0));
    let error = supervisor.read(tokio::io::empty()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the format `thyme` does not report cost, so that budget cannot be kept"
    );
}

#[tokio::test(start_paused = true)]
async fn a_crash_after_a_good_ending_is_a_warning_and_no_strict_success() {
    let (connection, _) = guest(|mut remote| async move {
        remote.say(&[START, &assistant("stop"), END, SETTLED].concat()).await;
        3
    });
    let outcome = outcome(pi(), connection).await;
    assert!(outcome.is_success() && !outcome.is_strict_success() && warns(&outcome, "code 3"));
}
