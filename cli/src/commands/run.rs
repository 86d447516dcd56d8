use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use guestwire_host::{ActivityKind, Guest, Outcome, Supervisor, Update};
use guestwire_protocol::Format;
use humantime::parse_duration;

use crate::input::{DecodeOptions, PhaseArg};
use crate::output::Output;
use crate::render::Transcript;

#[derive(Debug, clap::Args)]
#[command(mut_arg("format", |format| format.required(true).help("The format that the guest writes")))]
pub struct Args {
    #[command(flatten)]
    options: DecodeOptions,

    /// Print each item as `decode` does, with its `pipe`, and last the entry of `summary --json`
    #[arg(long)]
    json: bool,

    /// Stop the guest after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Stop the guest once it has been silent for this long; pings do not count
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    idle_timeout: Option<Duration>,

    /// The time between SIGTERM and SIGKILL
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "5s")]
    grace: Duration,

    /// How long the guest may stay after its ending, and its pipes after its exit
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "2s")]
    drain: Duration,

    /// What a Thyme task is started for
    #[arg(long, value_enum, default_value_t)]
    phase: PhaseArg,

    /// The guest and its arguments. It gets this command's stdin, unless that is a terminal
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Args {
    fn supervisor(&self, format: Format) -> Supervisor {
        Supervisor::new(self.options.decoder(format))
            .with_timeout(self.timeout)
            .with_idle_timeout(self.idle_timeout)
            .with_thyme_phase(self.phase.into())
            .with_stdin(!io::stdin().is_terminal())
            .with_cancel_on_interrupt(true)
            .with_grace(self.grace)
            .with_drain(self.drain)
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let format = args.options.format.context("pass --format")?;
    let (program, arguments) = args.command.split_first().context("name the guest after `--`")?;
    // The supervisor gets a thread of its own, so that its clocks run while stdout is blocked.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = runtime.block_on(async {
        #[cfg(unix)]
        exit_after_signal(args.grace.saturating_add(args.drain))?;
        let mut command = Command::new(program);
        command.args(arguments);
        let mut guest = args
            .supervisor(format)
            .spawn(command)
            .with_context(|| format!("cannot start {}", program.display()))?;
        if let Some(mut stdin) = guest.take_stdin() {
            tokio::spawn(async move { tokio::io::copy(&mut tokio::io::stdin(), &mut stdin).await });
        }
        let shown = show(&mut guest, args.json).await;
        // If showing it failed, the guest is still there.
        guest.cancel();
        guest.outcome().await;
        shown
    });
    // A read of stdin cannot be cancelled.
    runtime.shutdown_background();
    result
}

/// The supervisor takes these signals over, and a stdout that nobody reads would then hold the command for ever.
#[cfg(unix)]
fn exit_after_signal(time_to_stop: Duration) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()] {
        let mut signal = signal(kind)?;
        tokio::spawn(async move {
            signal.recv().await;
            tokio::time::sleep(time_to_stop.saturating_add(Duration::from_secs(1))).await;
            std::process::exit(2)
        });
    }
    Ok(())
}

async fn show(guest: &mut Guest, json: bool) -> Result<ExitCode> {
    let (mut out, mut transcript, mut all_succeeded) = (Output::new(), Transcript::new(), true);
    // A run's entry waits for the next run, since the last one gets more when the guest is gone.
    let mut held: Option<Arc<Outcome>> = None;
    while let Some(update) = guest.next().await {
        match update {
            Update::Item(pipe, item) if json => {
                let item = item.to_json();
                let pipe = if pipe == guestwire_host::Pipe::Stdout { "stdout" } else { "stderr" };
                out.json_line(&format!(r#"{{"pipe":"{pipe}",{}"#, &item[1..]))?;
            }
            Update::Activity(activity) => {
                match &activity.kind {
                    ActivityKind::RunStart { .. } if json => {
                        held.take().map_or(Ok(()), |outcome| write_entry(&mut out, &outcome))?
                    }
                    ActivityKind::RunEnd(outcome) => {
                        all_succeeded &= outcome.is_success();
                        held = Some(Arc::clone(outcome));
                    }
                    _ => {}
                }
                if !json {
                    transcript.show(&activity, &mut out)?;
                }
            }
            Update::Finished(outcome) if json => write_entry(&mut out, &outcome)?,
            _ => {}
        }
        out.flush()?;
    }
    out.finish(all_succeeded)
}

fn write_entry(out: &mut Output, outcome: &Outcome) -> Result<()> {
    Ok(out.json_line(&outcome.to_json())?)
}
