//! A flow: `flow:done` succeeds, and `node:failure` fails.

use guestwire_protocol::agentskit::FlowEvent;
use guestwire_protocol::{Json, Record, Text};

use crate::model::{RunResult, Status, StepKind, StepStatus, clip};
use crate::runs::{Dialect, ExitContext, Identity, Input, Late, Opening, Phase, Run, Verdict};
use crate::systems::shared::fields::text_or;

#[derive(Debug, Clone, Default)]
pub struct Flow {
    has_started: bool,
    ending: Option<Verdict>,
}

impl Flow {
    fn read_event(&mut self, event: &FlowEvent, run: &mut Run) {
        if !run.has_begun() {
            let (id, name) = (event.run_id(), event.flow());
            run.begin_as(&Identity { name: name.as_deref(), ..Identity::of(id.as_deref()) });
        }
        match event {
            FlowEvent::NodeStart(node) => run.start_step(StepKind::Node, (), &node.node_id),
            FlowEvent::NodeSuccess(node) => end_node(&node.node_id, StepStatus::Succeeded, run),
            FlowEvent::NodeFailure(node) => {
                let error = text_or(node.error.as_ref(), "a node failed");
                run.error(error);
                end_node(
                    text_or(node.node_id.as_ref(), "node"),
                    StepStatus::Failed(clip(error)),
                    run,
                );
                self.end(run.verdict(Status::Failed, error));
            }
            FlowEvent::FlowDone(done) => {
                let outputs = done.outputs.as_ref().map(|outputs| {
                    Json::object(outputs.iter().map(|(id, value)| (id, value.clone())))
                });
                run.set_result(outputs.map(RunResult::Value));
                self.end(run.verdict(Status::Succeeded, "every node succeeded"));
            }
            _ => {}
        }
    }

    /// Records the flow's ending. A failure is kept whatever follows it.
    fn end(&mut self, verdict: Verdict) {
        if self.ending.as_ref().is_none_or(Verdict::is_success) {
            self.ending = Some(verdict);
        }
    }
}

fn end_node(node: &str, status: StepStatus, run: &mut Run) {
    if !run.has_step(StepKind::Node, ()) {
        run.start_step(StepKind::Node, (), node);
    }
    run.end_step(StepKind::Node, (), status);
}

impl Dialect for Flow {
    type Record = FlowEvent;
    type Stream = ();

    fn key(input: Input<'_, FlowEvent>) -> Option<Text> {
        input.member("runId", FlowEvent::run_id)
    }

    fn opening(input: Input<'_, FlowEvent>) -> Opening {
        Opening::by_header("flow:start", input.tag(FlowEvent::tag))
    }

    fn begins_another(&self, input: Input<'_, FlowEvent>) -> bool {
        self.has_started && input.tag(FlowEvent::tag) == "flow:start"
    }

    fn phase(&self) -> Phase {
        Phase::ended_if(self.ending.is_some())
    }

    fn read(&mut self, input: Input<'_, FlowEvent>, (): &mut (), run: &mut Run) {
        match (input, input.tag(FlowEvent::tag)) {
            (Input::Record(event), _) if event.is_typed() => self.read_event(event, run),
            (_, tag @ ("flow:start" | "flow:done" | "node:failure")) => {
                run.begin_as(&Identity::of(Self::key(input).as_deref()));
                if tag != "flow:start" {
                    self.end(run.unreadable(&format!("`{tag}`")));
                }
            }
            _ => return,
        }
        self.has_started = true;
    }

    fn read_late(&mut self, input: Input<'_, FlowEvent>) -> Late {
        let has_succeeded = self.ending.as_ref().is_some_and(Verdict::is_success);
        let fails = input.tag(FlowEvent::tag) == "node:failure";
        if has_succeeded && fails { Late::Reopens } else { Late::Agrees }
    }

    fn judge(self, (): &(), _: &ExitContext, _: &mut Run) -> Verdict {
        self.ending.unwrap_or_else(|| Verdict::no_ending("`flow:done` or `node:failure`"))
    }
}
