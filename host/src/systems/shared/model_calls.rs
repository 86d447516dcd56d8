//! One agent's model calls, in a format that marks neither their starts nor their ends.
//!
//! A call lasts from the last record that the model was given to the last that it wrote. Only a
//! later record shows that it is over, so its step is parallel, and holds no tool call.

use std::time::SystemTime;

use crate::model::{StepKind, StepStatus, clip};
use crate::recent::Key;
use crate::runs::Run;

#[derive(Debug, Clone, Default)]
pub struct ModelCalls {
    /// The sub-agent that makes the calls, which is also the key of their steps.
    agent: Option<Key>,
    /// The time of the latest input or output, at which the next call can begin.
    ready: Option<SystemTime>,
    open: Option<OpenCall>,
}

#[derive(Debug, Clone)]
struct OpenCall {
    reply: Option<Key>,
    last_output: Option<SystemTime>,
    finish_reason: Option<String>,
}

impl ModelCalls {
    pub fn of_sub_agent(agent: Key) -> Self {
        Self { agent: Some(agent), ..Self::default() }
    }

    /// Notes that the current item is a prompt, a tool's result, or the request itself.
    pub fn note_input(&mut self, run: &Run) {
        self.ready = run.time().or(self.ready);
    }

    /// Notes that the current item is a part of the open call's reply.
    pub fn note_output(&mut self, run: &Run) {
        self.ready = run.time().or(self.ready);
        if let Some(call) = &mut self.open {
            call.last_output = run.time().or(call.last_output);
        }
    }

    pub fn note_finish_reason(&mut self, reason: Option<&str>) {
        if let Some((call, reason)) = self.open.as_mut().zip(reason) {
            call.finish_reason = Some(clip(reason));
        }
    }

    /// Whether the open call gives the reply with this id.
    pub fn gives(&self, reply: Option<&str>) -> bool {
        reply.is_some() && self.open.as_ref().is_some_and(|call| call.reply == reply.map(Key::of))
    }

    /// Starts a call, after ending the one before.
    pub fn start(&mut self, reply: Option<&str>, model: Option<&str>, run: &mut Run) {
        self.end(StepStatus::Succeeded, run);
        run.at(self.ready.or(run.time()), |run| {
            run.start_parallel_step(StepKind::ModelCall, self.agent, model.unwrap_or("model"));
        });
        let reply = reply.map(Key::of);
        self.open = Some(OpenCall { reply, last_output: None, finish_reason: None });
    }

    /// Puts the rest of this item inside the open call.
    pub fn enter(&self, run: &mut Run) {
        run.enter_step(StepKind::ModelCall, self.agent);
    }

    /// Puts only what `report` emits inside the open call.
    pub fn within<'a>(&self, run: &mut Run<'a>, report: impl FnOnce(&mut Run<'a>)) {
        run.within(StepKind::ModelCall, self.agent, report);
    }

    pub fn end(&mut self, status: StepStatus, run: &mut Run) {
        if let Some(OpenCall { last_output, finish_reason, .. }) = self.open.take() {
            run.at(last_output, |run| {
                run.end_model_call(self.agent, status, finish_reason.as_deref());
            });
        }
    }
}
