mod args;
mod asking;
mod chat;
mod screen;

use std::io;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result};
use guestwire_host::{Guest, interrupt_signal};

pub use args::Args;
use screen::Screen;

pub fn run(args: &Args) -> Result<ExitCode> {
    let (program, arguments) = args.command.split_first().context("name the guest after `--`")?;
    let mut command = Command::new(program);
    command.args(arguments);
    let screen = Screen::new(args)?;
    // The supervisor gets a thread of its own, so that its clocks run while stdout is blocked.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = runtime.block_on(async {
        exit_after_signal(args.grace.saturating_add(args.drain))?;
        match args.prompt.is_empty() {
            true => supervise(args, command, screen).await,
            false => chat::chat(args, command, screen).await,
        }
    });
    // A read of stdin cannot be cancelled, so the runtime must not wait for it.
    runtime.shutdown_background();
    result
}

async fn supervise(args: &Args, command: Command, screen: Screen) -> Result<ExitCode> {
    let mut guest = args.supervisor(None)?.spawn(command)?;
    if let Some(mut stdin) = guest.take_stdin() {
        tokio::spawn(async move { tokio::io::copy(&mut tokio::io::stdin(), &mut stdin).await });
    }
    let shown = show(&mut guest, screen).await;
    // If printing failed, the guest is still running and must be stopped.
    guest.cancel();
    guest.outcome().await;
    shown
}

async fn show(guest: &mut Guest, mut screen: Screen) -> Result<ExitCode> {
    while let Some(update) = screen.wait(guest.next()).await? {
        screen.show(update)?;
    }
    screen.finish(guest.take_recording_error())
}

/// Exits once the guest has had time to stop after a signal. The supervisor handles those signals,
/// so the command would otherwise hang if nobody reads its stdout.
fn exit_after_signal(time_to_stop: Duration) -> io::Result<()> {
    let signal = interrupt_signal()?;
    tokio::spawn(async move {
        signal.await;
        tokio::time::sleep(time_to_stop.saturating_add(Duration::from_secs(1))).await;
        std::process::exit(2)
    });
    Ok(())
}
