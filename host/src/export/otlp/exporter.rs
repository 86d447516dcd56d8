//! The exporter, and the bounds on the runs that are open at once.

use std::collections::BTreeMap;
use std::time::SystemTime;

use guestwire_protocol::Format;

use super::clock::unix_nanos;
use super::open_trace::OpenTrace;
use super::request::{Batch, OtlpRequest};
use super::settings::Settings;
use crate::export::common::Ids;
use crate::model::{Activity, ActivityKind, Outcome, RunId, Status};

const SERVICE_NAME: &str = "service.name";

/// The limit on what overlapping runs hold together.
const MAX_BYTES: usize = 32 << 20;

/// More than a follower keeps open, so only activities from another source can reach this limit.
const MAX_OPEN_RUNS: usize = 16_384;

/// Turns activities into OTLP traces, by the GenAI semantic conventions 1.41.0.
///
/// A run is one trace, with a span for itself and for each step, model call and tool call. Its spans
/// come out when it ends, or earlier in requests of 512 spans or 1 MiB. Their ids are a hash of the
/// stream up to the run's first request. Runs can overlap.
///
/// ```
/// use guestwire_host::{Tracker, codecs::Decoder, export::Otlp, protocol::Format};
///
/// let stdout = br#"{"type":"tool_execution_start","toolCallId":"c1","toolName":"bash","args":{"command":"ls"}}"#;
/// let (mut tracker, mut otlp) = (Tracker::new(Format::Pi), Otlp::new(Format::Pi));
/// let mut requests = Vec::new();
/// for item in Decoder::new(Format::Pi).decode_all(stdout) {
///     requests.extend(tracker.push(&item).flat_map(|activity| otlp.push(&activity)));
/// }
/// requests.extend(tracker.finish(None).0.iter().flat_map(|activity| otlp.push(activity)));
/// requests.extend(otlp.finish());
/// let json = requests[0].to_json();
/// assert!(json.contains("execute_tool bash") && !json.contains("command"));
/// ```
#[derive(Debug)]
pub struct Otlp {
    settings: Settings,
    ids: Ids,
    runs: BTreeMap<RunId, Box<OpenTrace>>,
    /// The sum of the open traces' `bytes`.
    bytes: usize,
    /// The activities without a run id. They join the next run to begin, or are a run of their own
    /// if no activity has an id.
    unnamed: Box<OpenTrace>,
    /// The run that ended last, which gets the tokens that no later run takes.
    last_ended: Option<Box<OpenTrace>>,
}

impl Otlp {
    /// An exporter at the start of a stream in `format`.
    pub fn new(format: Format) -> Self {
        let resource = BTreeMap::from([(SERVICE_NAME.into(), format.name().into())]);
        let settings =
            Settings { format, content: false, resource, traceparent: None, fallback_time: 0 };
        let mut ids = Ids::default();
        ids.add_bytes(format.name().as_bytes());
        Self {
            settings,
            ids,
            runs: BTreeMap::new(),
            bytes: 0,
            unnamed: Box::default(),
            last_ended: None,
        }
    }

    /// Includes prompts, replies, reasoning, tool arguments and results, errors, logs and output, each
    /// cut to 64 KiB. They can hold secrets, so by default they are left out.
    #[must_use]
    pub fn with_content(mut self, content: bool) -> Self {
        self.settings.content = content;
        self
    }

    /// Sets the resource's `service.name`. By default it is the format's name.
    #[must_use]
    pub fn with_service_name(self, name: impl Into<String>) -> Self {
        self.with_resource_attribute(SERVICE_NAME, name)
    }

    /// Sets an attribute of the resource, such as `deployment.environment.name`.
    #[must_use]
    pub fn with_resource_attribute(
        mut self,
        key: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        self.settings.resource.insert(key.into(), value.into());
        self
    }

    /// Puts each run under the span that this W3C `traceparent` names, unless the run names its own.
    /// One that is not valid is ignored.
    #[must_use]
    pub fn with_traceparent(mut self, traceparent: impl Into<String>) -> Self {
        self.settings.traceparent = Some(traceparent.into());
        self
    }

