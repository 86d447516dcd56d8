//! A recording is judged as its guest was. The clock is simulated.

use std::io::Cursor;
use std::path::Path;

use futures_util::StreamExt;
use guestwire_host::ExitFile;
use guestwire_host::protocol::Format;
use guestwire_host::{
    ActivityKind, Budget, Cause, Connection, Follower, Pipe, Status, StopSignal, Supervisor, Update,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::sleep;

use crate::recording;
use crate::remote::{Reset, guest, guest_that_dies_at, paced, secs};
use crate::wire::{END, SETTLED, START, agentctl, assistant, event, result};

type Verdict = (Status, Option<Cause>);

const SUCCEEDED: Verdict = (Status::Succeeded, None);
const TIMED_OUT: Verdict = (Status::TimedOut, Some(Cause::Timeout));
const CUT_OFF: Verdict = (Status::Incomplete, Some(Cause::CutOff));

fn verdicts(updates: impl IntoIterator<Item = Update>) -> Vec<Verdict> {
    let verdict = |update| match update {
        Update::Activity(activity) => match activity.kind {
            ActivityKind::RunEnd(outcome) => Some((outcome.status, outcome.cause)),
            _ => None,
        },
        _ => None,
    };
    updates.into_iter().filter_map(verdict).collect()
}

/// Reads the recording `run` in `folder`, a few bytes at a time.
fn replay(format: Format, folder: &Path) -> Vec<Verdict> {
    let read = |name| std::fs::read(folder.join(name)).unwrap();
    let ending = ExitFile::parse(str::from_utf8(&read("run.exit")).unwrap()).unwrap();
    let (stdout, stderr) = (read("run.stdout"), read("run.stderr"));
    let (mut stdout, mut stderr) = (stdout.chunks(7), stderr.chunks(7));
    let mut follower = Follower::new(format).with_both_pipes(true);
    follower = follower.with_exit_file(ending);
    let mut updates = Vec::new();
    while !matches!(updates.last(), Some(Update::Finished(_))) {
        if let Some(pipe) = follower.needs() {
            match if pipe == Pipe::Stdout { stdout.next() } else { stderr.next() } {
                Some(bytes) => follower.feed(pipe, bytes).unwrap(),
                None => follower.close(pipe).unwrap(),
            }
        } else if let Some(update) = follower.next_update() {
            updates.push(update);
        } else {
            follower.finish(ending.exit).unwrap();
        }
    }
    verdicts(updates)
}

/// The guest has a minute, its stdin stays open, and its recording must give what it gave.
async fn record(format: Format, budget: Budget, connection: Connection) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    let supervisor = Supervisor::new(format)
        .with_timeout(secs(60))
        .with_budget(budget)
        .with_recording(folder.path().join("run"));
    let live = verdicts(supervisor.attach(connection).unwrap().collect::<Vec<_>>().await);
    assert_eq!(replay(format, folder.path()), live);
    live
}

