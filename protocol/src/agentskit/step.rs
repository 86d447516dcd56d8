//! The step log of durable runs.

use crate::wire::{family, wire};
use crate::{Json, Text, Timestamp};

/// One finished step. Several runs share a file, and the last record of a run and step counts.
///
/// The log cannot tell whether a run finished.
#[wire(tag = "status", shared(run_id: Text, step_id: Text))]
pub enum Step {
    /// It succeeded. A resumed run takes its result from here.
    #[wire("success")]
    Success(Box<SucceededStep>),
    /// Its last attempt failed. A resumed run does not try it again.
    #[wire("failure")]
    Failure(Box<FailedStep>),
}

family! {
    first {
        /// The run.
        #[wire(before = "status")]
        pub run_id: Text,
        /// The step; `node:` and the node's id in a flow.
        #[wire(before = "status")]
        pub step_id: Text,
        /// A name to show.
        #[wire(before = "status", new)]
        pub name: Option<Text>,
    }
    last {
        /// When its last attempt began. After a failure it is the end time.
        #[wire(now)]
        pub started_at: Option<Timestamp>,
        /// When it ended.
        #[wire(now)]
        pub ended_at: Option<Timestamp>,
        /// The attempts it used, from 1. Earlier ones leave no record.
        #[wire(init = 1)]
        pub attempt: Option<u64>,
    }

    /// A step that succeeded.
    pub struct SucceededStep {
        /// What it returned. Absent for nothing, which differs from `null`.
        pub result: Option<Json>,
    }

    /// A step whose last attempt failed.
    pub struct FailedStep {
        /// The error's message.
        #[wire(new)]
        pub error: Option<Text>,
    }
}
