//! An activity as an event. Keys without a value are left out.

use guestwire_protocol::guestwire::{self as wire, Event};
use guestwire_protocol::internal::write_json;
use guestwire_protocol::{Json, Text, WireForm};

use super::names::Named;
use super::values::{Gaps, millis, text, timestamp, usage_to_wire};
use crate::model::activity::{Activity, ActivityKind, RunId, StepId, StepStatus, UnknownActivity};
use crate::model::spending::{Billing, UsageIdentity};

impl Activity {
    /// The event that `guestwire events` prints: one JSON object, without a newline.
    ///
    /// ```text
    /// {"seq":7,"run":1,"line":12,"step":2,"type":"tool_start","id":"c1","name":"read","args":{"path":"a"}}
    /// ```
    ///
    /// It keeps the spelling of a payload's numbers and its lone surrogates, and escapes U+2028 and
    /// U+2029. serde reads it back, and keeps an event of a type that it does not know.
    pub fn to_json(&self) -> String {
        let mut json = String::with_capacity(256);
        write_json(&Event::from(self), &mut json);
        json
    }
}

impl ActivityKind {
    /// The event's `type`, such as `tool_start`, whether or not this release knows it.
    pub fn tag(&self) -> &str {
        match self {
            Self::RunStart { .. } => "run_start",
            Self::RunEnd(_) => "run_end",
            Self::StepStart { .. } => "step_start",
            Self::StepEnd { .. } => "step_end",
            Self::Prompt { .. } => "prompt",
            Self::Text { .. } => "text",
            Self::Reasoning { .. } => "reasoning",
            Self::ToolStart { .. } => "tool_start",
            Self::ToolProgress { .. } => "tool_progress",
            Self::ToolEnd { .. } => "tool_end",
            Self::ToolDuration { .. } => "tool_duration",
            Self::Log { .. } => "log",
            Self::Output { .. } => "output",
            Self::Retry { .. } => "retry",
            Self::Usage { .. } => "usage",
            Self::InputRequest { .. } => "input_request",
            Self::InputAnswer { .. } => "input_answer",
            Self::Branch {} => "branch",
            Self::Warning { .. } => "warning",
            Self::Error { .. } => "error",
            Self::UnknownRecord { .. } => "unknown_record",
            #[allow(deprecated)]
            Self::Unknown(unknown) => &unknown.tag,
        }
    }
}

