//! What alineo's harness layer adds to the bridge's events. Its `done` decides the run.

use guestwire_protocol::alineo::{DoneReason, Event, Phase};

use crate::model::{Cause, Status, StepKind, StepStatus};
use crate::runs::{Identity, Run, Verdict};
use crate::systems::shared::conversation::Conversation;
use crate::systems::shared::fields::text_or;
use crate::systems::shared::pi_reports::{retry, start_compaction};

#[derive(Debug, Clone, Default)]
pub struct Harness {
    error: Option<Verdict>,
    done: Option<Verdict>,
}

impl Harness {
    /// Whether only a harness writes `event`.
    #[inline]
    pub fn writes(event: &Event) -> bool {
        match event {
            Event::MessageStart(start) => start.message_id.is_some(),
            Event::MessageEnd(end) => end.message_id.is_some(),
            Event::RunStart(_)
            | Event::Reasoning(_)
            | Event::Retry(_)
            | Event::Compaction(_)
            | Event::Queue(_)
            | Event::Vendor(_)
            | Event::HarnessError(_)
            | Event::Done(_) => true,
            _ => false,
        }
    }

    pub fn read(&mut self, event: &Event, conversation: &mut Conversation, run: &mut Run) {
        if let Event::RunStart(start) = event {
            run.identify(&Identity::of(start.session_ref.as_deref()));
        }
        run.begin();
        match event {
            Event::MessageStart(_) | Event::MessageEnd(_) => conversation.abandon_reply(run),
            Event::Reasoning(piece) => conversation.add_reasoning(&piece.text, run),
            Event::Retry(next) if next.phase == Phase::Start => {
                run.emit(retry(
                    next.attempt,
                    next.max_attempts,
                    next.delay_ms,
                    next.error.as_ref(),
                ));
            }
            Event::Compaction(start) if start.phase == Phase::Start => start_compaction(run),
            Event::Compaction(end) => {
                let is_aborted = end.aborted == Some(true);
                let status =
                    if is_aborted { StepStatus::Unfinished } else { StepStatus::Succeeded };
                run.end_step(StepKind::Compaction, (), status);
            }
            Event::HarnessError(error) => {
                let message = text_or(error.message.as_ref(), "the harness reported an error");
                run.error(message);
                self.error = Some(run.verdict(Status::Failed, message));
            }
            Event::Done(done) => self.done = Some(self.judge(&done.reason, run)),
            _ => {}
        }
    }

    fn judge(&self, reason: &DoneReason, run: &Run) -> Verdict {
        match reason {
            DoneReason::Completed => {
                run.verdict(Status::Succeeded, "the harness completed its run")
            }
            DoneReason::Aborted => run.verdict(Status::Cancelled, "the run was aborted"),
            DoneReason::Error => self.error.clone().unwrap_or_else(|| {
                run.verdict(Status::Failed, "the harness stopped with an error")
            }),
            other => {
                let reason = format!("the run ended for the unknown reason `{other}`");
                run.verdict(Status::Incomplete, &reason).with_cause(Cause::Other)
            }
        }
    }

    pub fn is_done(&self) -> bool {
        self.done.is_some()
    }

    pub fn verdict(&self) -> Verdict {
        let ending = self.done.as_ref().or(self.error.as_ref());
        ending.cloned().unwrap_or_else(|| Verdict::no_ending("`done`"))
    }
}
