use std::ffi::OsString;
use std::future::poll_fn;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context, Result};
use guestwire_codecs::Item;
use guestwire_host::internal::{Entries, interrupt};
use guestwire_host::{
    Activity, ActivityKind, Budget, Guest, Outcome, Pipe, Redactor, Supervisor, Update,
};
use guestwire_protocol::{AnyRecord, Format};
use humantime::parse_duration;

use crate::input::{DecodeOptions, Observer, PhaseArg, RedactArgs, Redacted};
use crate::output::Output;
use crate::render::transcript::{Terminal, TerminalArgs};
use crate::sizes::parse_count;

#[derive(Debug, clap::Args)]
#[command(mut_arg("format", |format| format.required(true).help("The format that the guest writes, of those in `guestwire --help`")))]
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

    /// Stop the guest once it reports a higher cost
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
    fn supervisor(&self, format: Format) -> Supervisor {
        let budget = Budget::new()
            .with_max_cost(self.max_cost)
            .with_max_tokens(self.max_tokens)
            .with_max_tool_calls(self.max_tool_calls);
        let supervisor = Supervisor::new(self.options.decoder(format))
            .with_overlapping_runs(true)
            .with_budget(budget)
            .with_timeout(self.timeout)
            .with_idle_timeout(self.idle_timeout)
            .with_thyme_phase(self.phase.into())
            .with_stdin(!self.close_stdin && !io::stdin().is_terminal())
            .with_cancel_on_interrupt(true)
            .with_grace(self.grace)
            .with_drain(self.drain);
        self.record.iter().fold(supervisor, Supervisor::with_recording)
    }
}

fn parse_cost(text: &str) -> Result<f64, &'static str> {
    let cost = text.parse().ok().filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
    cost.ok_or("expected a number of 0 or more, such as 0.50")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let format = args.options.format.context("pass --format")?;
    let (program, arguments) = args.command.split_first().context("name the guest after `--`")?;
    let redactor = args.secrets.redactor()?;
    // The supervisor gets a thread of its own, so that its clocks run while stdout is blocked.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = runtime.block_on(async {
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
    let signal = interrupt()?;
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

async fn show(guest: &mut Guest, args: &Args, redactor: Option<Redactor>) -> Result<ExitCode> {
    let layout = match (args.json, &redactor) {
        (false, _) => Layout::Transcript(Box::new(Terminal::new(args.terminal))),
        (true, None) => Layout::ItemsAndEntries,
        // An item is the guest's own record, which nothing masks.
        (true, Some(_)) => Layout::Entries,
    };
    let printer = Printer { layout, entries: Entries::default(), out: Output::new() };
    let (mut shown, mut is_fine) = (Redacted { redactor, observer: printer }, true);
    while let Some(update) = next_update(guest, &mut shown.observer.out).await? {
        match update {
            Update::Item(pipe, item) => shown.item(pipe, &item)?,
            Update::Activity(activity) => {
                if let ActivityKind::RunEnd(outcome) = &activity.kind {
                    is_fine &= outcome.is_success();
                }
                shown.activity(activity)?;
            }
            Update::Finished(outcome) => {
                is_fine &= !args.strict || outcome.is_strict_success();
                shown.finished(outcome)?;
            }
            _ => {}
        }
    }
    let code = shown.observer.out.finish(is_fine)?;
    guest.take_recording_error().map_or(Ok(code), |error| Err(error.into()))
}

enum Layout {
    Transcript(Box<Terminal>),
    ItemsAndEntries,
    Entries,
}

struct Printer {
    layout: Layout,
    entries: Entries,
    out: Output,
}

impl Printer {
    fn write_due(&mut self) -> Result<()> {
        while let Some((_, outcome)) = self.entries.next_due() {
            self.out.json_line(&outcome.to_json())?;
        }
        Ok(())
    }
}

impl Observer for Printer {
    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        if let Layout::ItemsAndEntries = self.layout {
            let pipe = if pipe == Pipe::Stdout { "stdout" } else { "stderr" };
            self.out.json_line(&format!(r#"{{"pipe":"{pipe}",{}"#, &item.to_json()[1..]))?;
        }
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        if let Layout::Transcript(terminal) = &mut self.layout {
            return Ok(terminal.show(activity, &mut self.out)?);
        }
        self.entries.add(&activity);
        self.write_due()
    }

    fn finished(&mut self, outcome: Arc<Outcome>) -> Result<()> {
        if let Layout::Transcript(terminal) = &mut self.layout {
            return Ok(terminal.finish(&mut self.out)?);
        }
        self.entries.finish(outcome);
        self.write_due()
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
