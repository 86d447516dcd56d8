//! A guest in memory, attached as a remote one is. Tests that use it run on a simulated clock.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use guestwire_host::{Connection, Exit, StopSignal};
use tokio::io::{
    AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader, DuplexStream, ReadBuf, duplex,
};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};

/// What a real pipe holds.
const PIPE: usize = 64 << 10;

/// The guest's end.
pub struct Remote {
    pub stdout: DuplexStream,
    pub stderr: DuplexStream,
    stdin: BufReader<DuplexStream>,
}

/// Each signal that a guest got, and when.
#[derive(Clone, Default)]
pub struct Signals(Arc<Mutex<Vec<(StopSignal, Duration)>>>);

impl Signals {
    pub fn seen(&self) -> Vec<(StopSignal, Duration)> {
        self.0.lock().unwrap().clone()
    }
}

/// A guest that runs `script`, exits with what that returns, and dies at `fatal`.
pub fn guest_that_dies_at<F>(
    fatal: Option<StopSignal>,
    script: impl FnOnce(Remote) -> F,
) -> (Connection, Signals)
where
    F: Future<Output = i32> + Send + 'static,
{
    let [(stdout, our_stdout), (stderr, our_stderr), (stdin, our_stdin)] =
        [(); 3].map(|()| duplex(PIPE));
    let script = script(Remote { stdout, stderr, stdin: BufReader::new(stdin) });
    let (kill, mut killed) = mpsc::unbounded_channel();
    let process = tokio::spawn(async move {
        tokio::select! {
            code = script => Exit::Code(code),
            Some(signal) = killed.recv() => Exit::Signal(signal),
        }
    });
    let (signals, started) = (Signals::default(), Instant::now());
    let log = signals.clone();
    let connection = Connection::new(our_stdout)
        .with_stderr(our_stderr)
        .with_stdin(our_stdin)
        .with_exit(async { process.await.unwrap() })
        .with_stop(move |signal| {
            log.0.lock().unwrap().push((signal, started.elapsed()));
            if Some(signal) == fatal {
                _ = kill.send(if signal == StopSignal::Kill { 9 } else { 15 });
            }
            async {}
        });
    (connection, signals)
}

pub fn guest<F>(script: impl FnOnce(Remote) -> F) -> (Connection, Signals)
where
    F: Future<Output = i32> + Send + 'static,
{
    guest_that_dies_at(Some(StopSignal::Terminate), script)
}

/// A guest that writes each part after its pause, in seconds, and exits with 0.
pub fn paced(parts: &[(u64, &str)]) -> (Connection, Signals) {
    let parts: Vec<_> = parts.iter().map(|(pause, part)| (*pause, part.to_string())).collect();
    guest(|mut remote| async move {
        for (pause, part) in parts {
            sleep(secs(pause)).await;
            remote.say(&part).await;
        }
        0
    })
}

impl Remote {
    pub async fn say(&mut self, text: &str) {
        _ = self.stdout.write_all(text.as_bytes()).await;
    }

    /// The next line of stdin as JSON, or `null` at its end.
    pub async fn hear(&mut self) -> serde_json::Value {
        let mut line = String::new();
        self.stdin.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap_or_default()
    }

    /// Answers `command` as Pi does.
    pub async fn reply(&mut self, command: &serde_json::Value, data: serde_json::Value) {
        let mut response = serde_json::json!({"id": command["id"], "type": "response", "command": command["type"], "success": true});
        if !data.is_null() {
            response["data"] = data;
        }
        self.say(&format!("{response}\n")).await;
    }

    /// Keeps its pipes open, and does nothing more.
    pub async fn stay(self) -> i32 {
        std::future::pending().await
    }
}

/// A connection that is reset.
pub struct Reset;

impl AsyncRead for Reset {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        _: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Poll::Ready(Err(io::ErrorKind::ConnectionReset.into()))
    }
}

pub const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}
