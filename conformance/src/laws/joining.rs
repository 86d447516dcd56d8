//! [`Law::Joining`].

use guestwire_host::{Activity, ActivityKind, Status};

use super::log::Followed;
use super::recording::Start;
use super::report::Law;
use super::trial::{Trial, mismatch};

pub fn check(trial: &mut Trial<'_>) {
    let seconds = trial.recordings.iter().zip(&trial.logs).filter_map(|(recording, log)| {
        match recording.start {
            Start::Record => Some(log.clone()),
            Start::NewId => Some(log.of_guest("b")),
            Start::Nothing => None,
        }
    });
    let seconds: Vec<_> = seconds.collect();
    for _ in 0..trial.effort() {
        let Some(second) = trial.rng.choice(&seconds) else { return };
        let first = trial.any_log_or_its_head();
        let joined = first.joined(second);
        let [head, tail, both] = [&first, second, &joined].map(|log| log.follow(None));
        // A log without a run still gets an outcome when it is read alone, but not when a second
        // log follows it.
        let is_excused = !head.activities.iter().any(is_work) && runs(&both) == runs(&tail);
        let problem = mismatch(
            "the statuses and tool calls are",
            &runs(&both),
            &[runs(&head), runs(&tail)].concat(),
        );
        trial.judge(Law::Joining, &joined, problem.filter(|_| !is_excused));
    }
}

fn runs(followed: &Followed) -> Vec<(Status, Option<u64>)> {
    followed.runs.iter().map(|run| (run.status, run.tool_calls)).collect()
}

fn is_work(activity: &Activity) -> bool {
    use ActivityKind::{Prompt, Reasoning, StepStart, Text, ToolStart};
    matches!(
        activity.kind,
        Prompt { .. } | Reasoning { .. } | StepStart { .. } | Text { .. } | ToolStart { .. }
    )
}
