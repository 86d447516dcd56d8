//! Runs an agent-compose workflow, and shows its progress live.
//!
//! ```sh
//! cargo run --example workflow_host -- sh -c 'cd fixtures/recordings/compose; cat wf-parallel.stderr >&2; cat wf-parallel.stdout'
//! ```

use std::error::Error;
use std::process::{Command, ExitCode};
use std::time::Duration;

use guestwire_host::protocol::Format;
use guestwire_host::{ActivityKind, RunResult, StepKind, Supervisor, Update};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let mut command = Command::new(arguments.next().ok_or("usage: workflow_host COMMAND...")?);
    command.args(arguments);

    let supervisor = Supervisor::new(Format::Compose)
        .with_timeout(Duration::from_secs(600))
        .with_cancel_on_interrupt(true);
    let mut guest = supervisor.spawn(command)?;
    while let Some(update) = guest.next().await {
        let Update::Activity(activity) = update else { continue };
        // `{:?}` keeps a guest's terminal escapes harmless.
        match activity.kind {
            ActivityKind::StepStart { kind: StepKind::Phase, name, .. } => {
                println!("phase {name:?}")
            }
            ActivityKind::StepEnd { kind: StepKind::Agent, name, status, .. } => {
                println!("  agent {name:?}: {status:?}")
            }
            ActivityKind::Log { message, .. } => println!("  log {message:?}"),
            _ => {}
        }
    }

    let outcome = guest.outcome().await;
    println!("{}: {:?}", outcome.status, outcome.reason);
    if let Some(RunResult::Value(value)) = &outcome.result {
        println!("{value}");
    }
    Ok(if outcome.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
