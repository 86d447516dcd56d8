//! Pi's turns and messages, which alineo passes on too.

use std::time::Duration;

use guestwire_protocol::pi::{self, AssistantMessage, Block, Delta, Message, StopReason, ui};
use guestwire_protocol::{Text, UnixMillis, WireForm};

use super::{Verdict, is_ill_typed};
use crate::track::run::{Run, words};
use crate::track::speech::{Speech, Voice};
use crate::{ActivityKind, Level, Status, StepKind, StepStatus, Usage};

#[derive(Debug, Default)]
pub(super) struct Conversation {
    pub speech: Speech,
    turns: u64,
    /// The last assistant message, and what it says of the run.
    last: Option<(Verdict, Traits)>,
    /// Whether the latest assistant message is counted. `turn_end` and `agent_end` repeat it.
    counted: bool,
    /// A `message_end` that could not be read, until a repeat shows what it was.
    lost: Option<Verdict>,
}

/// What tells one assistant message from another, since they have no id.
#[derive(Debug, PartialEq)]
struct Traits {
    started: Option<UnixMillis>,
    stop_reason: Option<StopReason>,
    usage: Option<Usage>,
}

impl Traits {
    fn of(message: &AssistantMessage) -> Self {
        Self {
            started: message.timestamp,
            stop_reason: message.stop_reason.clone(),
            usage: message.usage.as_ref().map(usage),
        }
    }
}

impl Conversation {
    pub fn start_turn(&mut self, run: &mut Run) {
        self.turns += 1;
        self.counted = false;
        run.start_step(StepKind::Turn, (), &format!("turn {}", self.turns));
    }

    pub fn end_turn(&mut self, message: Option<&Message>, run: &mut Run) {
        self.read_repeat(message, run);
        let status =
            self.last.as_ref().map_or(StepStatus::Succeeded, |(verdict, _)| step_status(verdict));
        run.end_step(StepKind::Turn, (), status);
    }

    /// Takes an `agent_end`, and its field `messages`.
    pub fn end_run(&mut self, end: &impl WireForm, messages: Option<&[Message]>, run: &mut Run) {
        if self.last.is_none() && is_ill_typed(messages, end, "messages") {
            self.lose_message(run);
        }
        let repeat = messages.unwrap_or_default().iter().rfind(|it| it.tag() == "assistant");
        // If the last turn had no reply, this is the reply of the turn before.
        if let (Some(Message::Assistant(repeat)), Some((_, last))) = (repeat, &self.last) {
            self.counted |= Traits::of(repeat) == *last;
        }
        self.read_repeat(repeat, run);
    }

    /// A repeat of the last assistant message stands in for a `message_end` that was lost or never seen.
    fn read_repeat(&mut self, message: Option<&Message>, run: &mut Run) {
        run.begin();
        if let Some(Message::Assistant(message)) = message {
            if !self.counted {
                self.end_assistant(message, run);
            }
            self.lost = None;
        }
    }

    pub fn start_message(&mut self, message: &Message, run: &mut Run) {
        if let Message::Assistant(message) = message {
            self.speech.end(None, run);
            self.counted = false;
            run.set_time(message.timestamp.and_then(UnixMillis::instant));
            run.start_step(StepKind::ModelCall, (), words(message.model.as_ref(), "model"));
        }
    }

    pub fn update_message(&mut self, delta: &Delta, run: &mut Run) {
        self.counted = false;
        match delta {
            Delta::TextDelta(it) => self.speech.piece(Voice::Text, &it.delta, run),
            Delta::ThinkingDelta(it) => self.speech.piece(Voice::Reasoning, &it.delta, run),
            _ => run.begin(),
        }
    }

    pub fn end_message(&mut self, message: &Message, run: &mut Run) {
        if let Message::Assistant(message) = message {
            return self.end_assistant(message, run);
        }
        run.set_time(message.timestamp().and_then(UnixMillis::instant));
        match message {
            Message::User(user) => run.prompt(&user.content.text()),
            Message::Custom(custom) if custom.display != Some(false) => {
                run.log(
                    Level::Info,
                    custom.content.as_ref().map(pi::Content::text).unwrap_or_default(),
                );
            }
            other if matches!(other.tag(), "" | "assistant") => self.lose_message(run),
            _ => {}
        }
    }

    /// A `message_end` could not be read. It may have been the assistant's, and have said `error`.
    pub fn lose_message(&mut self, run: &mut Run) {
        self.lost = Some(run.unreadable("the last message"));
    }

