//! AgentsKit: only a flow has an ending. For the other streams, the exit code decides unless something failed.

mod events;

use guestwire_codecs::Fault;
use guestwire_protocol::agentskit::{FlowEvent, Step};
use guestwire_protocol::{AnyRecord, Json, Record, Timestamp};

use super::{Circumstances, Dialect, Progress, Verdict};
use crate::outcome::clip;
use crate::track::run::{Identity, Run, words};
use crate::{RunResult, Status, StepKind, StepStatus};
pub(super) use events::Events;

/// The verdict on a stream without an ending, in which nothing failed.
fn by_exit(circumstances: &Circumstances, run: &Run) -> Verdict {
    if run.has_begun() {
        Verdict::by_exit(circumstances.exit)
    } else {
        Verdict::no_ending("any record")
    }
}

#[derive(Debug, Default)]
pub(super) struct Flow {
    ending: Option<Verdict>,
}

impl Flow {
    fn end_node(node: &str, status: StepStatus, run: &mut Run) {
        if !run.has_step(StepKind::Node, ()) {
            run.start_step(StepKind::Node, (), node);
        }
        run.end_step(StepKind::Node, (), status);
    }

    /// Nothing that follows a failure undoes it.
    fn end(&mut self, verdict: Verdict) {
        if self.ending.as_ref().is_none_or(Verdict::is_success) {
            self.ending = Some(verdict);
        }
    }
}

impl Dialect for Flow {
    fn begins_run(&self, record: &AnyRecord) -> bool {
        matches!(record, AnyRecord::AgentskitFlow(FlowEvent::FlowStart(_)))
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::AgentskitFlow(event) = record else { return };
        if event.is_typed() && !run.has_begun() {
            run.begin_as(&Identity {
                id: event.run_id().as_deref(),
                name: event.flow().as_deref(),
                ..Identity::default()
            });
        }
        match event {
            FlowEvent::NodeStart(it) => run.start_step(StepKind::Node, (), &it.node_id),
            FlowEvent::NodeSuccess(it) => Self::end_node(&it.node_id, StepStatus::Succeeded, run),
            FlowEvent::NodeFailure(it) => {
                let error = words(it.error.as_ref(), "a node failed");
                run.error(error);
                Self::end_node(
                    words(it.node_id.as_ref(), "node"),
                    StepStatus::Failed(clip(error)),
                    run,
                );
                self.end(run.verdict(Status::Failed, error));
            }
            FlowEvent::FlowDone(it) => {
                let outputs = it.outputs.as_ref().map(|outputs| {
                    Json::object(outputs.iter().map(|(id, value)| (id, value.clone())))
                });
                run.set_result(outputs.map(RunResult::Value));
                self.end(run.verdict(Status::Succeeded, "every node succeeded"));
            }
            _ => {}
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        if let Some(tag @ ("flow:done" | "node:failure")) = fault.tag() {
            run.begin();
            self.end(run.unreadable(&format!("`{tag}`")));
        }
    }

    fn progress(&self) -> Progress {
        Progress::ended_if(self.ending.is_some())
    }

    fn conclude(&mut self, _: &Circumstances, _: &mut Run) -> Verdict {
        self.ending.take().unwrap_or_else(|| Verdict::no_ending("`flow:done` or `node:failure`"))
    }
}

#[derive(Debug, Default)]
pub(super) struct Steps {
    failure: Option<Verdict>,
    /// A last record that could not be read. It may have been a failure.
    lost: Option<Verdict>,
}

impl Dialect for Steps {
    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::AgentskitSteps(step) = record else { return };
        let (name, started, ended, error) = match step {
            Step::Success(it) => {
                (words(it.name.as_ref(), &it.step_id), &it.started_at, &it.ended_at, None)
            }
            Step::Failure(it) => (
                words(it.name.as_ref(), &it.step_id),
                &it.started_at,
                &it.ended_at,
                Some(words(it.error.as_ref(), "the step failed")),
            ),
            other if other.tag() == "failure" => ("step", &None, &None, Some("a step failed")),
            _ => return,
        };
        self.lost = None;
        run.set_time(started.as_ref().and_then(Timestamp::instant));
        run.begin_as(&Identity { id: step.run_id().as_deref(), ..Identity::default() });
        run.start_step(StepKind::Node, (), name);
        run.set_time(ended.as_ref().and_then(Timestamp::instant));
        if let Some(error) = error {
            run.error(error);
            self.failure = Some(run.verdict(Status::Failed, error));
        }
        run.end_step(
            StepKind::Node,
            (),
            error.map_or(StepStatus::Succeeded, |error| StepStatus::Failed(clip(error))),
        );
    }

    fn read_fault(&mut self, _: &Fault, run: &mut Run) {
        self.lost = Some(run.unreadable("the last step"));
    }

    fn conclude(&mut self, circumstances: &Circumstances, run: &mut Run) -> Verdict {
        self.failure.take().or(self.lost.take()).unwrap_or_else(|| by_exit(circumstances, run))
    }
}
