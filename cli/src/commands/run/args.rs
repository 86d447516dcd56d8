//! The flags of `run`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use guestwire_host::{Budget, Supervisor, Usage};
use guestwire_protocol::Format;
use humantime::parse_duration;

use super::asking::Approve;
use crate::input::{DecodeOptions, PhaseArg, PricesArg, RedactArgs};
use crate::render::transcript::TerminalArgs;
use crate::sizes::parse_count;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub options: DecodeOptions,

    /// Print each item as `decode` does, with its `pipe`, and after each run its entry of `summary --json`. With secrets to mask, only the entries
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub terminal: TerminalArgs,

    #[command(flatten)]
    pub secrets: RedactArgs,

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
    pub grace: Duration,

    /// How long the guest may stay after its ending, and its pipes after its exit
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "2s")]
    pub drain: Duration,

    /// What a Thyme task is started for
    #[arg(long, value_enum, default_value_t)]
    phase: PhaseArg,

    /// Exit 1 also if the guest failed, or had to be stopped, after a good ending
    #[arg(long)]
    pub strict: bool,

    /// Give the guest an empty stdin, for one that waits for the end of it
    #[arg(long)]
    close_stdin: bool,

    /// Keep both directions and the ending as PREFIX.stdout, PREFIX.stderr, PREFIX.stdin and PREFIX.exit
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

    /// Start the budget from what a resumed session has spent, as an entry's `usage`: '{"input":900,"output":40}'
    #[arg(long, value_name = "JSON", value_parser = parse_usage, help_heading = "Budget")]
    spent: Option<Usage>,

    /// The total that a resumed Codex thread had before, in the same form. Codex reports only that total
    #[arg(long, value_name = "JSON", value_parser = parse_usage, help_heading = "Budget")]
    earlier_usage: Option<Usage>,

    /// Drive Claude Code, Codex, Pi or an ACP agent with this prompt, adding the flags that it needs. Repeat it for more turns, up to the first that does not succeed
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "close_stdin",
        help_heading = "Session"
    )]
    pub prompt: Vec<String>,

    /// Which of the tool calls that need approval may run [default: ask on a terminal, else none]
    #[arg(long, value_enum, requires = "prompt", help_heading = "Session")]
    pub approve: Option<Approve>,

    /// Go on with the session that has this id
    #[arg(long, value_name = "ID", requires = "prompt", help_heading = "Session")]
    pub resume: Option<String>,

    /// The guest and its arguments. Without `--prompt` it gets this command's stdin, unless that is a terminal
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

impl Args {
    /// The supervisor that the flags describe. `format` overrides `--format`.
    pub fn supervisor(&self, format: Option<Format>) -> Result<Supervisor> {
        let budget = Budget::new()
            .with_max_cost(self.max_cost)
            .with_max_tokens(self.max_tokens)
            .with_max_tool_calls(self.max_tool_calls)
            .with_spent(self.spent.unwrap_or_default());
        let mut options = self.options;
        options.format = format.or(options.format);
        let mut follower = options.follower().with_container_log(options.container_log);
        if let Some(usage) = self.earlier_usage {
            follower = follower.with_earlier_usage(usage);
        }
        let supervisor = Supervisor::following(follower.with_prices(self.prices.read()?))
            .with_budget(budget)
            .with_timeout(self.timeout)
            .with_idle_timeout(self.idle_timeout)
            .with_options(self.phase.setting())
            .with_stdin(!self.close_stdin && !io::stdin().is_terminal())
            .with_cancel_on_interrupt(true)
            .with_grace(self.grace)
            .with_drain(self.drain);
        Ok(match &self.record {
            Some(prefix) => supervisor.with_recording(prefix),
            None => supervisor,
        })
    }
}

fn parse_cost(text: &str) -> Result<f64, &'static str> {
    let cost = text.parse().ok().filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
    cost.ok_or("expected a number of 0 or more, such as 0.50")
}

fn parse_usage(text: &str) -> Result<Usage, &'static str> {
    let usage = serde_json::from_str(text).ok().filter(|usage| *usage != Usage::default());
    usage.ok_or("expected an object with any of input, output, cache_read, cache_write and cost")
}
