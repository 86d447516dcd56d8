//! An event as an activity.

use std::time::Duration;

use guestwire_protocol::guestwire::{self as wire, Event};
use guestwire_protocol::{Json, Text, WireForm};

use super::names::{Named, warning_code};
use super::values::{string, usage_from_wire};
use crate::model::activity::{
    Activity, ActivityKind, Decision, Level, Pipe, RunId, StepId, StepKind, StepStatus,
    UnknownActivity,
};
use crate::model::outcome::Outcome;
use crate::model::spending::{Billing, UsageIdentity, UsageKind};

/// The keys that every event has, ahead of those of its type.
const ENVELOPE: [&str; 6] = ["seq", "run", "line", "time", "step", "type"];

impl Activity {
    /// `None` if `event` has no `type`. An event that this release cannot type is kept as it is.
    pub(super) fn from_event(event: &Event) -> Option<Self> {
        #[allow(deprecated)]
        let unknown = || {
            let json = event.to_json();
            let tag = json.get("type")?.to_text()?.into();
            let own = json.members().filter(|(key, _)| !ENVELOPE.contains(&key.as_str()));
            Some(ActivityKind::Unknown(UnknownActivity { tag, members: Json::object(own) }))
        };
        Some(Self {
            kind: ActivityKind::from_event(event).or_else(unknown)?,
            line: event.line().unwrap_or(0),
            time: event.time().and_then(|time| time.instant()),
            step: event.step().map(StepId::new),
            seq: event.seq().unwrap_or(0),
            run: event.run().map(RunId::new),
        })
    }
}

impl ActivityKind {
    /// `None` if this release does not know the type of `event`, or a name that it depends on.
    ///
    /// A piece of text without a message has the message 0.
    pub(crate) fn from_event(event: &Event) -> Option<Self> {
        let duration = |millis: Option<u64>| millis.map(Duration::from_millis);
        Some(match event {
            Event::RunStart(start) => Self::RunStart {
                id: string(&start.id),
                name: string(&start.name),
                model: string(&start.model),
                traceparent: string(&start.traceparent),
            },
            Event::RunEnd(end) => Self::run_end(Outcome::from_entry(&end.outcome)?),
            Event::StepStart(start) => Self::StepStart {
                id: StepId::new(start.id),
                kind: StepKind::from_wire(&start.kind)?,
                name: string(&start.name).unwrap_or_default(),
                call: string(&start.call),
            },
            Event::StepEnd(end) => Self::StepEnd {
                id: StepId::new(end.id),
                kind: StepKind::from_wire(&end.kind)?,
                name: string(&end.name).unwrap_or_default(),
                status: step_status(end)?,
                finish_reason: string(&end.finish_reason),
            },
            Event::Prompt(prompt) => {
                Self::Prompt { text: prompt.text.as_str().into(), id: string(&prompt.id) }
            }
            Event::Text(piece) => Self::text(piece.message.unwrap_or(0), piece.text.as_str()),
            Event::Reasoning(piece) => {
                Self::reasoning(piece.message.unwrap_or(0), piece.text.as_str())
            }
            Event::ToolStart(start) => Self::ToolStart {
                id: start.id.as_str().into(),
                name: start.name.as_str().into(),
                args: start.args.clone(),
                parent: string(&start.parent),
            },
            Event::ToolProgress(progress) => {
                Self::tool_progress(progress.id.as_str(), progress.output.as_str())
            }
            Event::ToolEnd(end) => Self::ToolEnd {
                id: end.id.as_str().into(),
                name: string(&end.name),
                output: string(&end.output),
                is_error: end.is_error.unwrap_or(false),
                duration: duration(end.duration_ms),
            },
            Event::ToolDuration(call) => {
                Self::tool_duration(call.id.as_str(), Duration::from_millis(call.duration_ms))
            }
            Event::Log(log) => Self::Log {
                level: log.level.as_ref().map_or(Some(Level::Info), Level::from_wire)?,
                message: log.message.as_str().into(),
                payload: log.payload.clone(),
            },
            Event::Output(output) => {
                let pipe = output.pipe.as_ref().map_or(Some(Pipe::Stdout), Pipe::from_wire)?;
                Self::output(pipe, output.text.as_str())
            }
            Event::Retry(retry) => Self::Retry {
                attempt: retry.attempt,
                max_attempts: retry.max_attempts,
                delay: duration(retry.delay_ms),
                error: string(&retry.error),
            },
            Event::Usage(spent) => Self::Usage {
                usage: usage_from_wire(&spent.usage),
                provider: string(&spent.provider),
                model: string(&spent.model),
                id: string(&spent.id),
                identity: spent.identity.as_ref().and_then(identity),
                billing: spent.billing.as_ref().map(billing).unwrap_or_default(),
                estimated_cost: spent.estimated_cost,
            },
            Event::InputRequest(request) => Self::InputRequest {
                id: string(&request.id),
                prompt: request.prompt.as_str().into(),
                options: strings(&request.options),
                method: string(&request.method),
                timeout: duration(request.timeout_ms),
                call: string(&request.call),
            },
            Event::InputAnswer(answer) => Self::InputAnswer {
                id: answer.id.as_str().into(),
                answer: answer.answer.clone(),
                call: string(&answer.call),
                decision: answer.decision.as_ref().and_then(Decision::from_wire),
                args: answer.args.clone(),
            },
            Event::Branch(_) => Self::branch(),
            Event::Warning(warning) => Self::Warning {
                message: warning.message.as_str().into(),
                code: warning.code.as_ref().map(warning_code),
                sub_agents: strings(&warning.sub_agents),
            },
            Event::Error(error) => Self::error(error.message.as_str()),
            Event::UnknownRecord(record) => Self::UnknownRecord {
                marker: string(&record.marker),
                tag: string(&record.tag),
                value: record.value.clone(),
            },
            _ => return None,
        })
    }
}

fn strings(texts: &Option<Vec<Text>>) -> Vec<String> {
    texts.iter().flatten().map(|text| text.as_str().into()).collect()
}

fn step_status(end: &wire::StepEnd) -> Option<StepStatus> {
    match end.status {
        wire::StepStatus::Succeeded => Some(StepStatus::Succeeded),
        wire::StepStatus::Failed => {
            Some(StepStatus::Failed(string(&end.error).unwrap_or_default()))
        }
        wire::StepStatus::Unfinished => Some(StepStatus::Unfinished),
        _ => None,
    }
}

/// `None` for a kind that this release does not know. Those tokens still count, as those of a call.
fn identity(identity: &wire::UsageIdentity) -> Option<Box<UsageIdentity>> {
    Some(Box::new(UsageIdentity {
        session: string(&identity.session),
        log: identity.log.as_str().into(),
        kind: UsageKind::from_wire(&identity.kind)?,
        total: usage_from_wire(&identity.total),
        original: string(&identity.original),
    }))
}

fn billing(billing: &wire::Billing) -> Box<Billing> {
    Box::new(Billing {
        cache_write_1h: billing.cache_write_1h,
        tier: string(&billing.tier),
        region: string(&billing.region),
        web_searches: billing.web_searches,
    })
}
