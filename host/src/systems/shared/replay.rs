//! Reporting activities that come ready made: from guestwire's own events, or from a user's dialect.

use guestwire_protocol::Text;

use super::message::{Channel, StreamedMessage};
use crate::model::{ActivityKind, Outcome, Status, Usage, UsageKind, WarningCode};
use crate::recent::{Key, Recent};
use crate::runs::{Identity, KnownBy, Run, Spending, ToolEnd, Verdict};

/// The most messages of one run whose pieces can interleave.
const MAX_OPEN_MESSAGES: usize = 16;

/// The state that is kept between the activities of one run.
#[derive(Debug, Clone, Default)]
pub struct Replay {
    messages: Recent<StreamedMessage, MAX_OPEN_MESSAGES>,
    /// Tells apart the messages that have no number.
    breaks: u64,
    /// Whether a warning has said that the usage so far is too high.
    counts_disagree: bool,
}

impl Replay {
    /// Numbers and counts `activity` as if a dialect had worked it out. A run's end is for [`end`](Self::end).
    ///
    /// If a step `encloses`, it holds all that follows its start.
    pub fn report(&mut self, activity: ActivityKind, encloses: bool, run: &mut Run) {
        match activity {
            ActivityKind::RunStart { id, name, model, traceparent } => run.begin_as(&Identity {
                id: id.as_deref(),
                name: name.as_deref(),
                model: model.as_deref(),
                traceparent: traceparent.as_deref(),
            }),
            ActivityKind::RunEnd(_) => {}
            ActivityKind::StepStart { id, kind, name, call } => {
                self.break_message();
                run.start_step_by_id((kind, id), &name, call, encloses);
            }
            ActivityKind::StepEnd { id, kind, status, finish_reason, .. } => {
                self.break_message();
                run.end_step_by_id((kind, id), status, finish_reason.as_deref());
            }
            ActivityKind::Prompt { text, id } => {
                self.break_message();
                run.prompt_with_id(&text, id.as_deref());
            }
            ActivityKind::Text { message, text } => self.piece(message, Channel::Text, text, run),
            ActivityKind::Reasoning { message, text } => {
                self.piece(message, Channel::Reasoning, text, run);
            }
            ActivityKind::ToolStart { id, name, args, parent } => {
                self.break_message();
                run.start_tool(&id, Some(&name), args, parent.as_deref());
            }
            ActivityKind::ToolProgress { id, output } => run.tool_progress(&id, output),
            ActivityKind::ToolEnd { id, name, output, is_error, duration } => {
                let millis = duration.and_then(|duration| duration.as_millis().try_into().ok());
                run.end_tool(&id, ToolEnd { name: name.as_deref(), output, is_error, millis });
            }
            ActivityKind::Usage { usage, provider, model, id, identity, billing, .. } => {
                let identity = identity.as_deref();
                run.set_model(model.as_deref());
                run.spend(Spending {
                    usage,
                    provider: provider.as_deref(),
                    model: model.as_deref(),
                    kind: identity.map(|identity| identity.kind),
                    known_by: id.as_deref().map_or(KnownBy::RecordTime, KnownBy::Id),
                    total: identity.map(|identity| identity.total),
                    original: identity.and_then(|identity| identity.original.as_deref()),
                    first_seen_in: identity.map(|it| (it.session.as_deref(), it.log.as_str())),
                    billing: *billing,
                });
            }
            ActivityKind::Output { pipe, text } => run.output(pipe, text),
            ActivityKind::Branch {} => run.branch(),
            ActivityKind::InputRequest { .. } => {
                run.ask(activity);
            }
            ActivityKind::InputAnswer { ref id, .. } => {
                run.questions().close(id);
                run.emit(activity);
            }
            ActivityKind::Warning { message, sub_agents, .. } if !sub_agents.is_empty() => {
                run.warn_of_sub_agents(&message, sub_agents);
            }
            ActivityKind::Warning { message, code, .. } => {
                self.counts_disagree |= code == Some(WarningCode::CountsDisagree);
                run.warn(code.unwrap_or(WarningCode::Other), &message);
            }
            ActivityKind::Error { message } => run.error(&message),
            ActivityKind::ToolDuration { .. } => {
                run.begin();
                run.emit(activity);
            }
            other => run.emit(other),
        }
    }

    /// Adds a piece to the message with this number. Message 0 goes on until
    /// [`break_message`](Self::break_message).
    pub fn piece(&mut self, number: u64, channel: Channel, text: impl Into<Text>, run: &mut Run) {
        let key = Key::of((number, if number == 0 { self.breaks } else { 0 }));
        let mut message = self.messages.remove(key).unwrap_or_default();
        message.piece(channel, &text.into(), run);
        if let Some(mut oldest) = self.messages.insert(key, message) {
            oldest.end(None, run);
        }
    }

    pub fn break_message(&mut self) {
        self.breaks += 1;
    }

    /// Makes the last message that has text the run's answer.
    pub fn end_messages(&mut self, run: &mut Run) {
        self.messages.drain().for_each(|mut message| message.end(None, run));
    }

    /// Ends the run as `entry` says. See [`Run::adopt`] for `is_whole`.
    pub fn end(&mut self, entry: &Outcome, is_whole: bool, run: &mut Run) -> Verdict {
        run.identify(&Identity {
            id: entry.id.as_deref(),
            name: entry.name.as_deref(),
            model: entry.model.as_deref(),
            traceparent: None,
        });
        run.begin();
        self.end_messages(run);
        self.reconcile_usage(entry, run);
        let counted = run.so_far().tool_calls.unwrap_or(0);
        if let Some(calls) = entry.tool_calls.filter(|calls| *calls > counted) {
            let warning = format!("the run's ending counts {calls} tool calls, and {counted} came");
            run.warn(WarningCode::CallsMissing, &warning);
        }
        if entry.tool_calls.is_some() || !is_whole {
            run.count_tools();
        }
        run.adopt(entry, is_whole);
        let reason = match (entry.reason.as_str(), entry.status) {
            ("", Status::Succeeded) => "the guest says so",
            ("", _) => "the guest gives no reason",
            (reason, _) => reason,
        };
        run.verdict(entry.status, reason).with_cause(entry.cause)
    }

    /// Brings the tokens of the run's events in line with the totals in its `entry`, as far as that has any.
    fn reconcile_usage(&self, entry: &Outcome, run: &mut Run) {
        let (counted, stated) = (run.so_far().usage, entry.usage);
        let over = counted.beyond(stated);
        let excess = Usage {
            input: stated.input.and(over.input),
            output: stated.output.and(over.output),
            cache_read: stated.cache_read.and(over.cache_read),
            cache_write: stated.cache_write.and(over.cache_write),
            cost: stated.cost.and(over.cost),
        };
        match excess.is_nothing() {
            true => {}
            false if self.counts_disagree => run.lower_usage(excess),
            false => run.take_back_usage(excess),
        }
        let (usage, model) = (stated.beyond(counted), entry.model.as_deref());
        if !usage.is_nothing() {
            run.spend(Spending {
                usage,
                model,
                kind: Some(UsageKind::Rest),
                ..Spending::default()
            });
        }
    }
}
