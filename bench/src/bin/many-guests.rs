//! 500 replayed guests at once under one host, and 500 sessions, beside plain tokio children. It needs Linux.
//!
//! It fails if an outcome is wrong, or if guestwire's host takes 100 MiB or more.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Instant;

use futures_util::StreamExt;
use guestwire_host::protocol::Format;
use guestwire_host::session::{Agent, Event, Session};
use guestwire_host::{Exit, Status, Supervisor};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::process::Command;
use tokio::sync::Barrier;
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const GUESTS: usize = 500;
const TURNS: usize = 10;
const MAX_MIB: f64 = 100.0;

/// It stands in for Claude Code. For each prompt it asks for one approval, and gets 4 kB from the tool.
const AGENT: &str = r#"output=$(printf '%4000s' .) turn=0
while read -r _; do
    turn=$((turn + 1))
    echo '{"type":"system","subtype":"init","session_id":"s"}'
    echo '{"type":"assistant","message":{"id":"m'$turn'","role":"assistant","content":[{"type":"tool_use","id":"c'$turn'","name":"Bash","input":{"command":"ls"}}]}}'
    echo '{"type":"control_request","request_id":"q'$turn'","request":{"subtype":"can_use_tool","tool_name":"Bash","tool_use_id":"c'$turn'","input":{"command":"ls"}}}'
    read -r _
    echo '{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"c'$turn'","content":"'"$output"'"}]}}'
    echo '{"type":"result","subtype":"success","is_error":false,"result":"Turn '$turn'.","session_id":"s"}'
done"#;

/// A recording, and how its last run ends.
struct Replay {
    recording: &'static str,
    format: Format,
    status: Status,
}

static REPLAYS: [Replay; 5] = [
    Replay { recording: "pi/long-run-1.10.0.jsonl", format: Format::Pi, status: Status::Succeeded },
    Replay { recording: "pi/long-run-0.80.2.jsonl", format: Format::Pi, status: Status::Succeeded },
    Replay {
        recording: "alineo/long-run-pi1.10.0.sse",
        format: Format::Alineo,
        status: Status::Succeeded,
    },
    Replay {
        recording: "agentctl/long-run.ndjson",
        format: Format::Agentctl,
        status: Status::Succeeded,
    },
    Replay {
        recording: "pi/rpc-killed-1.10.0.jsonl",
        format: Format::Pi,
        status: Status::Incomplete,
    },
];

impl Replay {
    fn path(&self, folder: &Path) -> PathBuf {
        folder.join(self.recording.replace('/', "-"))
    }

    /// It writes two lines, and the rest only once its stdin is closed, so that all guests run at once.
    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", r#"head -n 2 "$0"; read -r _; exec tail -n +3 "$0""#]);
        command.arg(self.path(folder));
        command
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [] => compare(),
        [contestant, folder] => host(contestant, Path::new(folder)),
        _ => Err("usage: many-guests".into()),
    }
}

/// Each contestant gets a process of its own, since a process has one peak.
fn compare() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for replay in &REPLAYS {
        let recording = guestwire_fixtures::recording(replay.recording).ok_or(replay.recording)?;
        std::fs::write(replay.path(folder.path()), recording.bytes)?;
    }
    // A guest takes four descriptors, and the usual soft limit is 1,024.
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;

    println!("| Host | Peak memory | Time |\n|---|--:|--:|");
    for contestant in ["baseline", "guestwire", "sessions"] {
        let mut host = std::process::Command::new(std::env::current_exe()?);
        if !host.arg(contestant).arg(folder.path()).status()?.success() {
            return Err(format!("{contestant} failed").into());
        }
    }
    Ok(())
}

fn host(contestant: &str, folder: &Path) -> Result<()> {
    let (started, is_baseline) = (Instant::now(), contestant == "baseline");
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    runtime.block_on(async {
        let (all_running, mut guests) = (Arc::new(Barrier::new(GUESTS)), JoinSet::new());
        for replay in REPLAYS.iter().cycle().take(GUESTS) {
            let (command, all_running) = (replay.command(folder), Arc::clone(&all_running));
            match contestant {
                "baseline" => guests.spawn(read_lines(command, all_running)),
                "sessions" => guests.spawn(chat(all_running)),
                _ => guests.spawn(supervise(replay, command, all_running)),
            };
        }
        while let Some(guest) = guests.join_next().await {
            guest??;
        }
        Result::Ok(())
    })?;
    let peak = peak_mib()?;
    println!("| {contestant} | {peak:.0} MiB | {:.1} s |", started.elapsed().as_secs_f64());
    if !is_baseline && peak >= MAX_MIB {
        return Err(format!("the host took {peak:.0} MiB, and its bound is {MAX_MIB}").into());
    }
    Ok(())
}

async fn supervise(replay: &Replay, command: Command, all_running: Arc<Barrier>) -> Result<()> {
    let mut guest = Supervisor::new(replay.format).with_stdin(true).spawn(command)?;
    guest.next().await;
    all_running.wait().await;
    let outcome = guest.outcome().await;
    if (outcome.status, outcome.exit) != (replay.status, Some(Exit::Code(0))) {
        return Err(format!("{} gave {}", replay.recording, outcome.to_json()).into());
    }
    Ok(())
}

/// In each turn, every session has its approval open before any gives it.
async fn chat(all_asking: Arc<Barrier>) -> Result<()> {
    let mut command = Command::new("sh");
    command.args(["-c", AGENT, "agent"]);
    let session = Session::builder(Agent::claude(command)).spawn().await?;
    for number in 1..=TURNS {
        let mut turn = session.prompt("Go on.").start().await?;
        while let Some(event) = turn.next().await {
            if let Event::Approval(approval) = event {
                all_asking.wait().await;
                approval.allow();
            }
        }
        let outcome = turn.outcome().await;
        if (outcome.status, outcome.tool_calls) != (Status::Succeeded, Some(1))
            || outcome.text != Some(format!("Turn {number}."))
        {
            return Err(format!("turn {number} gave {}", outcome.to_json()).into());
        }
    }
    session.close().await;
    Ok(())
}

/// Parses each line that holds JSON, and judges nothing.
async fn read_lines(mut command: Command, all_running: Arc<Barrier>) -> Result<()> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let mut lines = FramedRead::new(child.stdout.take().ok_or("no stdout")?, LinesCodec::new());
    lines.next().await;
    all_running.wait().await;
    child.stdin = None;
    while let Some(line) = lines.next().await {
        let line = line?;
        if let Some(start) = line.find('{') {
            std::hint::black_box(serde_json::from_str::<serde_json::Value>(&line[start..])?);
        }
    }
    child.wait().await?;
    Ok(())
}

/// The most that this process has had resident.
fn peak_mib() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.ok_or("no VmHWM in /proc/self/status")?.trim().parse::<f64>()? / 1024.0)
}
