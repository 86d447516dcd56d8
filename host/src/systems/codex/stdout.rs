//! The stdout of `codex exec --json`: one run, from `thread.started` to its turn's ending.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use guestwire_protocol::Text;
use guestwire_protocol::codex::{self, Event, Item, TurnCompleted, TurnFailed};

use super::failure::failed_turn;
use crate::model::{ActivityKind, Cause, Measure, Status, UsageKind, WarningCode, clip};
use crate::recent::Key;
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, KnownBy, Opening, Phase, Recurrence, Run,
    Spending, Verdict,
};
use crate::systems::shared::codex::{Gain, ItemState, Items, ThreadTotals};
use crate::systems::shared::fields::{checked_usage, text_or};

#[derive(Debug, Clone, Default)]
pub struct Stdout {
    stage: CodexTurnStage,
    thread: Option<Key>,
    /// Whether the run has its thread's id, which a further turn of the same process lacks.
    has_id: bool,
    items: Items,
    /// The text of the message that the last record completed.
    last_message: Option<Key>,
    last_error: Option<String>,
    /// Whether the model has said or called anything, which costs tokens.
    has_worked: bool,
    has_tokens: bool,
    /// Whether something shows that the thread is older than this process.
    is_resumed: bool,
}

#[derive(Debug, Clone, Default)]
enum CodexTurnStage {
    #[default]
    BeforeTurn,
    InTurn,
    /// Codex 0.93.0 has begun a sub-agent's turn in the same stream.
    InMixedTurn,
    Ended(Verdict),
}

#[derive(Debug, Clone, Default)]
pub struct Threads {
    totals: ThreadTotals,
    /// The thread of the last run, which a further turn continues.
    last: Option<Key>,
}

impl Stdout {
    fn start_thread(&mut self, id: Option<&str>, run: &mut Run) {
        self.thread = id.map(Key::of);
        self.has_id = id.is_some();
        // No record has a time, but a thread's id says when the thread was made.
        let made = id.and_then(time_of_uuid_v7);
        run.at(run.time().or(made), |run| run.begin_as(&Identity::of(id)));
    }

    fn start_turn(&mut self, threads: &Threads, run: &mut Run) {
        if !run.has_begun() {
            self.thread = threads.last;
        }
        run.begin();
        match self.stage {
            CodexTurnStage::BeforeTurn => self.stage = CodexTurnStage::InTurn,
            CodexTurnStage::InTurn => {
                self.stage = CodexTurnStage::InMixedTurn;
                run.warn(
                    WarningCode::CountsDisagree,
                    "a sub-agent's calls, text and errors are mixed in, and count as the run's",
                );
            }
            CodexTurnStage::InMixedTurn | CodexTurnStage::Ended(_) => {}
        }
    }

    fn read_item(&mut self, item: &Item, state: ItemState, previous: Option<Key>, run: &mut Run) {
        run.begin();
        match item {
            Item::AgentMessage(message) if state == ItemState::Completed => {
                self.last_message = Some(Key::of(message.text.as_str()));
                // Codex gives each message twice when it goes on with a thread that 0.93.0 wrote.
                if self.last_message == previous {
                    self.last_message = None;
                    self.is_resumed = true;
                    return;
                }
            }
            Item::Error(warning) => {
                self.is_resumed |= text_or(warning.message.as_ref(), "").contains("is resuming");
            }
            _ => {}
        }
        self.has_worked |= !matches!(item, Item::Error(_));
        self.items.read(item, state, run);
    }

    fn read_error(&mut self, message: &str, run: &mut Run) {
        if !matches!(self.stage, CodexTurnStage::Ended(_)) {
            run.begin();
        }
        run.error(message);
        self.last_error = Some(clip(message));
        if let Some(retry) = retry(message) {
            run.emit(retry);
        } else if !matches!(self.stage, CodexTurnStage::Ended(_)) {
            run.obstruct(failed_turn(Some(&message.into()), None, run));
        }
    }

    fn complete_turn(&mut self, turn: &TurnCompleted, threads: &mut Threads, run: &mut Run) {
        run.begin();
        if let Some(total) = checked_usage(turn.usage.as_ref(), turn, "usage", run) {
            if let Some((thread, earlier)) = self.thread.zip(run.take_earlier_usage()) {
                threads.totals.resume(thread, earlier);
            }
            let knows_history = self.thread.is_some_and(|thread| threads.totals.has(thread));
            self.has_tokens = self.add_usage(total, threads, run);
            if self.has_tokens && self.is_resumed && !knows_history {
                run.warn(
                    WarningCode::IncludesPast,
                    "the thread seems resumed or forked, so its tokens include earlier runs'",
                );
            }
        }
        self.stage = CodexTurnStage::Ended(run.verdict(Status::Succeeded, "the turn completed"));
    }

    /// Reports what the thread's `total` has gained, and returns whether it has any tokens.
    fn add_usage(&self, total: &codex::Usage, threads: &mut Threads, run: &mut Run) -> bool {
        let Some(Gain { usage, total, restarts }) = threads.totals.gain(self.thread, total) else {
            return false;
        };
        // A count that has started again is a different total, and needs a different id.
        let id = if restarts == 0 { "thread".into() } else { format!("thread-{restarts}") };
        let (kind, known_by) = (Some(UsageKind::Total), KnownBy::Id(&id));
        match self.has_id {
            true => run.spend(Spending {
                usage,
                kind,
                known_by,
                total: Some(total),
                ..Spending::default()
            }),
            false => run.add_usage(usage, None, None),
        }
        true
    }

