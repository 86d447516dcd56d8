//! A saved session: one run for each prompt, judged by how its last reply stopped.

use std::time::SystemTime;

use guestwire_protocol::pi::{Block, Entry, Message, StopReason};
use guestwire_protocol::{Timestamp, UnixMillis};

use crate::model::{Measure, Status, StepKind, StepStatus, clip};
use crate::recent::Key;
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, Opening, Recurrence, Run, ToolEnd, Verdict,
};
use crate::systems::shared::conversation::{Call, Conversation};
use crate::systems::shared::pi_reports::{add_untimed_usage, start_compaction, usage_of};

#[derive(Debug, Clone, Default)]
pub struct Session {
    conversation: Conversation,
    progress: Progress,
    /// When the last message was saved.
    last_saved: Option<SystemTime>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    NoPrompt,
    /// The model owes a reply, to a prompt or to the results of its tools.
    AwaitsReply,
    Replied,
}

#[derive(Debug, Clone, Default)]
pub struct File {
    session_id: Option<String>,
    project: Option<String>,
    /// When a fork was made, until its first entry of its own. Older entries are its parent's.
    forked_at: Option<SystemTime>,
    /// The entry that the next one follows, unless it begins a branch.
    last_entry: Option<Key>,
}

impl File {
    /// Takes the next entry, and returns whether its parent is not the entry before it, so that it
    /// begins a branch.
    fn branches_at(&mut self, entry: &Entry) -> bool {
        let id = entry.id().filter(|_| entry.tag() != "session").map(Key::of);
        let last = std::mem::replace(&mut self.last_entry, id);
        id.is_some() && last.is_some() && entry.parent_id().map(Key::of) != last
    }
}

impl Session {
    fn read_message(&mut self, message: &Message, run: &mut Run) {
        self.last_saved = run.time();
        self.conversation.end_message(message, run);
        match message {
            Message::User(_) => self.progress = Progress::AwaitsReply,
            Message::Assistant(reply) => {
                self.conversation.forget_calls();
                self.progress = match reply.stop_reason {
                    Some(StopReason::ToolUse) => Progress::AwaitsReply,
                    _ => Progress::Replied,
                };
                // Pi runs no call of a reply that failed or was aborted.
                if !matches!(reply.stop_reason, Some(StopReason::Error | StopReason::Aborted)) {
                    self.start_calls(reply.content.as_deref().unwrap_or_default(), run);
                }
            }
            Message::ToolResult(result) => {
                self.progress = Progress::AwaitsReply;
                let end = ToolEnd {
                    name: result.tool_name.as_deref(),
                    output: run.content(|| Some(Block::join_text(result.content.as_ref()?).into())),
                    is_error: result.is_error == Some(true),
                    millis: result.duration_ms,
                };
                self.conversation.end_tool(&result.tool_call_id, end, run);
            }
            _ => {}
        }
    }

    fn start_calls(&mut self, blocks: &[Block], run: &mut Run) {
        for block in blocks {
            if let Block::ToolCall(asked) = block {
                let call = Call { id: &asked.id, name: asked.name.as_deref() };
                self.conversation.start_tool(call, asked.arguments.as_ref(), None, run);
            }
        }
    }

    fn lose_message(&mut self, run: &mut Run) {
        self.conversation.lose_message(run);
        self.progress = Progress::Replied;
        run.begin();
    }

    /// Whether a user's message was typed while Pi worked. Pi then steers the same run by it.
    fn is_steering(&self, typed: Option<UnixMillis>) -> bool {
        let times = typed.and_then(UnixMillis::instant).zip(self.last_saved);
        self.progress == Progress::AwaitsReply && times.is_some_and(|(typed, saved)| typed < saved)
    }
}

/// Counts the tokens of an entry that is no message: a summary, or a call such as cache warming.
pub fn add_entry_usage(entry: &Entry, run: &mut Run) {
    let (tokens, provider, model) = match entry {
        Entry::Compaction(summary) => (summary.usage.as_ref(), None, None),
        Entry::BranchSummary(summary) => (summary.usage.as_ref(), None, None),
        Entry::Usage(call) => (Some(&call.usage), call.provider.as_deref(), call.model.as_deref()),
        other if other.tag() == "usage" => (None, None, None),
        _ => return,
    };
    if let Some(usage) = usage_of(tokens, entry, run) {
        add_untimed_usage(usage, provider, model, run);
    }
}

impl Dialect for Session {
    type Record = Entry;
    type Stream = File;

    const MEASURES: &'static [Measure] = &[Measure::Cost, Measure::Tokens, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::SavedSession;
    const FAILURES: &'static [&'static str] = &["message"];
    const MAY_HAVE_NO_RUN: bool = true;

    fn opening(input: Input<'_, Entry>) -> Opening {
        Opening::by_header("session", input.tag(Entry::tag))
    }

    fn begins_another(&self, input: Input<'_, Entry>) -> bool {
        if let Input::Record(Entry::Message(entry)) = input
            && let Message::User(prompt) = &entry.message
        {
            return self.progress != Progress::NoPrompt && !self.is_steering(prompt.timestamp);
        }
        input.tag(Entry::tag) == "session"
    }

    #[inline]
    fn recurrence(record: &Entry) -> Recurrence {
        match record {
            // A prompt that comes again later begins a copy of its run.
            Entry::Message(entry) if !matches!(entry.message, Message::User(_)) => {
                Recurrence::never_if(record.id().is_some())
            }
            _ => Recurrence::NotInARow,
        }
    }

    fn read(&mut self, input: Input<'_, Entry>, file: &mut File, run: &mut Run) {
        let entry = match input {
            Input::Record(entry) => entry,
            Input::Lost(lost) => {
                file.last_entry = None;
                if matches!(lost.tag, "" | "message") {
                    self.lose_message(run);
                }
                return;
            }
            _ => return,
        };
        let is_branch = file.branches_at(entry);
        let saved = entry.timestamp().as_ref().and_then(Timestamp::instant);
        // A header alone can be the stdout of a Pi that died. With entries, it is a session.
        if matches!(entry, Entry::Header(_)) {
            run.expect();
        } else {
            run.dismiss();
        }
        if let Entry::Header(header) = entry {
            file.project = header.cwd.as_deref().map(clip);
            file.session_id = header.id.as_deref().map(clip);
            let is_fork = header.parent_session.is_some() || header.branched_from.is_some();
            file.forked_at = saved.filter(|_| is_fork);
        } else if file.forked_at.zip(saved).is_some_and(|(forked, saved)| saved < forked) {
            return;
        } else {
            file.forked_at = None;
        }
        run.identify(&Identity::of(file.session_id.as_deref()));
        run.set_project(file.project.as_deref());
        run.set_time(saved);
        if is_branch {
            run.branch();
        }
        match entry {
            Entry::Compaction(_) => {
                start_compaction(run);
                add_entry_usage(entry, run);
                run.end_step(StepKind::Compaction, (), StepStatus::Succeeded);
            }
            Entry::Message(entry) => self.read_message(&entry.message, run),
            other if other.tag() == "message" => self.lose_message(run),
            other => add_entry_usage(other, run),
        }
    }

    fn judge(self, _: &File, _: &ExitContext, run: &mut Run) -> Verdict {
        run.count_tools();
        let verdict = match self.progress {
            Progress::NoPrompt => {
                return Verdict::new(Status::Incomplete, "the session has no prompt");
            }
            Progress::AwaitsReply => None,
            Progress::Replied => self.conversation.verdict(run),
        };
        verdict.unwrap_or_else(|| Verdict::new(Status::Incomplete, "the session stops in mid-work"))
    }
}
