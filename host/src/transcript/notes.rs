//! The activities that a transcript only remarks on.

use super::entry::EntryKind;
use super::wording::duration;
use crate::model::{ActivityKind, Decision, Level};

pub fn note(label: &'static str, level: Level, text: impl Into<String>) -> EntryKind {
    EntryKind::Note { label, level, text: text.into() }
}

pub fn note_of(kind: ActivityKind) -> Option<EntryKind> {
    Some(match kind {
        ActivityKind::Log { level, message, payload } => {
            let label = match level {
                Level::Info => "log",
                Level::Warning => "log warning",
                Level::Error => "log error",
            };
            let payload = payload.map(|payload| format!(" {payload}"));
            note(label, level, message + &payload.unwrap_or_default())
        }
        ActivityKind::Retry { attempt, max_attempts, delay, .. } => {
            let parts = [
                attempt.map(|attempt| attempt.to_string()),
                max_attempts.map(|most| format!("of {most}")),
                delay.map(|delay| format!("in {}", duration(delay))),
            ];
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            note("↻ retry", Level::Warning, parts.join(" "))
        }
        ActivityKind::InputRequest { prompt, options, .. } if options.is_empty() => {
            note("?", Level::Info, prompt)
        }
        ActivityKind::InputRequest { prompt, options, .. } => {
            note("?", Level::Info, format!("{prompt} [{}]", options.join(", ")))
        }
        ActivityKind::InputAnswer { decision: Some(decision), .. } => {
            let text = match decision {
                Decision::Allow => "allowed",
                Decision::AllowForSession => "allowed for the session",
                Decision::Deny => "denied",
            };
            note("answer", Level::Info, text)
        }
        ActivityKind::InputAnswer { answer, .. } => {
            note("answer", Level::Info, answer.map_or("none".into(), |answer| answer.to_string()))
        }
        ActivityKind::UnknownRecord { marker, value, .. } => {
            note("record", Level::Info, format!("{}{value}", marker.unwrap_or_default()))
        }
        ActivityKind::Branch {} => {
            note("↶ branch", Level::Info, "the conversation goes back to an earlier point")
        }
        ActivityKind::Warning { message, .. } => note("warning", Level::Warning, message),
        ActivityKind::Error { message } => note("error", Level::Error, message),
        _ => return None,
    })
}
