//! Supervision of real child processes.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use guestwire_host::protocol::Format;
use guestwire_host::{ActivityKind, Exit, Guest, Outcome, Status, StepKind, Supervisor, Update};
use rustix::process::{Pid, WaitId, WaitIdOptions, test_kill_process_group, waitid};
use tokio::io::AsyncWriteExt;
use tokio::time::{sleep, timeout};

use crate::wire::{END, SETTLED, START, agentctl, assistant, event, result, sse};

/// Far longer than any test needs, and far shorter than its guest's `sleep`.
pub const PATIENCE: Duration = Duration::from_secs(60);
const SHORT: Duration = Duration::from_millis(300);
const LONG: Duration = Duration::from_secs(600);

/// A shell script that can print its arguments with `put "$1"`.
pub fn script(body: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command
        .arg("-c")
        .arg(format!("put() {{ printf %s \"$1\"; }}; {body}"))
        .arg("sh")
        .args(arguments);
    command
}

fn pid(id: u32) -> Pid {
    Pid::from_raw(id.try_into().unwrap()).unwrap()
}

/// A killed orphan stays in its group until init has reaped it.
async fn assert_group_ends(id: u32) {
    timeout(PATIENCE, async {
        while test_kill_process_group(pid(id)).is_ok() {
            sleep(Duration::from_millis(10)).await
        }
    })
    .await
    .expect("a process outlived its guest");
}

async fn finish(guest: Guest) -> Arc<Outcome> {
    let id = guest.process_id().unwrap();
    let outcome = timeout(PATIENCE, guest.outcome()).await.expect("supervision hung");
    assert_group_ends(id).await;
    outcome
}

async fn run(supervisor: Supervisor, body: &str, arguments: &[&str]) -> Arc<Outcome> {
    finish(supervisor.spawn(script(body, arguments)).unwrap()).await
}

/// Waits until the guest has written something, so that its traps are set.
async fn started(supervisor: Supervisor, body: &str, arguments: &[&str]) -> Guest {
    let mut guest = supervisor.spawn(script(body, arguments)).unwrap();
    timeout(PATIENCE, guest.next()).await.unwrap();
    guest
}

fn warns(outcome: &Outcome, words: &str) -> bool {
    outcome.warnings.iter().any(|note| note.message.contains(words))
}

