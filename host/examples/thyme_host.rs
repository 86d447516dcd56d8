//! Runs a Thyme task, and prints the calls that it asks for.
//!
//! ```sh
//! cargo run --example thyme_host -- cat fixtures/recordings/thyme/cloud-exec-calls.stdout
//! ```

use std::error::Error;
use std::process::Command;
use std::time::Duration;

use guestwire_host::protocol::Format;
use guestwire_host::protocol::thyme::{Decision, Invocation, ManualTrigger};
use guestwire_host::{RunResult, Supervisor};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut invocation =
        Invocation::new("0x00000000000000000000000000000000000a11ce", "http://127.0.0.1:8545");
    invocation.args = serde_json::json!({"litres": 40}).into();
    invocation.trigger = Some(ManualTrigger::new().into());

    let mut arguments = std::env::args_os().skip(1);
    let mut command = Command::new(arguments.next().ok_or("usage: thyme_host COMMAND...")?);
    for inherited in Invocation::VARIABLES {
        command.env_remove(inherited);
    }
    command.args(arguments).envs(invocation.to_env());

    let outcome = Supervisor::new(Format::Thyme)
        .with_timeout(Duration::from_secs(30))
        .spawn(command)?
        .outcome()
        .await;
    // Only a run that succeeded has a result, so nothing below acts on a task that threw after printing one.
    let Some(RunResult::Task { result: Some(result), storage, .. }) = &outcome.result else {
        return Err(format!("{}: {}", outcome.status, outcome.reason).into());
    };
    match result.validate()? {
        Decision::Execute(calls) => {
            calls.iter().for_each(|call| println!("call {} with {}", call.to, call.data))
        }
        Decision::Skip(reason) => println!("skip: {reason:?}"),
    }
    if let Some(storage) = storage {
        println!("store {}", storage.as_json());
    }
    Ok(())
}