    /// Sets when a run starts if the stream has no times. By default it is the start of 1970, where
    /// a backend may not look.
    #[must_use]
    pub fn with_fallback_time(mut self, time: SystemTime) -> Self {
        self.settings.fallback_time = unix_nanos(time).unwrap_or_default();
        self
    }

    /// Makes the ids that follow depend on `bytes` as well as on the activities.
    ///
    /// Pass each item's bytes, or something unique to the stream, to tell apart streams that do the same.
    pub fn seed_ids(&mut self, bytes: &[u8]) {
        self.ids.add_bytes(bytes);
    }

    /// Takes the next activity, and gives the requests to send. Mostly there are none.
    #[must_use]
    pub fn push(&mut self, activity: &Activity) -> Vec<OtlpRequest> {
        self.ids.add(activity);
        let mut requests = Vec::new();
        let trace = match activity.run {
            Some(id) => self.runs.entry(id).or_insert_with(|| std::mem::take(&mut self.unnamed)),
            None => &mut self.unnamed,
        };
        trace.run.push(activity, &self.settings);
        trace.send(Batch::Full, &mut self.ids, &self.settings, &mut requests);
        match (&activity.kind, activity.run) {
            (ActivityKind::RunEnd(outcome), id) => self.end(id, outcome, &mut requests),
            (_, Some(id)) if self.runs.len() > 1 => self.keep_within_bounds(id, &mut requests),
            _ => {}
        }
        requests
    }

    /// Takes the end of the stream. Gives the spans of the tokens that were spent after the last run,
    /// as by a late compaction. They are in that run's trace.
    #[must_use]
    pub fn finish(&mut self) -> Vec<OtlpRequest> {
        let (mut rest, mut requests) = (std::mem::take(&mut self.unnamed), Vec::new());
        let mut trace = match self.last_ended.take().filter(|_| !rest.was_sent()) {
            _ if !rest.run.has_spans() => return requests,
            Some(mut last) => {
                last.run.adopt(&mut rest.run);
                last
            }
            None => {
                rest.run.end_without_run();
                rest
            }
        };
        trace.send(Batch::Any, &mut self.ids, &self.settings, &mut requests);
        requests
    }

    fn end(&mut self, id: Option<RunId>, outcome: &Outcome, requests: &mut Vec<OtlpRequest>) {
        let named = id.and_then(|id| self.runs.remove(&id));
        let mut trace = named.unwrap_or_else(|| std::mem::take(&mut self.unnamed));
        self.bytes -= trace.bytes;
        trace.run.end(outcome, &self.settings);
        trace.send(Batch::Any, &mut self.ids, &self.settings, requests);
        self.settings.fallback_time = trace.end_time().unwrap_or(self.settings.fallback_time);
        self.last_ended = Some(trace);
    }

    fn keep_within_bounds(&mut self, grown: RunId, requests: &mut Vec<OtlpRequest>) {
        if let Some(trace) = self.runs.get_mut(&grown) {
            weigh(trace, &mut self.bytes);
        }
        if self.bytes > MAX_BYTES {
            self.make_room(requests);
        }
        if self.runs.len() > MAX_OPEN_RUNS {
            let reason = format!("{MAX_OPEN_RUNS} other runs were open, so it was given up");
            let oldest = self.runs.keys().next().copied();
            self.end(oldest, &Outcome::new(Status::Incomplete, reason), requests);
        }
    }

    /// Frees memory down to half the limit, so that this is rarely needed. Finished spans go first,
    /// since sending them loses nothing.
    fn make_room(&mut self, requests: &mut Vec<OtlpRequest>) {
        for trace in self.runs.values_mut() {
            trace.run.finish_untimed_calls();
            trace.send(Batch::Any, &mut self.ids, &self.settings, requests);
            weigh(trace, &mut self.bytes);
        }
        for trace in self.runs.values_mut() {
            if self.bytes <= MAX_BYTES / 2 {
                break;
            }
            trace.run.shed();
            trace.send(Batch::Any, &mut self.ids, &self.settings, requests);
            weigh(trace, &mut self.bytes);
        }
    }
}

/// Brings the trace's share of `total` up to date.
fn weigh(trace: &mut OpenTrace, total: &mut usize) {
    *total -= trace.bytes;
    trace.bytes = trace.run.bytes();
    *total += trace.bytes;
}
