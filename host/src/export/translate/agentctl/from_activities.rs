//! Any agent's runs, by way of their activities.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::time::SystemTime;

use guestwire_protocol::agentctl::ModelSpec;
use guestwire_protocol::{Format, Json, Text};
use serde_json::json;
use siphasher::sip::SipHasher13;

use super::lines::Lines;
use crate::export::translate::members::{object, string};
use crate::model::{Activity, ActivityKind, Outcome, RunId, StepId, StepKind, clip};
use crate::recent::Key;
use crate::systems::shared::call_ids::CallIds;

/// The most bytes of JSON for a line's content. With its id and name, it stays within the 1 MiB
/// that agentctl reads.
const MAX_CONTENT: usize = 960 << 10;

/// Turns the activities of any agent into the lines of an agentctl adapter, with a session for each run.
///
/// Sessions overlap where the runs do. agentctl has no word for a run that timed out or is
/// incomplete, so such a session ends with an error.
///
/// ```
/// use std::time::SystemTime;
/// use guestwire_host::{Follower, Pipe, Update, export::ToAgentctl, protocol::Format};
///
/// let stdout = br#"{"type":"message","role":"assistant","content":"Nine bolts."}
/// {"type":"result","status":"success"}"#;
/// let (mut follower, mut adapter) = (Follower::new(Format::Gemini), ToAgentctl::new(Format::Gemini));
/// follower.feed(Pipe::Stdout, stdout)?;
/// follower.finish(None)?;
/// let mut lines = String::new();
/// while let Some(update) = follower.next_update() {
///     if let Update::Activity(activity) = update {
///         lines += &adapter.push(&activity, SystemTime::now());
///     }
/// }
/// assert!(lines.ends_with("\"data\":{\"reason\":\"completed\"}}\n"));
/// # Ok::<(), guestwire_host::codecs::Undetected>(())
/// ```
#[derive(Debug)]
pub struct ToAgentctl {
    format: Format,
    agent_name: Option<Text>,
    model: Option<ModelSpec>,
    sessions: HashMap<Option<RunId>, Session>,
    /// A hash of every run's start so far, from which the sessions' ids are made.
    hasher: SipHasher13,
}

impl ToAgentctl {
    /// A translator at the start of a stream in `format`.
    pub fn new(format: Format) -> Self {
        let (sessions, hasher) = (HashMap::new(), SipHasher13::new());
        Self { format, agent_name: None, model: None, sessions, hasher }
    }

    /// Sets the `agentName` of `session.started`. By default it is the run's name, or else the format's.
    #[must_use]
    pub fn with_agent_name(mut self, name: impl Into<Text>) -> Self {
        self.agent_name = Some(name.into());
        self
    }

    /// Sets the `model` of `session.started`. By default it is the one that the run starts with, if any.
    #[must_use]
    pub fn with_model(mut self, model: ModelSpec) -> Self {
        self.model = Some(model);
        self
    }

    /// Takes the next activity, and gives the lines to write. There may be none.
    ///
    /// `now` becomes the `ts` of the lines until their run has had a time of its own.
    #[must_use]
    pub fn push(&mut self, activity: &Activity, now: SystemTime) -> String {
        if let ActivityKind::RunStart { id, name, model, .. } = &activity.kind {
            (id, activity.seq, now).hash(&mut self.hasher);
            let session = Session::new(format!("s_{:016x}", self.hasher.finish()), activity.time);
            let lines = self.start(&session.lines(now), name.as_deref(), model.as_deref());
            self.sessions.insert(activity.run, session);
            return lines;
        }
        let Some(session) = self.sessions.get_mut(&activity.run) else { return String::new() };
        let lines = session.translate(activity, now);
        if let ActivityKind::RunEnd(_) = activity.kind {
            self.sessions.remove(&activity.run);
        }
        lines
    }

    fn start(&self, lines: &Lines<'_>, name: Option<&str>, model: Option<&str>) -> String {
        let name = name.unwrap_or(self.format.name()).into();
        let model = model.map(|name| {
            let mut spec = ModelSpec::new("", name);
            spec.provider = None;
            spec
        });
        lines.start(
            self.agent_name.as_ref().unwrap_or(&name),
            self.model.as_ref().or(model.as_ref()),
        )
    }
}

#[derive(Debug, Default)]
struct Session {
    id: String,
    time: Option<SystemTime>,
    /// The number and the text of a reply that may go on. agentctl has no deltas.
    reply: Option<(u64, String)>,
    last_reply: Option<Key>,
    /// The open steps of sub-agents, whose words would pass for the agent's own.
    sub_agent_steps: HashSet<StepId>,
    calls: CallIds,
}

impl Session {
    fn new(id: String, time: Option<SystemTime>) -> Self {
        Self { id, time, ..Self::default() }
    }

