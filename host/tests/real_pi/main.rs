//! The client and the supervisor against the real Pi, whose model is a scripted server on loopback.
//!
//! `interop/run` installs Pi, names it in `GUESTWIRE_PI`, and runs this.

#![cfg(all(unix, feature = "tokio"))]

mod dialogs;
mod hooks;
mod model;
mod session;

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use guestwire_host::pi::{Client, PromptLimits, Prompted};
use guestwire_host::protocol::Format;
use guestwire_host::protocol::pi::rpc::Prompt;
use guestwire_host::{Exit, Outcome, Status, Supervisor};
use serde_json::json;
use tempfile::TempDir;

use crate::model::Move;

const NO_EXTENSION: &str = "export default () => {};";

/// A limit that Pi does not reach by being slow, even on a loaded machine. Tests [`skip`] past it.
const LIMIT: Duration = Duration::from_secs(120);

/// A scratch home for Pi, with one extension and a model of its own.
struct Pi(TempDir);

impl Pi {
    fn new(extension: &str, moves: Vec<Move>) -> Self {
        let url = format!("http://127.0.0.1:{}/v1", model::serve(moves));
        let provider = json!({"baseUrl": url, "api": "openai-completions", "apiKey": "none", "models": [{"id": "small"}]});
        let settings =
            json!({"retry": {"maxRetries": 1, "baseDelayMs": 50, "provider": {"maxRetries": 0}}});
        let home = tempfile::tempdir().unwrap();
        let write = |name, text: &str| std::fs::write(home.path().join(name), text).unwrap();
        write("models.json", &json!({"providers": {"mock": provider}}).to_string());
        write("settings.json", &settings.to_string());
        write("extension.js", extension);
        Self(home)
    }

    fn rpc(&self) -> Command {
        self.command(&["--mode", "rpc"])
    }

    fn command(&self, mode: &[&str]) -> Command {
        let program =
            std::env::var_os("GUESTWIRE_PI").expect("GUESTWIRE_PI must name Pi's program");
        let (mut command, home) = (Command::new(program), self.0.path());
        command.args(["--offline", "--no-session", "--provider", "mock", "--model", "small"]);
        command.args(["-e", "./extension.js"]).args(mode);
        command.current_dir(home).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", home).env("PI_CODING_AGENT_DIR", home);
        command
    }
}

/// Patient with a slow machine, and still the end of a test that hangs.
fn supervisor() -> Supervisor {
    Supervisor::new(Format::Pi).with_timeout(5 * LIMIT).with_grace(LIMIT).with_drain(LIMIT)
}

/// Moves the host's clock on at once, and lets the deadlines that this passes act.
async fn skip(time: Duration) {
    tokio::time::pause();
    tokio::time::advance(time).await;
    tokio::time::resume();
    tokio::time::sleep(Duration::from_millis(100)).await;
}

async fn run(client: &Client, prompt: &str) -> Arc<Outcome> {
    run_within(client, prompt, PromptLimits::new()).await
}

async fn run_within(client: &Client, prompt: &str, limits: PromptLimits) -> Arc<Outcome> {
    match client.prompt_within(Prompt::new(prompt), limits).await {
        Ok(Prompted::Ran(outcome)) => outcome,
        other => panic!("{prompt}: {other:?}"),
    }
}

/// The model's next move must be to say "Still here."
async fn assert_lives_on(client: Client) {
    let next = run(&client, "Are you there?").await;
    assert_eq!((next.status, next.text.as_deref()), (Status::Succeeded, Some("Still here.")));
    assert_eq!(client.close().await.exit, Some(Exit::Code(0)));
}
