//! Laws 7 to 9 of `docs/architecture.md`. Conversations are played through a supervised guest, on a
//! simulated clock, and are cut, chunked and mixed with stderr at random.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use guestwire_host::protocol::{Format, Json};
use guestwire_host::{
    Activity, ActivityKind, Connection, Exit, ExitFile, Follower, LogFollower, LogReader, Status,
    Supervisor, Update,
};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use serde_json::json;
use tokio::io::{AsyncWriteExt, duplex};
use tokio::time::sleep;

use crate::outcomes;
use crate::wire::{END, SETTLED, START, assistant};

/// In each of these recordings, every prompt has a run of its own, and none leaves a sub-agent at work.
const CLAUDE: [&str; 7] = [
    "allow-deny",
    "edited-input",
    "hook-ask",
    "interrupt",
    "model-mode",
    "question",
    "queued-interrupt",
];

#[derive(Debug, Clone)]
struct Line {
    is_sent: bool,
    text: String,
}

impl Line {
    fn has_type(&self, types: [&str; 2]) -> bool {
        let tag = Json::from_json(&self.text).unwrap().get("type").unwrap().to_text().unwrap();
        types.contains(&tag.as_str())
    }

    fn is_prompt(&self) -> bool {
        self.is_sent && self.has_type(["user", "prompt"])
    }

    fn is_ending(&self) -> bool {
        self.has_type(["result", "agent_settled"])
    }
}

fn claude(name: &str) -> Vec<Line> {
    let path = format!("claude-both/{name}-2.1.358.both.jsonl");
    let log = str::from_utf8(guestwire_fixtures::log(&path).unwrap()).unwrap();
    let line = |entry: Json| Line {
        is_sent: entry.get("dir").unwrap().as_str() == "\"in\"",
        text: format!("{}\n", entry.get("record").unwrap().as_str()),
    };
    log.lines().map(|entry| line(Json::from_json(entry).unwrap())).collect()
}

/// A turn for each stop reason. Each has a dialog.
fn pi(stop_reasons: Vec<&str>) -> Vec<Line> {
    let turn = |(number, stop_reason)| {
        let id = format!("p{number}");
        let lines = [
            (true, json!({"type": "prompt", "id": id, "message": "go"}).to_string()),
            (false, json!({"type": "response", "id": id, "command": "prompt", "success": true, "data": {"disposition": "started"}}).to_string()),
            (false, START.into()),
            (false, json!({"type": "extension_ui_request", "id": id, "method": "confirm"}).to_string()),
            (true, json!({"type": "extension_ui_response", "id": id, "confirmed": true}).to_string()),
            (false, assistant(stop_reason)),
            (false, END.into()),
            (false, SETTLED.into()),
        ];
        lines.map(|(is_sent, text)| Line { is_sent, text: format!("{}\n", text.trim_end()) })
    };
    stop_reasons.into_iter().enumerate().flat_map(turn).collect()
}

#[derive(Debug, Clone, Copy)]
enum Ending {
    Exits(i32),
    /// It stays until its time limit.
    Hangs,
}

#[derive(Debug, Clone)]
struct Play {
    format: Format,
    lines: Vec<Line>,
    chunk: usize,
    /// Stderr gets a line after every so many.
    noise_period: usize,
    ending: Ending,
}

impl Play {
    fn count(&self, test: fn(&Line) -> bool) -> usize {
        self.lines.iter().filter(|line| test(line)).count()
    }
}

fn plays() -> impl Strategy<Value = Play> {
    let stop_reasons = prop::collection::vec(prop::sample::select(&["stop", "error"]), 1..4);
    let conversation = prop_oneof![
        2 => prop::sample::select(&CLAUDE).prop_map(|name| (Format::Claude, claude(name))),
        1 => stop_reasons.prop_map(|reasons| (Format::Pi, pi(reasons))),
    ];
    let ending = prop::sample::select(&[Ending::Exits(0), Ending::Exits(3), Ending::Hangs]);
    let cut = (any::<Index>(), any::<bool>());
    (conversation, cut, 40..4000_usize, 1..20_usize, ending).prop_map(
        |((format, mut lines), (place, is_after_prompt), chunk, noise_period, ending)| {
            let first = lines.iter().position(Line::is_prompt).unwrap();
            let is_place = |at: &usize| !is_after_prompt || lines[*at].is_prompt();
            let places: Vec<_> = (first..lines.len()).filter(is_place).collect();
            lines.truncate(place.get(&places) + 1);
            Play { format, lines, chunk, noise_period, ending }
        },
    )
}

struct Played {
    activities: Vec<Activity>,
    /// After each line, how many outcomes the host had.
    outcomes_so_far: Vec<usize>,
}