    fn end_assistant(&mut self, message: &AssistantMessage, run: &mut Run) {
        let started = message.timestamp.and_then(UnixMillis::instant);
        if !run.has_step(StepKind::ModelCall, ()) {
            run.set_time(started);
            run.start_step(StepKind::ModelCall, (), words(message.model.as_ref(), "model"));
        }
        run.set_time(
            started
                .zip(message.duration_ms)
                .and_then(|(start, it)| start.checked_add(Duration::from_millis(it))),
        );

        let thoughts =
            message.content.iter().flatten().filter_map(|it| {
                if let Block::Thinking(it) = it { Some(&it.thinking) } else { None }
            });
        let text = message.text();
        self.speech.catch_up(Voice::Reasoning, &thoughts.collect::<Text>(), run);
        self.speech.catch_up(Voice::Text, &text, run);
        self.speech.end(Some(&text), run);
        if let Some(tokens) = &message.usage {
            run.spend(usage(tokens), message.provider.as_deref(), message.model.as_deref());
        }

        let error = |fallback| words(message.error_message.as_ref(), fallback);
        let verdict = match &message.stop_reason {
            Some(StopReason::Error) => run.verdict(Status::Failed, error("the model call failed")),
            Some(StopReason::Aborted) => {
                run.verdict(Status::Cancelled, error("the model call was aborted"))
            }
            Some(other) => {
                run.verdict(Status::Succeeded, &format!("the model stopped with `{other}`"))
            }
            None => run.unreadable("the last message's `stopReason`"),
        };
        match message.stop_reason {
            Some(StopReason::Error) => run.error(&verdict.reason),
            Some(StopReason::Length) => {
                run.warn("the reply was cut off at the model's output limit")
            }
            _ => {}
        }
        run.end_step(StepKind::ModelCall, (), step_status(&verdict));
        (self.last, self.counted, self.lost) = (Some((verdict, Traits::of(message))), true, None);
    }

    /// Whether the model's last message was a finished answer or a failure, which an abort cannot change.
    pub fn was_final(&self) -> bool {
        matches!(
            self.last.as_ref().and_then(|(_, last)| last.stop_reason.as_ref()),
            Some(StopReason::Stop | StopReason::Length | StopReason::Error)
        )
    }

    /// The verdict on a run that reached its end. `None` if it had no assistant message.
    pub fn verdict(&self) -> Option<Verdict> {
        self.lost.clone().or_else(|| self.last.as_ref().map(|(verdict, _)| verdict.clone()))
    }
}

fn step_status(verdict: &Verdict) -> StepStatus {
    match verdict.status {
        Status::Succeeded => StepStatus::Succeeded,
        Status::Failed => StepStatus::Failed(verdict.reason.clone()),
        _ => StepStatus::Unfinished,
    }
}

pub(super) fn usage(tokens: &pi::Usage) -> Usage {
    let cost = tokens.cost.as_ref().and_then(|cost| cost.total);
    Usage {
        input: tokens.input,
        output: tokens.output,
        cache_read: tokens.cache_read,
        cache_write: tokens.cache_write,
        cost,
    }
}

/// Compaction outside a run is no step, but its tokens count.
pub(super) fn start_compaction(run: &mut Run) {
    if run.has_begun() {
        run.start_step(StepKind::Compaction, (), "compaction");
    }
}

pub(super) fn end_compaction(
    result: Option<&pi::CompactionResult>,
    error: Option<&Text>,
    run: &mut Run,
) {
    if let Some(tokens) = result.and_then(|result| result.usage.as_ref()) {
        run.spend(usage(tokens), None, None);
    }
    let status = match (result, error) {
        (Some(_), _) => StepStatus::Succeeded,
        (None, None) => StepStatus::Unfinished,
        (None, Some(error)) => {
            run.warn(error);
            StepStatus::Failed(error.to_string())
        }
    };
    run.end_step(StepKind::Compaction, (), status);
}

pub(super) fn retry(
    attempt: Option<u64>,
    max_attempts: Option<u64>,
    millis: Option<u64>,
    error: Option<&Text>,
) -> ActivityKind {
    ActivityKind::Retry {
        attempt,
        max_attempts,
        delay: millis.map(Duration::from_millis),
        error: error.map(Text::to_string),
    }
}

pub(super) fn extension_error(path: Option<&Text>, error: Option<&Text>, run: &mut Run) {
    run.warn(&format!("{}: {}", words(path, "an extension"), words(error, "it threw")));
}

pub(super) fn ui_request(request: &ui::Request, id: Option<&str>, run: &mut Run) {
    let (title, detail, options) = match request {
        ui::Request::Select(it) => (&it.title, None, it.options.as_deref()),
        ui::Request::Confirm(it) => (&it.title, it.message.as_ref(), None),
        ui::Request::Input(it) => (&it.title, None, None),
        ui::Request::Editor(it) => (&it.title, None, None),
        ui::Request::Notify(it) => {
            let level = match it.notify_type {
                Some(ui::NotifyType::Error) => Level::Error,
                Some(ui::NotifyType::Warning) => Level::Warning,
                _ => Level::Info,
            };
            return run.log(level, it.message.as_str());
        }
        _ => return,
    };
    let prompt = title.iter().chain(detail).map(Text::as_str).collect::<Vec<_>>().join("\n");
    let options = options.unwrap_or_default().iter().map(Text::to_string).collect();
    run.emit(ActivityKind::InputRequest { id: id.map(Into::into), prompt, options });
}