    fn fail_turn(&mut self, turn: &TurnFailed, totals: &mut ThreadTotals, run: &mut Run) {
        run.begin();
        let message = turn.error.as_ref().and_then(|error| error.message.as_ref());
        let verdict = failed_turn(message, None, run);
        if self.last_error.as_ref() != Some(&verdict.reason) {
            run.error(&verdict.reason);
        }
        if let Some(thread) = self.thread.filter(|_| verdict.cause == Some(Cause::ContextLength)) {
            totals.reset(thread);
        }
        self.stage = CodexTurnStage::Ended(verdict);
    }

    /// Takes a record of which only the tag, and perhaps a thread's id, could be read.
    fn on_unreadable(&mut self, tag: &str, thread_id: Option<Text>, run: &mut Run) {
        match tag {
            "thread.started" => self.start_thread(thread_id.as_deref(), run),
            "turn.completed" | "turn.failed" => {
                run.begin();
                self.stage = CodexTurnStage::Ended(run.unreadable(&format!("`{tag}`")));
            }
            _ => {}
        }
    }
}

/// The first 48 bits of such a UUID are milliseconds since 1970 (RFC 9562, section 5.7).
fn time_of_uuid_v7(id: &str) -> Option<SystemTime> {
    let [high, low, version, _, _] = id.split('-').collect::<Vec<_>>()[..] else { return None };
    let is_v7 = high.len() == 8 && low.len() == 4 && version.starts_with('7');
    let millis = u64::from_str_radix(&format!("{high}{low}"), 16).ok().filter(|_| is_v7)?;
    UNIX_EPOCH.checked_add(Duration::from_millis(millis))
}

/// Reads `Reconnecting... 2/5 (cause)`. While the network is down, it has no numbers.
fn retry(message: &str) -> Option<ActivityKind> {
    let rest = message.strip_prefix("Reconnecting...")?;
    let (progress, cause) = rest.split_once('(').unwrap_or((rest, ""));
    let (attempt, max_attempts) = progress.trim().split_once('/').unwrap_or_default();
    Some(ActivityKind::Retry {
        attempt: attempt.parse().ok(),
        max_attempts: max_attempts.parse().ok(),
        delay: None,
        error: cause.strip_suffix(')').map(Into::into),
    })
}

fn is_work(tag: &str) -> bool {
    matches!(
        tag,
        "turn.started"
            | "turn.completed"
            | "turn.failed"
            | "item.started"
            | "item.updated"
            | "item.completed"
    )
}

impl Dialect for Stdout {
    type Record = Event;
    type Stream = Threads;

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::ThreadTotals;
    /// A lost start matters too, since it shows that the run before it, if still open, was cut off.
    const FAILURES: &'static [&'static str] = &["turn.failed", "thread.started"];

    fn opening(input: Input<'_, Event>) -> Opening {
        match input.tag(Event::tag) {
            "thread.started" => Opening::Start,
            tag if is_work(tag) => Opening::AfterStart,
            _ => Opening::Undecided,
        }
    }

    /// An ending is a process's last line, so any work after it belongs to another run.
    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        match input.tag(Event::tag) {
            "thread.started" => true,
            tag => is_work(tag) && matches!(self.stage, CodexTurnStage::Ended(_)),
        }
    }

    fn phase(&self) -> Phase {
        Phase::ended_if(matches!(self.stage, CodexTurnStage::Ended(_)))
    }

    #[inline]
    fn recurrence(record: &Event) -> Recurrence {
        match record {
            Event::ItemStarted(_) | Event::ItemCompleted(_) | Event::TurnCompleted(_) => {
                Recurrence::Never
            }
            Event::TurnFailed(_) | Event::ThreadStarted(_) => Recurrence::NotInARow,
            _ => Recurrence::Possible,
        }
    }

    fn read(&mut self, input: Input<'_, Event>, threads: &mut Threads, run: &mut Run) {
        use ItemState::{Completed, Open};
        let event = match input {
            Input::Record(event) => event,
            Input::Lost(lost) => {
                return self.on_unreadable(lost.tag, lost.member("thread_id"), run);
            }
            Input::Text(_) | Input::Done | Input::Sent(_) => return,
        };
        let previous = self.last_message.take();
        match event {
            Event::ThreadStarted(start) => self.start_thread(Some(&start.thread_id), run),
            Event::TurnStarted(_) => self.start_turn(threads, run),
            Event::ItemStarted(start) => self.read_item(&start.item, Open, previous, run),
            Event::ItemUpdated(update) => self.read_item(&update.item, Open, previous, run),
            Event::ItemCompleted(end) => self.read_item(&end.item, Completed, previous, run),
            Event::Error(error) => {
                self.read_error(text_or(error.message.as_ref(), "Codex reported an error"), run);
            }
            Event::TurnCompleted(turn) => self.complete_turn(turn, threads, run),
            Event::TurnFailed(turn) => self.fail_turn(turn, &mut threads.totals, run),
            other => self.on_unreadable(other.tag(), None, run),
        }
        if run.has_begun() {
            threads.last = self.thread;
        }
    }

    fn judge(self, _: &Threads, _: &ExitContext, run: &mut Run) -> Verdict {
        run.count_tools();
        self.items.end_turn(run);
        if self.has_worked && !self.has_tokens {
            run.warn_of_ending(
                WarningCode::TokensMissing,
                "Codex reported no tokens for this run's work",
            );
        }
        let CodexTurnStage::Ended(verdict) = self.stage else {
            let missing = "`turn.completed` or `turn.failed`";
            return match self.last_error {
                Some(error) => Verdict::no_ending(&format!("{missing}, after: {error}")),
                None => Verdict::no_ending(missing),
            };
        };
        if verdict.is_success() && !run.has_answer() {
            run.warn_of_ending(WarningCode::AnswerInDoubt, "the turn completed without any text");
        }
        verdict
    }
}