async fn perform(play: &Play, recording: &Path) -> Played {
    let [(mut stdout, our_stdout), (mut stderr, our_stderr), (_stdin, our_stdin)] =
        [(); 3].map(|()| duplex(1 << 20));
    let (exit, exited) = tokio::sync::oneshot::channel();
    let connection = Connection::new(our_stdout)
        .with_stderr(our_stderr)
        .with_stdin(our_stdin)
        .with_exit(async { exited.await.ok() });
    let supervisor = Supervisor::new(play.format).with_timeout(Duration::from_secs(600));
    let mut guest = supervisor.with_recording(recording).attach(connection).unwrap();
    let (mut stdin, seen) = (guest.take_stdin().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let activities = Arc::clone(&seen);
    let host = tokio::spawn(async move {
        while let Some(update) = guest.next().await {
            if let Update::Activity(activity) = update {
                activities.lock().unwrap().push(activity);
            }
        }
    });
    let mut outcomes_so_far = Vec::new();
    for (index, line) in play.lines.iter().enumerate() {
        for chunk in line.text.as_bytes().chunks(play.chunk) {
            if line.is_sent { stdin.write_all(chunk).await } else { stdout.write_all(chunk).await }
                .unwrap();
            sleep(Duration::from_millis(1)).await;
        }
        outcomes_so_far.push(outcomes(&seen.lock().unwrap()).len());
        if index % play.noise_period == 0 {
            stderr.write_all(b"noise\n").await.unwrap();
        }
    }
    if let Ending::Exits(code) = play.ending {
        drop((stdout, stderr));
        exit.send(Exit::Code(code)).unwrap();
    }
    host.await.unwrap();
    Played { activities: std::mem::take(&mut seen.lock().unwrap()), outcomes_so_far }
}

/// `law` also gets the prefix of the recording.
fn check(law: impl Fn(&Play, Played, &Path) -> TestCaseResult) {
    let config = Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    };
    let folder = tempfile::tempdir().unwrap();
    let prefix = folder.path().join("run");
    let result = TestRunner::new(config).run(&plays(), |play| {
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        law(&play, runtime.unwrap().block_on(perform(&play, &prefix)), &prefix)
    });
    if let Err(failure) = result {
        panic!("{failure:.2000}", failure = failure.to_string());
    }
}

#[test]
fn every_prompt_gets_its_own_outcome() {
    check(|play, played, _| {
        let (prompts, answered) = (play.count(Line::is_prompt), play.count(Line::is_ending));
        let outcomes = outcomes(&played.activities);
        // A time limit between prompts has an entry too.
        let extra = usize::from(matches!(play.ending, Ending::Hangs) && prompts == answered);
        prop_assert_eq!(outcomes.len(), prompts + extra);
        let expected = match play.ending {
            Ending::Exits(0) => Status::Incomplete,
            Ending::Exits(_) => Status::Failed,
            Ending::Hangs => Status::TimedOut,
        };
        for unanswered in &outcomes[answered..] {
            prop_assert_eq!(unanswered.status, expected);
        }
        Ok(())
    });
}

#[test]
fn an_outcome_comes_when_its_ending_is_read() {
    check(|play, played, _| {
        let mut endings = 0;
        for (line, outcomes) in play.lines.iter().zip(played.outcomes_so_far) {
            endings += usize::from(line.is_ending());
            prop_assert_eq!(outcomes, endings);
        }
        Ok(())
    });
}

#[test]
fn a_recording_gives_the_live_events_again() {
    check(|play, played, prefix| {
        let read = |extension| std::fs::read(prefix.with_extension(extension)).unwrap();
        let ending = ExitFile::parse(str::from_utf8(&read("exit")).unwrap()).unwrap();
        let follower =
            Follower::new(play.format).with_exit_file(ending).with_stdin_file(read("stdin"));
        let (stdout, stderr) = (read("stdout"), read("stderr"));
        let updates =
            LogReader::new(LogFollower::new(follower), &stdout[..]).with_stderr(&stderr[..]);
        let activity = |it| if let Ok(Update::Activity(it)) = it { Some(it) } else { None };
        let replayed: Vec<_> = updates.filter_map(activity).collect();
        prop_assert_eq!(replayed.len(), played.activities.len());
        for (replayed, live) in replayed.iter().zip(&played.activities) {
            prop_assert_eq!(replayed.to_json(), live.to_json());
        }
        let has_prompt = |it: &Activity| matches!(it.kind, ActivityKind::Prompt { .. });
        prop_assert!(play.format == Format::Pi || replayed.iter().any(has_prompt));
        Ok(())
    });
}
