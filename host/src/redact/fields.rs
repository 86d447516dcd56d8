//! Masking each field that holds a guest's text.
//!
//! The patterns here have no `..`, so that a new field does not compile until someone decides
//! whether to mask it.

use std::sync::Arc;

use guestwire_protocol::compose::CommandResult;
use guestwire_protocol::internal::write_string;
use guestwire_protocol::thyme::{Storage, TaskResult};
use guestwire_protocol::{Json, Text, WireForm};

use super::masking::{MASK, Masker, OpenText};
use super::pattern::first_bytes;
use super::value::JUDGED;
use crate::model::{
    ActivityKind, Billing, Excerpt, Outcome, RunResult, StepStatus, UsageIdentity, clipped_start,
};

impl Masker<'_> {
    /// Masks a field's text, which a length limit can have cut short.
    pub fn masked(&mut self, text: &str) -> String {
        match clipped_start(text) {
            Some(start) => self.cut_short(start) + "…",
            None => self.whole(text),
        }
    }

    fn texts<'t>(&mut self, texts: impl IntoIterator<Item = &'t mut String>) {
        texts.into_iter().for_each(|text| *text = self.masked(text));
    }

    fn optional<const N: usize>(&mut self, texts: [&mut Option<String>; N]) {
        self.texts(texts.into_iter().flatten());
    }

    /// Masks each string and number, and keeps the spelling of all else.
    pub fn json(&mut self, json: &Json) -> Json {
        let (mut rest, mut out) = (json.as_str(), String::new());
        while let Some(start) =
            rest.find(|next: char| next == '"' || next == '-' || next.is_ascii_digit())
        {
            let ahead = &json.as_str()[..json.as_str().len() - rest.len() + start];
            let (marks, token) = rest.split_at(start);
            let (token, after) = token.split_at(token_length(token));
            let text = Json::from_json(token).ok().and_then(|string| string.to_text());
            let text = text.as_deref().unwrap_or(token);
            // What names a value is its key, or the element ahead of it, as in `["--token", "…"]`.
            let is_value =
                matches!(marks.trim(), ":" | ",") && !after.trim_start().starts_with(':');
            let masked = if is_value && self.is_named_secret(ahead, first_bytes(token, JUDGED)) {
                self.count(text);
                MASK.into()
            } else {
                self.masked(text)
            };
            out.push_str(marks);
            if masked == text {
                out.push_str(token)
            } else {
                write_string(&masked, &mut out)
            }
            rest = after;
        }
        Json::from_json(&(out + rest)).unwrap_or_else(|_| Text::from(MASK).into())
    }

    fn payload(&mut self, payload: &mut Option<Json>) {
        *payload = payload.as_ref().map(|json| self.json(json));
    }

    /// Masks every field of an activity, except for text that comes in pieces.
    #[allow(deprecated)]
    pub fn activity(&mut self, kind: &mut ActivityKind) {
        use ActivityKind::*;
        match kind {
            RunStart { id, name, model, traceparent } => {
                self.optional([id, name, model, traceparent])
            }
            RunEnd(outcome) => self.outcome(Arc::make_mut(outcome)),
            StepStart { id: _, kind: _, name, call } => self.texts([name].into_iter().chain(call)),
            StepEnd { id: _, kind: _, name, status, finish_reason } => {
                self.texts([name].into_iter().chain(finish_reason));
                if let StepStatus::Failed(reason) = status {
                    self.texts([reason]);
                }
            }
            Prompt { text, id } => self.texts([text].into_iter().chain(id)),
            Text { message: _, text: _ } | Reasoning { message: _, text: _ } => {}
            Output { pipe: _, text: _ } | Branch {} => {}
            ToolStart { id, name, args, parent } => {
                self.texts([id, name].into_iter().chain(parent));
                self.payload(args);
            }
            ToolProgress { id, output } => {
                self.texts([id]);
                // An end that may be part of a secret is dropped, since the next progress report
                // repeats it.
                *output = OpenText::default().push(output, self);
            }
            ToolEnd { id, name, output, is_error: _, duration: _ } => {
                self.texts([id].into_iter().chain(name).chain(output));
            }
            ToolDuration { id, duration: _ } => self.texts([id]),
            Log { level: _, message, payload } => {
                self.texts([message]);
                self.payload(payload);
            }
            Retry { attempt: _, max_attempts: _, delay: _, error } => self.optional([error]),
            Usage { usage: _, provider, model, id, identity, billing, estimated_cost: _ } => {
                let Billing { tier, region, cache_write_1h: _, web_searches: _ } = &mut **billing;
                self.optional([provider, model, id, tier, region]);
                if let Some(UsageIdentity { session, log, original, kind: _, total: _ }) =
                    identity.as_deref_mut()
                {
                    self.texts([log].into_iter().chain(session).chain(original));
                }
            }
            InputRequest { id, prompt, options, method, timeout: _, call } => {
                self.texts(options.iter_mut().chain([prompt]).chain(id).chain(method).chain(call));
            }
            InputAnswer { id, answer, call, decision: _, args } => {
                self.texts([id].into_iter().chain(call));
                self.payload(args);
                self.payload(answer);
            }
            Warning { message, code: _, sub_agents } => {
                self.texts(sub_agents.iter_mut().chain([message]))
            }
            Error { message } => self.texts([message]),
            UnknownRecord { marker, tag, value } => {
                self.optional([marker, tag]);
                *value = self.json(value);
            }
            Unknown(unknown) => unknown.members = self.json(&unknown.members),
        }
    }

    pub fn outcome(&mut self, outcome: &mut Outcome) {
        #[rustfmt::skip]
        let Outcome {
            reason, id, name, text, result, errors, warnings, stderr, stdout, file, source, model,
            project, unpriced_models, estimated_cost: _, prices: _,
            status: _, line: _, tool_calls: _, tool_errors: _, usage: _, exit: _, format: _,
            started: _, duration: _, cause: _, was_stopped: _,
        } = outcome;
        self.optional([id, name, text, file, source, model, project]);
        self.texts(unpriced_models.iter_mut().flatten());
        self.texts(errors.iter_mut().chain(warnings).map(|note| &mut note.message).chain([reason]));
        *stdout = self.excerpt(stdout);
        *stderr = self.excerpt(stderr);
        *result = result.as_ref().and_then(|result| self.result(result));
    }

    fn excerpt(&mut self, excerpt: &Excerpt) -> Excerpt {
        if excerpt.omitted() == 0 {
            return self.masked(&excerpt.to_string()).as_str().into();
        }
        // The tail can start inside a secret, which no pattern would recognise, so its first word
        // is dropped.
        let tail = excerpt.tail().trim_start_matches(|next: char| !next.is_whitespace());
        let omitted = excerpt.omitted() + (excerpt.tail().len() - tail.len()) as u64;
        Excerpt::with_gap(self.cut_short(excerpt.head()), omitted, &self.masked(tail))
    }

    /// Masks a run's result. A typed result that masking makes invalid is left out.
    fn result(&mut self, result: &RunResult) -> Option<RunResult> {
        Some(match result {
            RunResult::Value(value) => RunResult::Value(self.json(value)),
            RunResult::Command(command) => {
                let masked = CommandResult::from_json(self.json(&command.to_json()).as_str());
                RunResult::Command(masked.ok()?.into())
            }
            RunResult::Task { result, storage } => {
                let result = result.as_ref().map(|result| self.json(&result.to_json()));
                RunResult::task(
                    result.and_then(|json| TaskResult::from_json(json.as_str()).ok()),
                    storage
                        .as_ref()
                        .and_then(|kept| Storage::try_from(self.json(kept.as_json())).ok()),
                )
            }
        })
    }
}

/// The length of the string or number that valid JSON starts with.
fn token_length(json: &str) -> usize {
    let Some(inside) = json.strip_prefix('"') else {
        return json
            .find(|next: char| !next.is_ascii_digit() && !"+-.eE".contains(next))
            .unwrap_or(json.len());
    };
    let mut is_escaped = false;
    let end = inside.bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(json.len(), |end| end + 2)
}