fn ended(reason: &str) -> String {
    agentctl("session.ended", &format!(r#"{{"reason":"{reason}"}}"#))
}

/// A guest that writes `first`, and `last` when it has ignored the signal at `stopped_at` for a second.
fn with_last_words(first: String, stopped_at: u64, last: String) -> Connection {
    let (connection, _) = guest_that_dies_at(Some(StopSignal::Kill), |mut remote| async move {
        remote.say(&first).await;
        sleep(secs(stopped_at + 1)).await;
        remote.say(&last).await;
        0
    });
    connection
}

/// What is a success for Thyme if it is all that the task wrote.
fn forged_result() -> Vec<u8> {
    recording("thyme/cloud-forged-marker.stdout")[..133].to_vec()
}

#[tokio::test(start_paused = true)]
async fn it_has_the_raw_bytes_and_the_ending() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.b.stdout"), "an earlier and longer recording").unwrap();
    let (connection, _) = guest(|mut remote| async move {
        remote.stdout.write_all(b"\xFF{ torn\r\n").await.unwrap();
        remote.stderr.write_all(b"no newline").await.unwrap();
        remote.stay().await
    });
    let supervisor =
        Supervisor::new(Format::Pi).with_timeout(secs(1)).with_recording(folder.path().join("a.b"));
    supervisor.attach(connection).unwrap().outcome().await;
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert_eq!(read("a.b.stdout"), b"\xFF{ torn\r\n");
    assert_eq!(read("a.b.stderr"), b"no newline");
    assert_eq!(read("a.b.exit"), b"signal 15\nstopped\nstop timeout 9 0\n");
}

#[tokio::test(start_paused = true)]
async fn a_good_ending_after_the_timeout_is_no_success() {
    let guest = with_last_words(agentctl("session.started", "{}"), 60, ended("completed"));
    assert_eq!(record(Format::Agentctl, Budget::new(), guest).await, [TIMED_OUT]);
}

#[tokio::test(start_paused = true)]
async fn an_ending_whose_line_was_still_open_at_the_timeout_is_no_success() {
    let (guest, _) = paced(&[(0, ended("completed").trim_end()), (600, "")]);
    assert_eq!(record(Format::Agentctl, Budget::new(), guest).await, [TIMED_OUT]);
}

#[tokio::test(start_paused = true)]
async fn what_a_stop_makes_a_guest_write_does_not_undo_its_ending() {
    let guest = with_last_words(ended("completed"), 2, ended("cancelled"));
    assert_eq!(record(Format::Agentctl, Budget::new(), guest).await, [SUCCEEDED]);
}

#[tokio::test(start_paused = true)]
async fn a_timeout_between_prompts_has_its_own_entry() {
    let accepted =
        r#"{"type":"response","command":"prompt","success":true,"data":{"disposition":"started"}}"#;
    let run = [accepted, "\n", START, &assistant("stop"), END, SETTLED].concat();
    let (guest, _) = paced(&[(0, &run), (600, "")]);
    assert_eq!(record(Format::Pi, Budget::new(), guest).await, [SUCCEEDED, TIMED_OUT]);
}

#[tokio::test(start_paused = true)]
async fn a_stop_has_its_place_in_both_pipes() {
    let (guest, _) = guest(|mut remote| async move {
        let events = event("workflow_complete", "r1", "") + &event("workflow_start", "r2", "");
        remote.say(&result("r1", "completed")).await;
        remote.stderr.write_all(events.as_bytes()).await.unwrap();
        remote.stay().await
    });
    assert_eq!(record(Format::Compose, Budget::new(), guest).await, [SUCCEEDED, TIMED_OUT]);
}

#[tokio::test(start_paused = true)]
async fn a_run_that_ended_well_past_its_budget_is_no_success() {
    let run = [START, &assistant("stop"), END, SETTLED].concat();
    for budget in [Budget::new().with_max_tokens(1), Budget::new().with_max_cost(1e-9)] {
        let verdicts = record(Format::Pi, budget, paced(&[(0, &run)]).0).await;
        assert_eq!(verdicts, [(Status::Cancelled, Some(Cause::Limit))]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_read_error_is_no_ending() {
    let guest = Connection::new(Cursor::new(forged_result()).chain(Reset));
    assert_eq!(record(Format::Thyme, Budget::new(), guest).await, [CUT_OFF]);
}

#[tokio::test(start_paused = true)]
async fn the_stop_that_follows_a_read_error_is_neither_a_crash_nor_a_cancel() {
    let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
    let guest = Connection::new(Cursor::new(START).chain(Reset))
        .with_stop(move |signal| {
            stop.send(signal).unwrap();
            async {}
        })
        .with_exit(async move { stopped.recv().await.map(|_| guestwire_host::Exit::Signal(15)) });
    assert_eq!(record(Format::Pi, Budget::new(), guest).await, [CUT_OFF]);
}

#[tokio::test(start_paused = true)]
async fn the_end_of_an_unfinished_recording_is_no_ending() {
    let folder = tempfile::tempdir().unwrap();
    let (connection, _) = guest(|mut remote| async move {
        remote.stdout.write_all(&forged_result()).await.unwrap();
        remote.stay().await
    });
    let supervisor = Supervisor::new(Format::Thyme).with_recording(folder.path().join("run"));
    let _running = supervisor.attach(connection).unwrap();
    sleep(secs(1)).await;
    assert_eq!(replay(Format::Thyme, folder.path()), [CUT_OFF]);
}

#[tokio::test]
async fn a_guest_that_cannot_start_leaves_the_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("run.stdout"), "earlier").unwrap();
    let supervisor = Supervisor::new(Format::Pi).with_recording(folder.path().join("run"));
    supervisor.spawn(std::process::Command::new("/no/such/guest")).unwrap_err();
    assert_eq!(std::fs::read(folder.path().join("run.stdout")).unwrap(), b"earlier");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[tokio::test(start_paused = true)]
async fn a_failure_to_write_in_mid_run_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("run.stdout")).unwrap();
    let supervisor = Supervisor::new(Format::Agentctl).with_recording(folder.path().join("run"));
    let mut guest = supervisor.read(Cursor::new(ended("completed"))).unwrap();
    while guest.next().await.is_some() {}
    assert_eq!(guest.take_recording_error().unwrap().kind(), std::io::ErrorKind::StorageFull);
    assert!(guest.outcome().await.errors[0].message.contains("run.stdout"));
    assert_eq!(std::fs::read(folder.path().join("run.exit")).unwrap(), b"unknown\nunfinished\n");
}
