//! The main agent's model calls. Their text is reported once, and their tokens once the result is
//! sure to include them.
//!
//! A result's totals can lack a call that was cut. So a call is counted ahead of the result only
//! when the stream shows that it ran to its end, and the others only if no result comes.

use guestwire_protocol::claude::{Assistant, AssistantMessage, Block, Delta, Partial, StreamEvent};

use super::content::{emit_block, finish_reason, usage_of};
use super::identity::{FirstBlock, ModelCall};
use super::ledger::{Bill, Ledger};
use crate::model::{StepStatus, Usage, WarningCode};
use crate::recent::Key;
use crate::runs::Run;
use crate::systems::shared::message::{Channel, StreamedMessage};
use crate::systems::shared::model_calls::ModelCalls;

/// The most calls that wait for a result to show whether they are in its totals.
const MAX_UNSURE: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct MainAgent {
    pub model_calls: ModelCalls,
    reply: Option<Reply>,
    /// The block whose deltas are coming.
    block: Option<StreamedMessage>,
    /// The earlier calls that may have been cut.
    unsure: Vec<Reply>,
}

/// The latest model call.
#[derive(Debug, Clone)]
struct Reply {
    id: Key,
    call: ModelCall,
    /// Whether a whole block has come. The saved session identifies the call by that block's
    /// `uuid`.
    has_block: bool,
    /// The largest value of each count so far.
    usage: Usage,
    counted: Usage,
    /// Whether the stream has said why the call stopped, and so has given its final counts.
    has_final_counts: bool,
    progress: Progress,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Progress {
    /// The call's partial messages are coming.
    Streaming,
    /// The stream shows only whole blocks, so it does not show where the call ends.
    Shown,
    /// The call streamed to its end, or one of its tool calls has a result.
    Whole,
    Cut,
}

impl MainAgent {
    #[inline]
    pub fn read_partial(&mut self, partial: &Partial, ledger: &mut Ledger, run: &mut Run) {
        run.begin();
        match &partial.event {
            StreamEvent::BlockDelta(update) => {
                let (channel, piece) = match &update.delta {
                    Delta::Text(delta) => (Channel::Text, &delta.text),
                    Delta::Thinking(delta) => (Channel::Reasoning, &delta.thinking),
                    _ => return,
                };
                self.model_calls.enter(run);
                self.block.get_or_insert_default().piece(channel, piece, run);
            }
            StreamEvent::MessageStart(start) => {
                self.end_reply(ledger, run);
                self.note(&start.message, None, Progress::Streaming, run);
            }
            StreamEvent::BlockStart(_) => self.end_block(run),
            StreamEvent::MessageDelta(end) => {
                let Some(reply) = &mut self.reply else { return };
                reply.usage += usage_of(end.usage.as_ref(), &**end, run).beyond(reply.usage);
                reply.call.note_usage(end.usage.as_ref());
                // The made-up ending of an aborted call has no stop reason.
                let reason = end.delta.as_ref().and_then(|delta| delta.stop_reason.as_ref());
                if let reason @ Some(_) = finish_reason(reason) {
                    reply.progress = Progress::Whole;
                    reply.has_final_counts = true;
                    self.model_calls.note_finish_reason(reason);
                    self.model_calls.enter(run);
                    reply.count(ledger, run);
                }
            }
            StreamEvent::MessageStop(_) => {
                self.model_calls.note_output(run);
                self.end_stream(run);
            }
            _ => {}
        }
    }

    /// Takes the model and tokens of an `assistant` record, ahead of its blocks.
    pub fn read_message(&mut self, record: &Assistant, ledger: &mut Ledger, run: &mut Run) {
        let message = &record.message;
        if self
            .reply
            .as_ref()
            .is_some_and(|reply| message.id.is_none() || reply.id != Key::of(&message.id))
        {
            self.end_reply(ledger, run);
        }
        self.note(message, Some(FirstBlock::streamed(record)), Progress::Shown, run);
        self.model_calls.note_output(run);
        self.model_calls.note_finish_reason(finish_reason(message.stop_reason.as_ref()));
    }

    /// Emits the part of a block of text or reasoning that its deltas did not give.
    pub fn read_block(&mut self, block: &Block, run: &mut Run) {
        let (channel, text) = match block {
            Block::Text(block) => (Channel::Text, block.text.as_str()),
            Block::Thinking(block) => (Channel::Reasoning, block.thinking.as_str()),
            _ => return,
        };
        let answer = matches!(channel, Channel::Text).then_some(text);
        self.model_calls.within(run, |run| match (self.block.take(), answer) {
            (Some(mut streamed), _) => {
                streamed.catch_up(channel, text, run);
                streamed.end(answer, run);
            }
            (None, Some(answer)) => run.emit_text(answer),
            (None, None) => emit_block(block, run),
        });
    }

