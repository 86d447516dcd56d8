//! The step log, which several runs can share. It cannot tell whether a run finished.

use guestwire_protocol::Text;
use guestwire_protocol::agentskit::Step;

use crate::model::{Status, StepKind, StepStatus, clip};
use crate::runs::{Dialect, ExitContext, Identity, Input, Run, Verdict};
use crate::systems::shared::fields::text_or;

#[derive(Debug, Clone, Default)]
pub struct Steps {
    failure: Option<Verdict>,
    /// A last record that could not be read. It may have been a failure.
    lost: Option<Verdict>,
}

impl Steps {
    fn read_step(&mut self, step: &Step, run: &mut Run) {
        let (name, started, ended, error) = match step {
            Step::Success(done) => {
                (text_or(done.name.as_ref(), &done.step_id), &done.started_at, &done.ended_at, None)
            }
            Step::Failure(failed) => (
                text_or(failed.name.as_ref(), &failed.step_id),
                &failed.started_at,
                &failed.ended_at,
                Some(text_or(failed.error.as_ref(), "the step failed")),
            ),
            other if other.tag() == "failure" => ("step", &None, &None, Some("a step failed")),
            _ => return,
        };
        self.lost = None;
        run.set_timestamp(started.as_ref());
        run.begin_as(&Identity::of(step.run_id().as_deref()));
        run.start_step(StepKind::Node, (), name);
        run.set_timestamp(ended.as_ref());
        if let Some(error) = error {
            run.error(error);
            self.failure = Some(run.verdict(Status::Failed, error));
        }
        let status = error.map_or(StepStatus::Succeeded, |error| StepStatus::Failed(clip(error)));
        run.end_step(StepKind::Node, (), status);
    }
}

impl Dialect for Steps {
    type Record = Step;
    type Stream = ();

    /// A step has no `type`.
    const FAILURES: &'static [&'static str] = &[""];

    fn key(input: Input<'_, Step>) -> Option<Text> {
        input.member("runId", Step::run_id)
    }

    fn read(&mut self, input: Input<'_, Step>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(step) => self.read_step(step, run),
            Input::Lost(lost) => {
                run.begin_as(&Identity::of(Self::key(input).as_deref()));
                if lost.member("status").is_some_and(|status| status == "failure") {
                    self.failure.get_or_insert(run.unreadable("a step that failed"));
                }
                self.lost = Some(run.unreadable("the last step"));
            }
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn judge(self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        let by_exit = run.has_begun().then(|| Verdict::by_exit(context.exit));
        self.failure.or(self.lost).or(by_exit).unwrap_or_else(|| Verdict::no_ending("any record"))
    }
}
