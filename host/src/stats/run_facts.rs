//! A run's calls, held until its outcome says which groups they belong to.

use std::sync::Arc;
use std::time::SystemTime;

use super::fact::ToolCall;
use crate::model::{Activity, ActivityKind, StepKind, Usage, clip};
use crate::recent::{Key, KeyMap};

#[derive(Debug, Default)]
pub struct RunFacts {
    pub last_line: u64,
    /// How many activities it has had, but for warnings and plain text, which a damaged copy has more of.
    pub work: u64,
    pub warnings: u64,
    /// The id of its first prompt.
    pub prompt: Option<Key>,
    pub model_calls: Vec<ModelCall>,
    pub tools: Vec<Tool>,
    /// Where in `model_calls` those are that more tokens can come of.
    calls_by_id: KeyMap<usize>,
    open_tools: KeyMap<OpenTool>,
    latest_time: Option<SystemTime>,
    latest_model: Option<Arc<str>>,
    latest_call: Option<Key>,
}

#[derive(Debug)]
pub struct ModelCall {
    pub id: Option<Key>,
    pub usage: Usage,
    pub provider: Option<Arc<str>>,
    pub model: Option<Arc<str>>,
    pub time: Option<SystemTime>,
}

#[derive(Debug)]
pub struct Tool {
    /// Stands for it in every copy, if the model call that asked for it has an id.
    pub id: Option<Key>,
    pub name: String,
    /// The model that asked for it.
    pub model: Option<Arc<str>>,
    pub time: Option<SystemTime>,
    pub call: ToolCall,
}

#[derive(Debug)]
struct OpenTool {
    index: usize,
    line: u64,
    started: Option<SystemTime>,
}

impl RunFacts {
    pub fn add(&mut self, activity: &Activity) {
        let Activity { line, time, .. } = *activity;
        match activity.kind {
            ActivityKind::Warning { .. } => self.warnings += 1,
            ActivityKind::Output { .. } => {}
            _ => self.work += 1,
        }
        self.latest_time = time.or(self.latest_time);
        // The next run's first record can be what ends this one and its steps.
        if !matches!(activity.kind, ActivityKind::StepEnd { .. }) {
            self.last_line = line;
        }
        match &activity.kind {
            ActivityKind::Prompt { id: Some(id), .. } => _ = self.prompt.get_or_insert(Key::of(id)),
            ActivityKind::StepStart { kind: StepKind::ModelCall, .. } => self.latest_model = None,
            ActivityKind::Usage { usage, provider, model, id } => {
                self.latest_call = id.as_ref().map(Key::of);
                let before = self.model_calls.last();
                let call = ModelCall {
                    id: self.latest_call,
                    usage: *usage,
                    provider: shared(
                        provider.as_deref(),
                        before.and_then(|it| it.provider.as_ref()),
                    ),
                    model: shared(model.as_deref(), before.and_then(|it| it.model.as_ref())),
                    time: self.latest_time,
                };
                if call.model.is_some() {
                    self.latest_model.clone_from(&call.model);
                }
                self.add_model_call(call);
            }
            ActivityKind::ToolStart { id, name, .. } => {
                let (id, index) = (Key::of(id), self.tools.len());
                self.open_tools.insert(id, OpenTool { index, line, started: time });
                self.add_tool(id, name).has_start = true;
            }
            ActivityKind::ToolEnd { id, name, is_error, duration, .. } => {
                let id = Key::of(id);
                let open = self.open_tools.remove(&id);
                // One record that tells of both ends does not show that the call took no time.
                let started = open.as_ref().filter(|open| open.line != line);
                let span = started.and_then(|open| time?.duration_since(open.started?).ok());
                let call = match open {
                    Some(open) => &mut self.tools[open.index].call,
                    None => self.add_tool(id, name.as_deref().unwrap_or("tool")),
                };
                call.duration = duration.or(span);
                call.is_error = *is_error;
            }
            _ => {}
        }
    }

    /// Lowers the calls' tokens to `total`, the run's own, which is less if its ending took some back.
    pub fn limit_to(&mut self, total: Usage) {
        let mut left = total;
        for call in self.model_calls.iter_mut().rev() {
            let excess = Usage { cost: None, ..call.usage.beyond(left) };
            call.usage = call.usage.beyond(excess);
            left = left.beyond(call.usage);
        }
    }

    fn add_model_call(&mut self, call: ModelCall) {
        let next = self.model_calls.len();
        let index = call.id.map_or(next, |id| *self.calls_by_id.entry(id).or_insert(next));
        match self.model_calls.get_mut(index) {
            Some(begun) => begun.usage += call.usage,
            None => self.model_calls.push(call),
        }
    }

    fn add_tool(&mut self, id: Key, name: &str) -> &mut ToolCall {
        let index = self.tools.len();
        self.tools.push(Tool {
            id: self.latest_call.map(|call| Key::of((call, id))),
            name: clip(name),
            model: self.latest_model.clone(),
            time: self.latest_time,
            call: ToolCall { has_start: false, is_error: false, duration: None },
        });
        &mut self.tools[index].call
    }
}

/// `name`, without a copy if it is the same as `before`.
fn shared(name: Option<&str>, before: Option<&Arc<str>>) -> Option<Arc<str>> {
    name.map(|name| before.filter(|it| ***it == *name).map_or_else(|| name.into(), Arc::clone))
}
