use std::ffi::OsString;
use std::future::poll_fn;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Command, ExitCode};
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context, Result};
use guestwire_host::{
    ActivityKind, Budget, Entries, Guest, Pipe, Redactor, Supervisor, Update, interrupt_signal,
};
use humantime::parse_duration;

use crate::input::{Audience, DecodeOptions, PhaseArg, PricesArg, RedactArgs};
use crate::output::Output;
use crate::render::transcript::{Terminal, TerminalArgs};
use crate::sizes::parse_count;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: DecodeOptions,

    /// Print each item as `decode` does, with its `pipe`, and after each run its entry of `summary --json`. With secrets to mask, only the entries
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    terminal: TerminalArgs,

    #[command(flatten)]
    secrets: RedactArgs,

    #[command(flatten)]
    prices: PricesArg,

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

    /// Exit 1 also if the guest failed, or had to be stopped, after a good ending
    #[arg(long)]
    strict: bool,

    /// Give the guest an empty stdin, for one that waits for the end of it
    #[arg(long)]
    close_stdin: bool,

    /// Keep the raw output and the ending as PREFIX.stdout, PREFIX.stderr and PREFIX.exit
    #[arg(long, value_name = "PREFIX")]
    record: Option<PathBuf>,

    /// Stop the guest once its cost is higher, as it reports it or else by an estimate
    #[arg(long, value_name = "X", value_parser = parse_cost, help_heading = "Budget")]
    max_cost: Option<f64>,

    /// Stop the guest once it reports more tokens, cached ones included
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Budget")]
    max_tokens: Option<u64>,

    /// Stop the guest once it begins more tool calls
    #[arg(long, value_name = "N", help_heading = "Budget")]
    max_tool_calls: Option<u64>,

    /// The guest and its arguments. It gets this command's stdin, unless that is a terminal
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Args {
    fn supervisor(&self) -> Result<Supervisor> {
        let budget = Budget::new()
            .with_max_cost(self.max_cost)
            .with_max_tokens(self.max_tokens)
            .with_max_tool_calls(self.max_tool_calls);
        let follower = self.options.follower().with_container_log(self.options.container_log);
        let supervisor = Supervisor::following(follower.with_prices(self.prices.read()?))
            .with_budget(budget)
            .with_timeout(self.timeout)
            .with_idle_timeout(self.idle_timeout)
            .with_options(self.phase.setting())
            .with_stdin(!self.close_stdin && !io::stdin().is_terminal())
            .with_cancel_on_interrupt(true)
            .with_grace(self.grace)
            .with_drain(self.drain);
        Ok(self.record.iter().fold(supervisor, Supervisor::with_recording))
    }
}

fn parse_cost(text: &str) -> Result<f64, &'static str> {
    let cost = text.parse().ok().filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
    cost.ok_or("expected a number of 0 or more, such as 0.50")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (program, arguments) = args.command.split_first().context("name the guest after `--`")?;
    let redactor = args.secrets.redactor(Audience::program_if(args.json))?;
    // The supervisor gets a thread of its own, so that its clocks run while stdout is blocked.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = runtime.block_on(async {
        exit_after_signal(args.grace.saturating_add(args.drain))?;
        let mut command = Command::new(program);
        command.args(arguments);
        let mut guest = args.supervisor()?.spawn(command)?;
        if let Some(mut stdin) = guest.take_stdin() {
            tokio::spawn(async move { tokio::io::copy(&mut tokio::io::stdin(), &mut stdin).await });
        }
        let shown = show(&mut guest, args, redactor).await;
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
fn exit_after_signal(time_to_stop: Duration) -> io::Result<()> {
    let signal = interrupt_signal()?;
    tokio::spawn(async move {
        signal.await;
        tokio::time::sleep(time_to_stop.saturating_add(Duration::from_secs(1))).await;
        std::process::exit(2)
    });
    Ok(())
}

/// Flushes only ahead of a wait, so that a flood does not cost a write for each line.
async fn next_update(guest: &mut Guest, out: &mut Output) -> Result<Option<Update>> {
    let ready = poll_fn(|context| Poll::Ready(pin!(guest.next()).poll(context))).await;
    if let Poll::Ready(update) = ready {
        return Ok(update);
    }
    out.flush()?;
    Ok(guest.next().await)
}

async fn show(guest: &mut Guest, args: &Args, mut redactor: Option<Redactor>) -> Result<ExitCode> {
    let mut layout = match args.json {
        false => Layout::Transcript(Box::new(Terminal::new(args.terminal, redactor.take()))),
        // An item is the guest's own record, which nothing masks.
        true => Layout::Json { entries: Entries::new(), has_items: redactor.is_none() },
    };
    let (mut out, mut is_fine) = (Output::new(), true);
    while let Some(update) = next_update(guest, &mut out).await? {
        is_fine &= match &update {
            Update::Activity(activity) => match &activity.kind {
                ActivityKind::RunEnd(outcome) => outcome.is_success(),
                _ => true,
            },
            Update::Finished(outcome) => !args.strict || outcome.is_strict_success(),
            _ => true,
        };
        match &mut redactor {
            Some(redactor) => {
                redactor.push_update(update).try_for_each(|it| layout.show(it, &mut out))
            }
            None => layout.show(update, &mut out),
        }?;
    }
    let code = out.finish(is_fine)?;
    guest.take_recording_error().map_or(Ok(code), |error| Err(error.into()))
}

enum Layout {
    Transcript(Box<Terminal>),
    Json { entries: Entries, has_items: bool },
}

impl Layout {
    fn show(&mut self, update: Update, out: &mut Output) -> io::Result<()> {
        match (self, update) {
            (Self::Transcript(terminal), Update::Activity(activity)) => {
                terminal.show(activity, out)
            }
            (Self::Transcript(terminal), Update::Finished(last)) => terminal.finish(&last, out),
            (Self::Transcript(_), _) => Ok(()),
            (Self::Json { has_items: true, .. }, Update::Item(pipe, item)) => {
                let pipe = if pipe == Pipe::Stdout { "stdout" } else { "stderr" };
                out.json_line(&format!(r#"{{"pipe":"{pipe}",{}"#, &item.to_json()[1..]))
            }
            (Self::Json { entries, .. }, update) => {
                entries.add(&update);
                std::iter::from_fn(|| entries.next_due())
                    .try_for_each(|(_, outcome)| out.json_line(&outcome.to_json()))
            }
        }
    }
}
