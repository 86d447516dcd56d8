//! The entries beside the messages: `system`, `attachment` and `progress`.

use guestwire_protocol::claude::{
    Attachment, AttachmentKind, ProgressEntry, SubAgentEntry, SystemEntry, SystemEntryKind,
};
use guestwire_protocol::{Json, Timestamp};

use super::cue::{Cue, Effect};
use super::lineage::Place;
use super::replies::Speaker;
use super::turn::Turn;
use super::{SavedSession, SessionFile, agent_at, log, report_compaction};
use crate::model::{ActivityKind, Cause, Status};
use crate::recent::Key;
use crate::runs::Run;
use crate::systems::claude::content::text_of;
use crate::systems::claude::markup::{UserText, says_blocked};
use crate::systems::claude::notices::delay_of;

impl SavedSession {
    pub(super) fn read_system(
        &mut self,
        entry: &SystemEntry,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        let (content, time) = (entry.content.as_deref().unwrap_or(""), entry.timestamp.as_ref());
        if matches!(self.turn, Turn::Asked(_) | Turn::Working) && is_work(entry) {
            run.set_timestamp(time);
        }
        match entry.subtype {
            Some(SystemEntryKind::CompactBoundary) if self.turn.has_begun() => {
                self.tools.note_compaction();
                report_compaction(run);
            }
            Some(SystemEntryKind::CompactBoundary) => self.follows_compaction = true,
            Some(SystemEntryKind::ApiError) => run.emit(ActivityKind::Retry {
                attempt: entry.retry_attempt,
                max_attempts: entry.max_retries,
                delay: entry.retry_in_ms.and_then(delay_of),
                error: entry.error.as_ref().and_then(words_of_error),
            }),
            Some(SystemEntryKind::StopHookSummary) => self.turn.note_stop_hooks(run),
            Some(SystemEntryKind::TurnDuration | SystemEntryKind::AwaySummary) => {
                self.turn.end(run)
            }
            Some(SystemEntryKind::LocalCommand) => match UserText::of(content) {
                // Such a command can run between any two blocks of a reply.
                UserText::Command(command) => {
                    let is_idle = self.turn.has_stopped() || !self.turn.has_begun();
                    if is_idle {
                        self.read_command(command, is_idle, time, place, file, run);
                    } else {
                        log(&command, run);
                    }
                }
                UserText::Output(text) | UserText::Prompt(text) => log(&text, run),
                _ => {}
            },
            Some(SystemEntryKind::Informational) if says_blocked(content) => {
                self.block(content, time, place, file, run);
            }
            Some(SystemEntryKind::Informational) => log(content, run),
            _ => {}
        }
    }

    pub(super) fn read_attachment(
        &mut self,
        attachment: &Attachment,
        time: Option<&Timestamp>,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        let is_under_way = self.turn.has_begun() && !self.turn.has_stopped();
        match attachment.kind {
            Some(AttachmentKind::QueuedCommand) => {
                let text =
                    UserText::of(&attachment.prompt.as_ref().map(text_of).unwrap_or_default());
                if self.is_between_turns() {
                    let Some(prompt) = text.into_prompt() else { return };
                    return self.set_cue(
                        Effect::StartsRun,
                        Cue::new(prompt, place, time),
                        place,
                        file,
                    );
                }
                match text {
                    UserText::Prompt(text) => run.prompt(&text),
                    UserText::Notice { summary: text, .. } | UserText::Command(text) => {
                        log(&text, run)
                    }
                    _ => {}
                }
            }
            _ if is_stop_hook(attachment.hook_event.as_deref(), place) => {
                self.turn.note_stop_hooks(run);
            }
            Some(AttachmentKind::HookStoppedContinuation) if is_under_way => {
                self.turn = Turn::Stopped(run.verdict(Status::Cancelled, "a hook stopped the run"));
            }
            Some(AttachmentKind::MaxTurnsReached) if is_under_way => {
                let verdict = run.verdict(Status::Failed, "the run reached its limit of turns");
                self.turn = Turn::Over(verdict.with_cause(Cause::Limit));
            }
            _ => {}
        }
    }

    pub(super) fn read_progress(
        &mut self,
        entry: &ProgressEntry,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        let Some(data) = &entry.data else { return };
        if is_stop_hook(data.hook_event.as_deref(), place) {
            self.turn.note_stop_hooks(run);
        }
        let Some(message) = &data.message else { return };
        if !self.turn.has_stopped() {
            run.set_timestamp(entry.timestamp.as_ref());
        }
        if !self.turn.has_begun() {
            self.begin(place, file, run);
        }
        let call = entry.parent_tool_use_id.as_deref().or(data.agent_id.as_deref()).unwrap_or("");
        match message {
            SubAgentEntry::User(input) => {
                file.replies.note_input();
                self.tools.read_agent_input(call, input, run);
            }
            SubAgentEntry::Assistant(reply) => {
                let speaker = Speaker {
                    session: Key::of(place.session),
                    is_sub_agent: false,
                    agent: agent_at(place),
                    run: self.number,
                };
                self.tools.read_agent_reply(call, reply, speaker, &mut file.replies, run);
            }
            _ => {}
        }
    }
}

/// Whether a hook runs because the agent whose entry stands at `place` has finished.
fn is_stop_hook(event: Option<&str>, place: Place<'_>) -> bool {
    event == Some(if place.is_sidechain { "SubagentStop" } else { "Stop" })
}

/// Whether the time of `entry` is part of a turn's. Bookkeeping can be written days later.
fn is_work(entry: &SystemEntry) -> bool {
    matches!(entry.subtype, Some(SystemEntryKind::CompactBoundary | SystemEntryKind::ApiError))
}

/// The message of an API error. Some versions keep the API's whole response, with the message two
/// levels down.
fn words_of_error(error: &Json) -> Option<String> {
    let nested = || error.get("error")?.get("error")?.get("message");
    Some(error.get("message").or_else(nested)?.to_text()?.into())
}
