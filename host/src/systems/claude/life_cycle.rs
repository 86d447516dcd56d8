//! When a run on stdout begins and ends, and whether the process has more to do.

use guestwire_protocol::claude::{Event, RunResult, System, TaskKind, TaskStatus};

use super::ledger::Ledger;
use super::prompts::Reporting;
use crate::recent::{Key, Recent};
use crate::runs::{BetweenRuns, Input};

/// The most conversations whose totals and tasks are remembered.
const MAX_CONVERSATIONS: usize = 4096;

/// The most background tasks of one conversation that are remembered.
const MAX_TASKS: usize = 256;

/// A record's role in the life cycle of a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Init,
    /// A reply of the main agent's model.
    Reply,
    Result,
    /// A record that can come inside a run or between two.
    Other,
}

impl Role {
    #[inline]
    pub fn of(input: Input<'_, Event>) -> Self {
        match input {
            Input::Record(Event::Partial(partial)) => {
                Self::reply_unless(&partial.parent_tool_use_id)
            }
            Input::Record(Event::Assistant(reply)) => Self::reply_unless(&reply.parent_tool_use_id),
            Input::Record(Event::System(notice)) if notice.tag() == "init" => Self::Init,
            Input::Record(event) if event.tag() == "result" => Self::Result,
            Input::Lost(lost) => match lost.tag {
                "system" if lost.member("subtype").is_some_and(|subtype| subtype == "init") => {
                    Self::Init
                }
                "result" => Self::Result,
                // Only a result has its `type` after `session_id`, so a torn record that shows just
                // the id is a result.
                "" if lost.member("session_id").is_some() => Self::Result,
                _ => Self::Other,
            },
            _ => Self::Other,
        }
    }

    fn reply_unless<T>(parent: &Option<Option<T>>) -> Self {
        if matches!(parent, Some(Some(_))) { Self::Other } else { Self::Reply }
    }
}

/// Whether `result` closes no run: resuming a session that left a task running gives one first.
pub fn is_empty_result(result: &RunResult) -> bool {
    result.subtype.as_str() == "success"
        && result.is_error != Some(true)
        && result.num_turns == Some(0)
        && result.origin.is_some()
}

/// Whether Claude Code holds a run's result back until the sub-agents in the background are done.
///
/// The runs that finished tasks cause then start before that result: `init … init … result result`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Holding {
    #[default]
    No,
    /// A sub-agent has been in the background.
    Possible,
    /// A task has finished since then, so the next `init` starts that task's run in the same
    /// process.
    AwaitsInit,
}

impl Holding {
    pub fn after(self, notice: &System) -> Self {
        match (self, notice) {
            (Self::No, System::BackgroundTasks(set))
                if set.tasks.iter().any(|task| task.task_type == Some(TaskKind::Agent)) =>
            {
                Self::Possible
            }
            (_, System::TaskNotification(_)) if is_resumption(notice) => Self::No,
            (Self::Possible, System::TaskNotification(_)) => Self::AwaitsInit,
            _ => self,
        }
    }
}

/// Whether `notice` is a new process's report on a task that an earlier process left running.
fn is_resumption(notice: &System) -> bool {
    matches!(notice, System::TaskNotification(task) if task.reason.as_deref() == Some("unfinished_at_resume"))
}

/// What outlives a run of one `session_id`.
#[derive(Debug, Clone, Default)]
pub struct Conversation {
    pub ledger: Ledger,
    background: Vec<(Key, Option<TaskKind>)>,
    pub activity: Activity,
}

/// What the process is doing for a conversation, apart from its background tasks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    /// The conversation has been resumed, and its first `init` may start no run.
    Resumed,
    /// An `init` is due: a task has finished, prompts are queued, or `/compact` is at work.
    RunDue,
    Running,
}

impl Conversation {
    pub fn read(&mut self, notice: &System) {
        match notice {
            System::BackgroundTasks(set) => {
                let tasks =
                    set.tasks.iter().filter(|task| task.ambient != Some(true)).take(MAX_TASKS);
                self.background = tasks
                    .map(|task| (Key::of(task.task_id.as_deref()), task.task_type.clone()))
                    .collect();
            }
            System::TaskNotification(_) if is_resumption(notice) => self.restart(Activity::Resumed),
            System::TaskNotification(task) => {
                let key = Key::of(Some(task.task_id.as_str()));
                self.background.retain(|(id, _)| *id != key);
                if task.status != Some(TaskStatus::Stopped) {
                    self.expect_run();
                }
            }
            System::Status(status)
                if status
                    .status
                    .as_ref()
                    .is_some_and(|now| now.as_deref() == Some("compacting")) =>
            {
                self.expect_run();
            }
            _ => {}
        }
    }

    /// Forgets what belonged to a process that has died.
    pub fn restart(&mut self, activity: Activity) {
        self.ledger.write_off();
        self.background.clear();
        self.activity = activity;
    }

    pub fn end_run(&mut self, queued_prompts: Option<u64>) {
        self.activity = if queued_prompts > Some(0) { Activity::RunDue } else { Activity::Idle };
        self.ledger.end_run();
        // A sub-agent's call can be shown before one result, and be counted in the next.
        if !self.has_background_agent() {
            self.ledger.write_off();
        }
    }

    fn expect_run(&mut self) {
        if self.activity == Activity::Idle {
            self.activity = Activity::RunDue;
        }
    }

    pub fn has_background_task(&self) -> bool {
        !self.background.is_empty()
    }

    pub fn has_background_agent(&self) -> bool {
        self.background.iter().any(|(_, kind)| *kind == Some(TaskKind::Agent))
    }
}

/// The conversations of a stream. One process has one at a time, but a log can mix many.
#[derive(Debug, Clone, Default)]
pub struct Conversations {
    pub reporting: Reporting,
    /// Whether a host has written records to the process, which then waits for prompts.
    pub is_driven: bool,
    latest_id: String,
    latest: Conversation,
    others: Recent<Conversation, MAX_CONVERSATIONS>,
}

impl Conversations {
    /// The conversation `id`, or else the one of the latest record.
    #[inline]
    pub fn select(&mut self, id: Option<&str>) -> &mut Conversation {
        if let Some(id) = id.filter(|id| *id != self.latest_id) {
            let next = self.others.remove(Key::of(id)).unwrap_or_default();
            let previous = std::mem::replace(&mut self.latest, next);
            self.others.insert(Key::of(self.latest_id.as_str()), previous);
            id.clone_into(&mut self.latest_id);
        }
        &mut self.latest
    }

    pub fn between_runs(&self) -> BetweenRuns {
        if self.latest.has_background_task() || self.latest.activity != Activity::Idle {
            BetweenRuns::Works
        } else if self.latest_id.is_empty() && !self.is_driven {
            // No record has named a session yet, and plain `-p` may be reading an open stdin to its
            // end.
            BetweenRuns::Exits
        } else {
            BetweenRuns::AwaitsPrompt
        }
    }
}