    fn lines(&self, now: SystemTime) -> Lines<'_> {
        Lines { session: &self.id, time: self.time.unwrap_or(now) }
    }

    fn translate(&mut self, activity: &Activity, now: SystemTime) -> String {
        let is_own = activity.step.is_none_or(|step| !self.sub_agent_steps.contains(&step));
        let ends_reply = match &activity.kind {
            ActivityKind::Text { message, .. } => {
                self.reply.as_ref().is_some_and(|(open, _)| open != message)
            }
            ActivityKind::Prompt { .. }
            | ActivityKind::ToolStart { .. }
            | ActivityKind::StepEnd { kind: StepKind::ModelCall | StepKind::Turn, .. }
            | ActivityKind::RunEnd(_) => true,
            _ => false,
        };
        let reply = self.reply.take_if(|_| is_own && ends_reply);
        let lines = reply.map(|(_, text)| self.write_reply(&text, now)).unwrap_or_default();
        self.time = activity.time.or(self.time);

        match &activity.kind {
            ActivityKind::RunEnd(outcome) => return lines + &self.end(outcome, now),
            ActivityKind::StepStart { id, kind, .. } if *kind == StepKind::Agent || !is_own => {
                self.sub_agent_steps.insert(*id);
            }
            ActivityKind::StepEnd { id, .. } => _ = self.sub_agent_steps.remove(id),
            ActivityKind::Text { message, text } if is_own => {
                let (_, reply) = self.reply.get_or_insert_with(|| (*message, String::new()));
                if reply.len() <= MAX_CONTENT {
                    reply.push_str(text);
                }
            }
            ActivityKind::Prompt { .. } if !is_own => {}
            kind => {
                if let Some((tag, data)) = self.event(kind) {
                    return lines + &self.lines(now).event(tag, data);
                }
            }
        }
        lines
    }

    /// The type and data of an activity that is one line by itself.
    fn event(&mut self, kind: &ActivityKind) -> Option<(&'static str, Json)> {
        Some(match kind {
            ActivityKind::Prompt { text, .. } => ("message", message(fit(text), "user")),
            ActivityKind::ToolStart { id, name, args, .. } => {
                let id = clip(&self.calls.start(id, None));
                let args = ("args", args.as_ref().map(fit_json));
                (
                    "tool.call",
                    object([("toolName", string(clip(name))), ("callId", string(id)), args]),
                )
            }
            ActivityKind::ToolEnd { id, output, is_error, .. } => {
                let id = ("callId", string(clip(&self.calls.end(id, None))));
                let content = ("content", string(fit(output.as_deref().unwrap_or_default())));
                ("tool.result", object([id, ("isError", Some(json!(is_error).into())), content]))
            }
            ActivityKind::Usage { usage, .. } => {
                let count = |tokens: Option<u64>| tokens.map(|tokens| json!(tokens).into());
                let counts = [("tokensIn", count(usage.input)), ("tokensOut", count(usage.output))];
                ("model.response", object(counts))
            }
            // agentctl fails a run at any `error` line, so only the outcome writes one.
            ActivityKind::Warning { message, .. } | ActivityKind::Error { message } => {
                ("warning", object([("message", string(fit(message)))]))
            }
            _ => return None,
        })
    }

    fn write_reply(&mut self, text: &str, now: SystemTime) -> String {
        let text = fit(text);
        self.last_reply = Some(Key::of(text.as_str()));
        self.lines(now).event("message", message(text, "assistant"))
    }

    /// agentctl takes the last reply for the answer, so an answer that differs from it is written
    /// as one more reply.
    fn end(&mut self, outcome: &Outcome, now: SystemTime) -> String {
        let is_unwritten = |answer: &&str| self.last_reply != Some(Key::of(fit(answer).as_str()));
        let answer = outcome.text.as_deref().filter(is_unwritten);
        let lines = answer.map(|answer| self.write_reply(answer, now)).unwrap_or_default();
        lines + &self.lines(now).end(outcome.status, fit(&outcome.reason).into())
    }
}

fn message(text: String, role: &str) -> Json {
    object([("text", string(text)), ("role", string(role))])
}

/// `text`, cut so that its JSON fits a line.
fn fit(text: &str) -> String {
    let mut bytes = 0;
    let is_past_the_limit = |letter: char| {
        bytes += match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            '\0'..' ' | '\u{2028}' | '\u{2029}' => r"\u0000".len(),
            _ => letter.len_utf8(),
        };
        bytes > MAX_CONTENT
    };
    text.find(is_past_the_limit).map_or_else(|| text.into(), |end| format!("{}…", &text[..end]))
}

/// `json`, or the start of it as a string if it does not fit a line.
fn fit_json(json: &Json) -> Json {
    let spelled = json.to_string();
    if spelled.len() <= MAX_CONTENT { json.clone() } else { Text::from(fit(&spelled)).into() }
}
