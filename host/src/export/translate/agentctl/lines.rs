//! The envelope of agentctl's lines, and a session's start and end.

use std::time::SystemTime;

use guestwire_protocol::agentctl::ModelSpec;
use guestwire_protocol::{Json, Text, Timestamp, WireForm};
use serde_json::json;

use crate::export::translate::members::{object, string};
use crate::model::Status;

/// Writes the lines of one session at one time.
pub struct Lines<'a> {
    pub session: &'a str,
    pub time: SystemTime,
}

impl Lines<'_> {
    pub fn event(&self, tag: &str, data: Json) -> String {
        let envelope = object([
            ("v", Some(json!(1).into())),
            ("type", string(tag)),
            ("ts", string(Timestamp::from(self.time).as_str())),
            ("sessionId", string(self.session)),
            ("data", Some(data)),
        ]);
        format!("{}\n", envelope.as_str())
    }

    pub fn start(&self, agent_name: &Text, model: Option<&ModelSpec>) -> String {
        let model = ("model", model.map(WireForm::to_json));
        self.event("session.started", object([("agentName", string(agent_name)), model]))
    }

    /// `reason` is written only for a run that neither succeeded nor was cancelled.
    pub fn end(&self, status: Status, reason: Text) -> String {
        let ended = |reason, message| {
            self.event("session.ended", object([("reason", string(reason)), ("message", message)]))
        };
        match status {
            Status::Succeeded => ended("completed", None),
            Status::Cancelled => ended("cancelled", None),
            // An incomplete run ends with an error too, since agentctl takes a stream that just
            // stops for a success.
            _ => {
                let message = string(reason);
                self.event("error", object([("message", message.clone())]))
                    + &ended("error", message)
            }
        }
    }
}
