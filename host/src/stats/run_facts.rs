//! A run's calls, held until its outcome says which groups they belong to.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use super::fact::ToolCall;
use crate::model::{Activity, ActivityKind, StepKind, Usage, clip};
use crate::recent::Key;

#[derive(Debug, Default)]
pub struct RunFacts {
    pub first_line: u64,
    pub last_line: u64,
    /// How many activities it has had.
    pub length: u64,
    /// The id of its first prompt.
    pub prompt: Option<Key>,
    pub model_calls: Vec<ModelCall>,
    pub tools: Vec<Tool>,
    /// Where in those lists the calls are that more can come of.
    calls_by_id: HashMap<Key, usize>,
    open_tools: HashMap<Key, usize>,
    latest_time: Option<SystemTime>,
    latest_model: Option<Arc<str>>,
}

#[derive(Debug)]
pub struct ModelCall {
    pub id: Option<Key>,
    pub usage: Usage,
    pub provider: Option<String>,
    pub model: Option<Arc<str>>,
    pub time: Option<SystemTime>,
}

#[derive(Debug)]
pub struct Tool {
    pub name: String,
    /// The model that asked for it.
    pub model: Option<Arc<str>>,
    pub time: Option<SystemTime>,
    /// Whether `time` is its record's own, and so can start a duration.
    is_timed: bool,
    pub call: ToolCall,
}

impl RunFacts {
    pub fn add(&mut self, activity: &Activity) {
        if self.length == 0 {
            self.first_line = activity.line;
        }
        self.length += 1;
        self.latest_time = activity.time.or(self.latest_time);
        // The next run's first record can be what ends this one and its steps.
        if !matches!(activity.kind, ActivityKind::StepEnd { .. }) {
            self.last_line = activity.line;
        }
        match &activity.kind {
            ActivityKind::Prompt { id: Some(id), .. } => _ = self.prompt.get_or_insert(Key::of(id)),
            ActivityKind::StepStart { kind: StepKind::ModelCall, .. } => self.latest_model = None,
            ActivityKind::Usage { usage, provider, model, id } => {
                let call = ModelCall {
                    id: id.as_ref().map(Key::of),
                    usage: *usage,
                    provider: provider.clone(),
                    model: model.as_deref().map(|model| self.use_model(model)),
                    time: self.latest_time,
                };
                self.add_model_call(call);
            }
            ActivityKind::ToolStart { id, name, .. } => {
                self.open_tools.insert(Key::of(id), self.tools.len());
                self.add_tool(name, activity.time.is_some()).call.has_start = true;
            }
            ActivityKind::ToolEnd { id, name, is_error, duration, .. } => {
                let tool = match self.open_tools.remove(&Key::of(id)) {
                    Some(index) => &mut self.tools[index],
                    None => self.add_tool(name.as_deref().unwrap_or("tool"), false),
                };
                let times = activity.time.zip(tool.time).filter(|_| tool.is_timed);
                let span = times.and_then(|(end, start)| end.duration_since(start).ok());
                tool.call.duration = duration.or(span);
                tool.call.is_error = *is_error;
            }
            _ => {}
        }
    }

    fn use_model(&mut self, model: &str) -> Arc<str> {
        let same = self.latest_model.take().filter(|latest| **latest == *model);
        Arc::clone(self.latest_model.insert(same.unwrap_or_else(|| model.into())))
    }

    fn add_model_call(&mut self, call: ModelCall) {
        let next = self.model_calls.len();
        let index = call.id.map_or(next, |id| *self.calls_by_id.entry(id).or_insert(next));
        match self.model_calls.get_mut(index) {
            Some(begun) => begun.usage += call.usage,
            None => self.model_calls.push(call),
        }
    }

    fn add_tool(&mut self, name: &str, is_timed: bool) -> &mut Tool {
        let index = self.tools.len();
        self.tools.push(Tool {
            name: clip(name),
            model: self.latest_model.clone(),
            time: self.latest_time,
            is_timed,
            call: ToolCall { has_start: false, is_error: false, duration: None },
        });
        &mut self.tools[index]
    }
}