/// The record of the format `guestwire` that stands for the activity.
impl From<&Activity> for Event {
    fn from(activity: &Activity) -> Self {
        /// Gives `$new` the activity's place, and these optional members.
        macro_rules! event {
            ($new:expr $(, $member:ident: $value:expr)*) => {{
                let mut event = $new;
                (event.seq, event.line) = (Some(activity.seq), Some(activity.line));
                event.run = activity.run.map(RunId::get);
                event.time = activity.time.map(timestamp);
                event.step = activity.step.map(StepId::get);
                $(event.$member = $value;)*
                event.into()
            }};
        }

        match &activity.kind {
            ActivityKind::RunStart { id, name, model, traceparent } => event!(
                wire::RunStart::new(),
                id: text(id), name: text(name), model: text(model), traceparent: text(traceparent)
            ),
            ActivityKind::RunEnd(outcome) => event!(wire::RunEnd::new(&**outcome)),
            ActivityKind::StepStart { id, kind, name, call } => {
                event!(wire::StepStart::new(id.get(), kind.to_wire(), name), call: text(call))
            }
            ActivityKind::StepEnd { id, kind, name, status, finish_reason } => {
                let (status, error) = match status {
                    StepStatus::Succeeded => (wire::StepStatus::Succeeded, None),
                    StepStatus::Failed(error) => (wire::StepStatus::Failed, Some(error.into())),
                    StepStatus::Unfinished => (wire::StepStatus::Unfinished, None),
                };
                event!(
                    wire::StepEnd::new(id.get(), kind.to_wire(), status),
                    name: Some(name.into()), error: error, finish_reason: text(finish_reason)
                )
            }
            ActivityKind::Prompt { text: prompt, id } => {
                event!(wire::Prompt::new(prompt), id: text(id))
            }
            ActivityKind::Text { message, text } => {
                event!(wire::Text::new(text), message: Some(*message))
            }
            ActivityKind::Reasoning { message, text } => {
                event!(wire::Reasoning::new(text), message: Some(*message))
            }
            ActivityKind::ToolStart { id, name, args, parent } => {
                event!(wire::ToolStart::new(id, name), args: args.clone(), parent: text(parent))
            }
            ActivityKind::ToolProgress { id, output } => {
                event!(wire::ToolProgress::new(id, output))
            }
            ActivityKind::ToolEnd { id, name, output, is_error, duration } => event!(
                wire::ToolEnd::new(id),
                name: text(name), output: text(output), is_error: Some(*is_error),
                duration_ms: duration.map(millis)
            ),
            ActivityKind::ToolDuration { id, duration } => {
                event!(wire::ToolDuration::new(id, millis(*duration)))
            }
            ActivityKind::Log { level, message, payload } => {
                event!(wire::Log::new(message), level: Some(level.to_wire()), payload: payload.clone())
            }
            ActivityKind::Output { pipe, text } => {
                event!(wire::Output::new(text), pipe: Some(pipe.to_wire()))
            }
            ActivityKind::Retry { attempt, max_attempts, delay, error } => event!(
                wire::Retry::new(),
                attempt: *attempt, max_attempts: *max_attempts, delay_ms: delay.map(millis),
                error: text(error)
            ),
            ActivityKind::Usage {
                usage,
                provider,
                model,
                id,
                identity,
                billing,
                estimated_cost,
            } => event!(
                wire::UsageEvent::new(usage_to_wire(*usage, Gaps::LeftOut)),
                provider: text(provider), model: text(model), id: text(id),
                identity: identity.as_deref().map(identity_to_wire),
                billing: billing_to_wire(billing), estimated_cost: *estimated_cost
            ),
            ActivityKind::InputRequest { id, prompt, options, method, timeout, call } => event!(
                wire::InputRequest::new(prompt),
                id: text(id), options: list(options), method: text(method),
                timeout_ms: timeout.map(millis), call: text(call)
            ),
            ActivityKind::InputAnswer { id, answer, call, decision, args } => event!(
                wire::InputAnswer::new(id),
                answer: answer.clone(), call: text(call),
                decision: decision.as_ref().map(Named::to_wire), args: args.clone()
            ),
            ActivityKind::Branch {} => event!(wire::Branch::new()),
            ActivityKind::Warning { message, code, sub_agents } => event!(
                wire::Warning::new(message),
                code: code.as_ref().map(Named::to_wire), sub_agents: list(sub_agents)
            ),
            ActivityKind::Error { message } => event!(wire::Error::new(message)),
            ActivityKind::UnknownRecord { marker, tag, value } => {
                event!(wire::UnknownRecord::new(value.clone()), marker: text(marker), tag: text(tag))
            }
            // An event with no members of its own gives the envelope.
            #[allow(deprecated)]
            ActivityKind::Unknown(unknown) => in_envelope(unknown, &event!(wire::Branch::new())),
        }
    }
}

fn in_envelope(unknown: &UnknownActivity, envelope: &Event) -> Event {
    let envelope = envelope.to_json();
    let place = envelope.members().filter(|(key, _)| key != "type");
    let tag = (Text::from("type"), Text::from(&unknown.tag).into());
    let json = Json::object(place.chain([tag]).chain(unknown.members.members()));
    Event::from_json(json.as_str()).expect("any JSON is an event, be it an unknown one")
}

fn list(strings: &[String]) -> Option<Vec<Text>> {
    (!strings.is_empty()).then(|| strings.iter().map(Text::from).collect())
}

fn identity_to_wire(identity: &UsageIdentity) -> wire::UsageIdentity {
    let UsageIdentity { session, log, kind, total, original } = identity;
    let total = usage_to_wire(*total, Gaps::LeftOut);
    let mut stored = wire::UsageIdentity::new(log, kind.to_wire(), total);
    (stored.session, stored.original) = (text(session), text(original));
    stored
}

fn billing_to_wire(billing: &Billing) -> Option<wire::Billing> {
    let Billing { cache_write_1h, tier, region, web_searches } = billing;
    let mut stored = wire::Billing::new();
    (stored.cache_write_1h, stored.web_searches) = (*cache_write_1h, *web_searches);
    (stored.tier, stored.region) = (text(tier), text(region));
    (*billing != Billing::default()).then_some(stored)
}