fn ended() -> String {
    agentctl("session.ended", r#"{"reason":"completed"}"#)
}

#[tokio::test]
async fn a_provider_error_fails_a_guest_that_exits_with_zero() {
    let outcome = run(
        Supervisor::new(Format::Pi),
        "put \"$1\"",
        &[&[&assistant("error"), END, SETTLED].concat()],
    )
    .await;
    assert_eq!(
        (outcome.status, outcome.reason.as_str(), outcome.exit),
        (Status::Failed, "no credit", Some(Exit::Code(0)))
    );
}

#[tokio::test]
async fn a_signal_that_the_host_did_not_send_is_a_failure() {
    let outcome =
        run(Supervisor::new(Format::Pi), "put \"$1\"; echo dying >&2; kill -9 $$", &[START]).await;
    assert_eq!(
        (outcome.status, outcome.exit, outcome.stderr.head()),
        (Status::Failed, Some(Exit::Signal(9)), "dying\n")
    );
}

#[tokio::test]
async fn a_full_stderr_does_not_block_and_its_events_come_live() {
    let body = "head -c 200000 /dev/zero | tr '\\0' x >&2; echo >&2; put \"$1\" >&2; read -r _; put \"$2\"";
    let arguments = [event("phase", "r1", r#","title":"build""#), result("r1", "completed")];
    let mut guest = Supervisor::new(Format::Compose)
        .with_stdin(true)
        .spawn(script(body, &[&arguments[0], &arguments[1]]))
        .unwrap();
    let is_phase = |update: &Update| matches!(update, Update::Activity(it) if matches!(it.kind, ActivityKind::StepStart { kind: StepKind::Phase, .. }));
    // The guest writes its result only after the host has seen the phase.
    assert!(
        timeout(PATIENCE, guest.by_ref().any(|update| std::future::ready(is_phase(&update))))
            .await
            .unwrap()
    );
    guest.take_stdin().unwrap().write_all(b"go\n").await.unwrap();
    let outcome = finish(guest).await;
    assert_eq!((outcome.status, outcome.stderr.omitted()), (Status::Succeeded, 200_001 - 8192));
}

#[tokio::test]
async fn runs_in_quick_succession_keep_their_two_pipes_together() {
    let body = r#"for run in $(seq 300); do
        printf "$1" "$run" "$run" >&2; printf "$2" "$run"
    done"#;
    let events = event("workflow_start", "%s", "") + &event("workflow_complete", "%s", "");
    let guest = Supervisor::new(Format::Compose)
        .spawn(script(body, &[&events, &result("%s", "completed")]))
        .unwrap();
    let updates: Vec<_> = timeout(PATIENCE, guest.collect()).await.unwrap();
    let statuses: Vec<_> = updates
        .iter()
        .filter_map(|update| match update {
            Update::Activity(it) => match &it.kind {
                ActivityKind::RunEnd(outcome) => Some(outcome.status),
                _ => None,
            },
            _ => None,
        })
        .collect();
    assert_eq!(statuses, [Status::Succeeded; 300]);
}

#[tokio::test]
async fn what_a_stop_makes_a_guest_write_does_not_undo_its_ending() {
    let body = "trap 'put \"$2\"; exit' TERM; put \"$1\"; while sleep 0.05; do :; done";
    let farewell = agentctl("session.ended", r#"{"reason":"cancelled"}"#);
    let supervisor = Supervisor::new(Format::Agentctl).with_drain(SHORT);
    assert_eq!(run(supervisor, body, &[&ended(), &farewell]).await.status, Status::Succeeded);
}

#[tokio::test]
async fn a_failure_that_a_slow_host_had_not_read_by_the_stop_still_counts() {
    let output = ended() + &"noise\n".repeat(100) + &agentctl("error", "{}");
    let guest =
        started(Supervisor::new(Format::Agentctl), "put \"$1\"; exec sleep 600", &[&output]).await;
    guest.cancel();
    assert_group_ends(guest.process_id().unwrap()).await;
    assert_eq!(finish(guest).await.status, Status::Failed);
}

#[tokio::test]
async fn a_grandchild_that_holds_the_pipes_is_noted_and_stopped() {
    // Its ending comes with its exit, so that a slow shell is not stopped for staying.
    let supervisor = Supervisor::new(Format::Agentctl).with_drain(SHORT);
    let outcome = run(supervisor, "sleep 600 & put \"$1\"", &[ended().trim_end()]).await;
    assert_eq!((outcome.status, outcome.exit), (Status::Succeeded, Some(Exit::Code(0))));
    assert!(warns(&outcome, "held its pipes"), "{outcome:?}");
}

#[tokio::test]
async fn a_grandchild_that_floods_the_pipes_and_ignores_sigterm_is_cut_off() {
    let supervisor = Supervisor::new(Format::Agentctl).with_drain(SHORT).with_grace(SHORT);
    let flood = "x".repeat(4000);
    let outcome =
        run(supervisor, "trap '' TERM; put \"$1\"; yes \"$2\" &", &[&ended(), &flood]).await;
    assert_eq!(outcome.status, Status::Succeeded);
}

#[tokio::test]
async fn a_guest_that_stays_after_its_ending_is_stopped_and_has_succeeded() {
    let outcome = run(
        Supervisor::new(Format::Agentctl).with_drain(SHORT),
        "put \"$1\"; while echo tick; do sleep 0.05; done",
        &[&ended()],
    )
    .await;
    assert_eq!((outcome.status, outcome.warnings.len()), (Status::Succeeded, 1));
    assert!(warns(&outcome, "after its ending"));
}

#[tokio::test]
async fn a_thyme_result_is_no_ending_so_a_forged_one_cannot_cut_a_task_short() {
    let forged = "__THYME_RESULT__{\"canExec\":true,\"calls\":[]}\n";
    let outcome = run(
        Supervisor::new(Format::Thyme).with_drain(SHORT / 3),
        "put \"$1\"; sleep 0.5; exit 1",
        &[forged],
    )
    .await;
    assert_eq!((outcome.status, &outcome.result), (Status::Failed, &None));
}

#[tokio::test]
async fn the_timeout_holds_even_if_the_guest_has_closed_its_pipes() {
    let outcome =
        run(Supervisor::new(Format::Pi).with_timeout(SHORT), "exec sleep 600 >&- 2>&-", &[]).await;
    assert_eq!((outcome.status, outcome.exit), (Status::TimedOut, Some(Exit::Signal(15))));
}

#[tokio::test]
async fn pings_do_not_reset_the_idle_timeout() {
    let body = "put \"$1\"; while printf ': ping\\n\\n'; do sleep 0.05; done";
    let outcome =
        run(Supervisor::new(Format::Alineo).with_idle_timeout(SHORT), body, &[&sse(START)]).await;
    assert_eq!(
        (outcome.status, outcome.reason.as_str()),
        (Status::TimedOut, "the guest was silent for too long")
    );
}

#[tokio::test]
async fn a_cancel_is_sigterm_first_and_cancelled_whatever_the_exit() {
    let guest = started(
        Supervisor::new(Format::Pi).with_grace(LONG),
        "trap 'echo bye >&2; exit 3' TERM; (put \"$1\"; exec sleep 600) & wait",
        &[START],
    )
    .await;
    guest.cancel();
    let outcome = finish(guest).await;
    assert_eq!(
        (outcome.status, outcome.exit, outcome.stderr.head()),
        (Status::Cancelled, Some(Exit::Code(3)), "bye\n")
    );
}

#[tokio::test]
async fn a_group_that_ignores_sigterm_is_killed_after_the_grace_period() {
    let guest = started(
        Supervisor::new(Format::Pi).with_grace(SHORT),
        "trap '' TERM; (put \"$1\"; exec sleep 600) & wait",
        &[START],
    )
    .await;
    guest.canceller().cancel();
    let outcome = finish(guest).await;
    assert_eq!((outcome.status, outcome.exit), (Status::Cancelled, Some(Exit::Signal(9))));
}

#[tokio::test]
async fn dropping_a_guest_gives_its_group_sigterm() {
    let folder = tempfile::tempdir().unwrap();
    let farewell = folder.path().join("farewell");
    let body = "trap 'touch \"$2\"; exit' TERM; (put \"$1\"; exec sleep 600) & wait";
    let guest = started(
        Supervisor::new(Format::Pi).with_grace(LONG),
        body,
        &[START, farewell.to_str().unwrap()],
    )
    .await;
    let id = guest.process_id().unwrap();
    drop(guest);
    assert_group_ends(id).await;
    assert!(farewell.exists());
}

#[test]
fn shutting_the_runtime_down_kills_the_group() {
    let runtime = || tokio::runtime::Runtime::new().unwrap();
    let guest = runtime().block_on(started(
        Supervisor::new(Format::Pi),
        "trap '' TERM; (put \"$1\"; exec sleep 600) & wait",
        &[START],
    ));
    // Nobody is left to reap the guest, except tokio when it next starts a process.
    runtime().block_on(async {
        let id = guest.process_id().unwrap();
        let reaping = async {
            loop {
                tokio::process::Command::new("true").status().await.unwrap();
            }
        };
        tokio::select! { () = assert_group_ends(id) => {}, () = reaping => {} }
        assert_eq!(guest.outcome().await.status, Status::Incomplete);
    });
}

#[tokio::test]
async fn a_host_that_reads_nothing_holds_the_guest_back_and_its_timeout_still_fires() {
    let folder = tempfile::tempdir().unwrap();
    let done = folder.path().join("done");
    let body = "yes \"$1\" | head -n 5000; touch \"$2\"";
    let supervisor = Supervisor::new(Format::Pi).with_timeout(Duration::from_secs(1));
    let guest =
        supervisor.spawn(script(body, &[&"x".repeat(1000), done.to_str().unwrap()])).unwrap();
    assert_group_ends(guest.process_id().unwrap()).await;
    assert!(!done.exists());
    assert_eq!(finish(guest).await.status, Status::TimedOut);
}

#[tokio::test]
async fn a_slow_host_loses_nothing_to_the_drain_time() {
    let body = "yes 'some ordinary output' | head -n 2500; put \"$1\"";
    let supervisor = Supervisor::new(Format::Agentctl).with_drain(Duration::ZERO);
    let guest = supervisor.spawn(script(body, &[&ended()])).unwrap();
    assert_group_ends(guest.process_id().unwrap()).await;
    sleep(SHORT).await;
    let updates: Vec<_> = guest.collect().await;
    assert_eq!(updates.iter().filter(|update| matches!(update, Update::Item(..))).count(), 2501);
    assert!(
        matches!(updates.last(), Some(Update::Finished(outcome)) if outcome.is_success() && outcome.warnings.is_empty())
    );
}

#[tokio::test]
async fn a_child_that_is_gone_before_any_read_loses_nothing_to_limits_of_zero() {
    let zero = Duration::ZERO;
    let supervisor = Supervisor::new(Format::Agentctl).with_timeout(zero).with_drain(zero);
    let guest = supervisor.spawn(script("put \"$1\"; echo bye >&2", &[&ended()])).unwrap();
    // This blocks the runtime, which therefore hears of neither the output nor the exit.
    let exited = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    waitid(WaitId::Pid(pid(guest.process_id().unwrap())), exited).unwrap();
    let outcome = finish(guest).await;
    assert!(outcome.is_strict_success() && outcome.warnings.is_empty(), "{outcome:?}");
    assert_eq!(outcome.stderr.head(), "bye\n");
}

#[tokio::test]
async fn the_guest_reads_what_the_host_writes_up_to_the_close() {
    let mut guest =
        Supervisor::new(Format::Agentctl).with_stdin(true).spawn(Command::new("cat")).unwrap();
    let mut stdin = guest.take_stdin().unwrap();
    stdin.write_all(ended().as_bytes()).await.unwrap();
    stdin.shutdown().await.unwrap();
    let outcome = finish(guest).await;
    assert_eq!((outcome.status, outcome.exit), (Status::Succeeded, Some(Exit::Code(0))));
}

#[tokio::test]
async fn a_missing_program_is_an_error() {
    let error = Supervisor::new(Format::Pi).spawn(Command::new("/no/such/guest")).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::NotFound);
}

/// Writes each frame after a pause, and then keeps the body open.
async fn read_body(supervisor: Supervisor, frames: Vec<String>) -> Arc<Outcome> {
    let (mut server, body) = tokio::io::duplex(64);
    let serve = async {
        for frame in frames {
            sleep(Duration::from_secs(3)).await;
            _ = server.write_all(frame.as_bytes()).await;
        }
        std::future::pending().await
    };
    tokio::select! { outcome = supervisor.read(body).unwrap().outcome() => outcome, never = serve => never }
}

#[tokio::test(start_paused = true)]
async fn an_http_body_is_watched_by_the_same_clocks() {
    let supervisor = || Supervisor::new(Format::Alineo).with_idle_timeout(Duration::from_secs(5));
    let stream = |middle: &str| {
        [vec![sse(START)], vec![middle.to_owned(); 10], vec![sse(&[END, "[DONE]"].concat())]]
            .concat()
    };
    assert_eq!(
        read_body(supervisor(), stream(&sse(r#"{"type":"text","text":"hm"}"#))).await.status,
        Status::Succeeded
    );
    assert_eq!(read_body(supervisor(), stream(": ping\n\n")).await.status, Status::TimedOut);
}

#[tokio::test(start_paused = true)]
async fn waiting_for_the_host_is_not_silence() {
    let body = sse(&[
        START.to_owned(),
        "{\"type\":\"turn_start\"}\n".repeat(100),
        END.into(),
        "[DONE]".into(),
    ]
    .concat());
    let guest = Supervisor::new(Format::Alineo)
        .with_idle_timeout(Duration::from_secs(5))
        .read(std::io::Cursor::new(body))
        .unwrap();
    sleep(LONG).await;
    assert_eq!(guest.outcome().await.status, Status::Succeeded);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_flood_from_a_process_that_cannot_be_traced_does_not_carry_the_wait_on() {
    let supervisor = Supervisor::new(Format::Pi).with_drain(SHORT);
    let body =
        "(setsid env -i /bin/sh -c 'sleep 0.2; exec yes \"$0\"' \"$1\" >&2 &); exec sleep 600";
    let mut guest = started(supervisor, body, &[&"x".repeat(999)]).await;
    guest.cancel();
    assert_group_ends(guest.process_id().unwrap()).await;
    // Nothing is taken until the drain time is over, so all that comes was read by then.
    sleep(2 * SHORT).await;
    let is_item = |update: &Update| std::future::ready(matches!(update, Update::Item(..)));
    let lines = timeout(PATIENCE, guest.by_ref().filter(is_item).count()).await.unwrap();
    // That is two reads of at most 1 MiB after the exit, and a little from before it.
    assert!(lines < 2200, "{lines}");
    let outcome = guest.outcome().await;
    assert!(outcome.status == Status::Cancelled && warns(&outcome, "could not be traced"));
}

#[tokio::test]
async fn a_guest_whose_arguments_say_so_may_wait_for_its_first_command() {
    for (format, arguments) in
        [(Format::Pi, &["--mode", "rpc"][..]), (Format::Claude, &["--input-format=stream-json"])]
    {
        let supervisor = Supervisor::new(format).with_stdin(true).with_idle_timeout(SHORT / 10);
        let guest = supervisor.spawn(script("read -r _", arguments)).unwrap();
        sleep(SHORT).await;
        guest.cancel();
        assert_eq!(finish(guest).await.status, Status::Cancelled, "{format}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_guest_that_the_terminal_suspends_gets_a_hint() {
    let mut guest = Supervisor::new(Format::Pi).spawn(script("kill -s TTIN 0", &[])).unwrap();
    let Some(Update::Activity(hint)) = timeout(PATIENCE, guest.next()).await.unwrap() else {
        panic!()
    };
    assert!(
        matches!(hint.kind, ActivityKind::Warning { message, .. } if message.contains("terminal"))
    );
    guest.cancel();
    assert_eq!(finish(guest).await.status, Status::Cancelled);
}

/// A guest that starts `tool` in a session of its own, and the tool's process id.
#[cfg(target_os = "linux")]
async fn guest_with_tool(tool: &str, then: &str) -> (Guest, u32) {
    let body = format!("{tool}\nread -r _; {then}");
    let supervisor = Supervisor::new(Format::Pi).with_stdin(true).with_grace(SHORT);
    let mut guest = supervisor.spawn(script(&body, &[])).unwrap();
    let Some(Update::Item(_, line)) = timeout(PATIENCE, guest.next()).await.unwrap() else {
        panic!()
    };
    (guest, str::from_utf8(&line.bytes).unwrap().trim().parse().unwrap())
}

#[cfg(target_os = "linux")]
const TOOL: &str = "setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 600 >&- 2>&-' &";

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_crash_stops_the_tools_in_other_groups_and_no_other_guests() {
    let (other, other_tool) = guest_with_tool(TOOL, "exit 0").await;
    let (guest, tool) = guest_with_tool(TOOL, "kill -9 $$").await;
    assert_eq!(finish(guest).await.exit, Some(Exit::Signal(9)));
    assert_group_ends(tool).await;
    assert!(test_kill_process_group(pid(other_tool)).is_ok());

    other.cancel();
    assert_group_ends(other_tool).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_tool_that_cleared_its_environment_is_known_from_having_been_below_the_guest() {
    let (guest, tool) = guest_with_tool(&format!("env -i {TOOL}"), "exit 3").await;
    sleep(Duration::from_millis(1200)).await;
    finish(guest).await;
    assert_group_ends(tool).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_daemon_outlives_a_guest_that_exits_well() {
    let (guest, daemon) = guest_with_tool(TOOL, "exit 0").await;
    finish(guest).await;
    rustix::process::kill_process(pid(daemon), rustix::process::Signal::KILL).unwrap();
}
