//! A run's calls, held until its outcome says which groups they belong to.

use std::sync::Arc;
use std::time::SystemTime;

use super::fact::ToolCall;
use crate::model::{Activity, ActivityKind, Billing, StepKind, Usage, UsageKind, clip};
use crate::recent::{Key, KeyMap};

#[derive(Debug, Default)]
pub struct RunFacts {
    pub last_line: u64,
    pub last_time: Option<SystemTime>,
    /// How many activities the run has had, except warnings and plain text, which a damaged copy
    /// has more of.
    pub work: u64,
    /// The id of its first prompt.
    pub prompt: Option<Key>,
    pub tokens: Vec<Tokens>,
    pub tools: Vec<Tool>,
    pub missing_agents: Vec<Key>,
    pub names_models: bool,
    /// Whether its tokens say that they are from a saved session, as in stored events.
    pub is_saved: bool,
    /// The index in `tokens` of each call that can get further reports.
    calls_by_id: KeyMap<usize>,
    /// How many of `tokens` came ahead of the last cost that covers earlier calls.
    paid: usize,
    open_tools: KeyMap<OpenTool>,
    latest_model: Option<Arc<str>>,
}

/// A model call, with all its parts, or a sum.
#[derive(Debug)]
pub struct Tokens {
    pub identity: Option<Identity>,
    pub kind: UsageKind,
    pub usage: Usage,
    pub total: Usage,
    pub billing: Billing,
    /// Whether a later report has its cost.
    pub is_paid: bool,
    pub provider: Option<Arc<str>>,
    pub model: Option<Arc<str>>,
    pub time: Option<SystemTime>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Identity {
    pub session: Option<Key>,
    pub id: Key,
    pub original: Option<Key>,
}

#[derive(Debug)]
pub struct Tool {
    pub id: Key,
    /// A hash of the call's id and arguments. `None` while the call is open without arguments,
    /// which can still come.
    pub content: Option<Key>,
    pub name: String,
    /// Whether a sub-agent made it.
    pub has_parent: bool,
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
        match &activity.kind {
            ActivityKind::Warning { sub_agents, .. } => {
                self.missing_agents.extend(sub_agents.iter().map(|agent| Key::of(agent.as_str())));
            }
            ActivityKind::Output { .. } => {}
            _ => self.work += 1,
        }
        self.last_time = time.or(self.last_time);
        // The next run's first record can be what ends this one and its steps.
        if !matches!(activity.kind, ActivityKind::StepEnd { .. }) {
            self.last_line = line;
        }
        match &activity.kind {
            ActivityKind::Prompt { id: Some(id), .. } => _ = self.prompt.get_or_insert(Key::of(id)),
            ActivityKind::StepStart { kind: StepKind::ModelCall, .. } => self.latest_model = None,
            ActivityKind::Usage { usage, provider, model, id, identity, billing, .. } => {
                let before = self.tokens.last();
                let tokens = Tokens {
                    identity: id.as_deref().map(|id| Identity {
                        session: identity
                            .as_ref()
                            .and_then(|it| it.session.as_deref())
                            .map(Key::of),
                        id: Key::of(id),
                        original: identity
                            .as_ref()
                            .and_then(|it| it.original.as_deref())
                            .map(Key::of),
                    }),
                    kind: identity.as_ref().map(|it| it.kind).unwrap_or_default(),
                    usage: *usage,
                    total: identity.as_ref().map_or(*usage, |it| it.total),
                    billing: Billing::clone(billing),
                    is_paid: false,
                    provider: shared(
                        provider.as_deref(),
                        before.and_then(|it| it.provider.as_ref()),
                    ),
                    model: shared(model.as_deref(), before.and_then(|it| it.model.as_ref())),
                    time: self.last_time,
                };
                self.is_saved |= identity.as_ref().is_some_and(|it| it.log.starts_with("saved"));
                self.add_tokens(tokens);
            }
            ActivityKind::ToolStart { id, name, args, parent } => {
                let (id, index) = (Key::of(id), self.tools.len());
                self.open_tools.insert(id, OpenTool { index, line, started: time });
                let tool = self.add_tool(id, name);
                tool.content = args.as_ref().map(|args| Key::of((id, args.as_str())));
                (tool.has_parent, tool.call.has_start) = (parent.is_some(), true);
            }
            ActivityKind::ToolEnd { id, name, is_error, duration, .. } => {
                let id = Key::of(id);
                let open = self.open_tools.remove(&id);
                // A record that holds both the start and the end does not show that the call took
                // no time.
                let started = open.as_ref().filter(|open| open.line != line);
                let span = started.and_then(|open| time?.duration_since(open.started?).ok());
                let Tool { call, content, .. } = match open {
                    Some(open) => &mut self.tools[open.index],
                    None => self.add_tool(id, name.as_deref().unwrap_or("tool")),
                };
                content.get_or_insert(id);
                call.duration = duration.or(span);
                call.is_error = *is_error;
            }
            _ => {}
        }
    }

    /// Lowers the calls' tokens to `total`, the run's own, which is less if its ending took some back.
    pub fn limit_to(&mut self, total: Usage) {
        let mut left = total;
        for call in self.tokens.iter_mut().rev() {
            let excess = Usage { cost: None, ..call.usage.beyond(left) };
            call.usage = call.usage.beyond(excess);
            left = left.beyond(call.usage);
        }
    }

    fn add_tokens(&mut self, tokens: Tokens) {
        if tokens.model.is_some() {
            self.names_models = true;
            self.latest_model.clone_from(&tokens.model);
        }
        if tokens.kind.pays_for_calls(tokens.usage) {
            let unpaid = std::mem::replace(&mut self.paid, self.tokens.len());
            self.tokens[unpaid..].iter_mut().for_each(|earlier| earlier.is_paid = true);
        }
        let next = self.tokens.len();
        let call = tokens.identity.filter(|_| tokens.kind == UsageKind::Call);
        let index = call.map_or(next, |call| *self.calls_by_id.entry(call.id).or_insert(next));
        match self.tokens.get_mut(index) {
            Some(begun) => {
                begun.usage += tokens.usage;
                begun.billing = tokens.billing;
            }
            None => self.tokens.push(tokens),
        }
    }

    fn add_tool(&mut self, id: Key, name: &str) -> &mut Tool {
        let index = self.tools.len();
        self.tools.push(Tool {
            id,
            content: None,
            name: clip(name),
            has_parent: false,
            model: self.latest_model.clone(),
            time: self.last_time,
            call: ToolCall { has_start: false, is_error: false, duration: None },
        });
        &mut self.tools[index]
    }
}

/// `name`, without a copy if it is the same as `before`.
fn shared(name: Option<&str>, before: Option<&Arc<str>>) -> Option<Arc<str>> {
    name.map(|name| before.filter(|it| ***it == *name).map_or_else(|| name.into(), Arc::clone))
}