    /// Counts the model call that asked for a tool, since the tool's result shows that the call ran
    /// to its end. Counting it now lets a budget act before the next call.
    pub fn on_tool_result(&mut self, ledger: &mut Ledger, run: &mut Run) {
        if let Some(reply) = self.reply.as_mut().filter(|reply| reply.progress == Progress::Shown) {
            reply.progress = Progress::Whole;
            self.model_calls.within(run, |run| reply.count(ledger, run));
        }
    }

    /// Ends the latest call, and counts each call that may have been cut, unless `bill` leaves it
    /// out.
    pub fn finish(&mut self, bill: Option<(&Bill, &mut Ledger)>, run: &mut Run) {
        let (mut latest, unsure) = (self.reply.clone(), std::mem::take(&mut self.unsure));
        let Some((bill, ledger)) = bill else {
            let spend = |reply: &Reply, run: &mut Run| {
                if !reply.uncounted().is_nothing() {
                    run.spend(reply.call.spending(reply.uncounted()));
                }
            };
            unsure.iter().for_each(|reply| spend(reply, run));
            self.model_calls.within(run, |run| latest.iter().for_each(|reply| spend(reply, run)));
            return self.drop_reply(run);
        };
        if let Some(reply) = latest.as_mut().filter(|it| ledger.is_on(bill, it.uncounted())) {
            self.model_calls.within(run, |run| reply.count(ledger, run));
        }
        self.drop_reply(run);
        for mut reply in unsure {
            if ledger.is_on(bill, reply.uncounted()) {
                reply.count(ledger, run);
            }
        }
    }

    fn drop_reply(&mut self, run: &mut Run) {
        self.end_stream(run);
        self.reply = None;
    }

    fn note(
        &mut self,
        message: &AssistantMessage,
        block: Option<FirstBlock<'_>>,
        progress: Progress,
        run: &mut Run,
    ) {
        run.set_model(message.model.as_deref());
        if self.reply.is_none() {
            self.model_calls.start(message.id.as_deref(), message.model.as_deref(), run);
        }
        let reply = self.reply.get_or_insert_with(|| Reply {
            id: Key::of(&message.id),
            call: ModelCall::new(message, block.unwrap_or_default()),
            has_block: block.is_some(),
            usage: Usage::default(),
            counted: Usage::default(),
            has_final_counts: false,
            progress,
        });
        if block.is_some()
            && !std::mem::replace(&mut reply.has_block, true)
            && reply.counted.is_nothing()
        {
            reply.call = ModelCall::new(message, block.unwrap_or_default());
        }
        reply.call.note_usage(message.usage.as_ref());
        reply.has_final_counts |= finish_reason(message.stop_reason.as_ref()).is_some();
        reply.usage += usage_of(message.usage.as_ref(), message, run).beyond(reply.usage);
    }

    fn end_block(&mut self, run: &mut Run) {
        if let Some(mut streamed) = self.block.take() {
            streamed.end(None, run);
        }
    }

    fn end_stream(&mut self, run: &mut Run) {
        self.end_block(run);
        let Some(reply) = &mut self.reply else { return };
        let status = if reply.progress == Progress::Streaming {
            reply.progress = Progress::Cut;
            run.warn(
                WarningCode::TokensMissing,
                "a model call was cut short, so its tokens are an estimate, or missing",
            );
            StepStatus::Unfinished
        } else {
            StepStatus::Succeeded
        };
        self.model_calls.end(status, run);
    }

    fn end_reply(&mut self, ledger: &mut Ledger, run: &mut Run) {
        if let Some(reply) = self.reply.as_mut().filter(|reply| reply.progress == Progress::Whole) {
            self.model_calls.within(run, |run| reply.count(ledger, run));
        }
        self.end_stream(run);
        if let Some(reply) = self.reply.take().filter(|reply| reply.progress != Progress::Whole) {
            self.unsure.push(reply);
        }
        // A guest can show many calls in a row only as whole blocks, so the oldest is counted to
        // bound the list.
        if self.unsure.len() > MAX_UNSURE {
            self.unsure.remove(0).count(ledger, run);
        }
    }
}

impl Reply {
    fn uncounted(&self) -> Usage {
        self.usage.beyond(self.counted)
    }

    fn count(&mut self, ledger: &mut Ledger, run: &mut Run) {
        let growth = self.uncounted();
        self.counted = self.usage;
        if !growth.is_nothing() {
            ledger.count(&self.call, growth, run);
            if !self.has_final_counts {
                ledger.note_opening(growth);
            }
        }
    }
}
