//! Activities as OpenTelemetry traces, by the GenAI semantic conventions 1.41.0.

mod clock;
mod request;
mod run;
mod span;

use std::time::SystemTime;

use guestwire_protocol::Format;

use super::common::Ids;
use crate::{Activity, ActivityKind};
pub use request::OtlpRequest;
use request::Trace;
use run::Run;

/// Turns activities into OTLP traces, by the GenAI semantic conventions 1.41.0.
///
/// A run is one trace, with a span for itself and for each step, model call and tool call. Its spans
/// come out when it ends, or earlier in requests of 512 spans or 1 MiB. Their ids are a hash of the
/// stream up to the run's first request.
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
/// let json = requests[0].to_json();
/// assert!(json.contains("execute_tool bash") && !json.contains("command"));
/// ```
#[derive(Debug)]
pub struct Otlp {
    settings: Settings,
    ids: Ids,
    /// The current run, or the one to come: what precedes a run's start belongs to it.
    run: Run,
    trace: Option<Trace>,
}

#[derive(Debug)]
struct Settings {
    format: Format,
    content: bool,
    service_name: String,
    /// Where a run without times is put, in nanoseconds since 1970.
    fallback_time: u64,
}

impl Otlp {
    /// An exporter at the start of a stream in `format`.
    pub fn new(format: Format) -> Self {
        let service_name = format.name().into();
        let settings = Settings { format, content: false, service_name, fallback_time: 0 };
        let mut ids = Ids::default();
        ids.add_bytes(format.name().as_bytes());
        Self { settings, ids, run: Run::default(), trace: None }
    }

    /// Includes prompts, replies, reasoning, tool arguments and results, logs and output, each cut
    /// to 64 KiB. They can hold secrets, so by default they are left out.
    #[must_use]
    pub fn with_content(mut self, content: bool) -> Self {
        self.settings.content = content;
        self
    }

    /// Sets the resource's `service.name`. By default it is the format's name.
    #[must_use]
    pub fn with_service_name(mut self, name: impl Into<String>) -> Self {
        self.settings.service_name = name.into();
        self
    }

    /// Sets when a run starts if the stream has no times. By default it is the start of 1970, where
    /// a backend may not look.
    #[must_use]
    pub fn with_fallback_time(mut self, time: SystemTime) -> Self {
        self.settings.fallback_time = clock::unix_nanos(time).unwrap_or_default();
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
        self.run.push(activity, &self.settings);
        let is_over = matches!(activity.kind, ActivityKind::RunEnd(_));
        let mut requests = Vec::new();
        while let Some(spans) = self.run.finished.take_batch(is_over) {
            // Fixed as late as can be, so that runs which only start alike get different ids.
            let trace = self.trace.get_or_insert_with(|| {
                Trace::new(self.ids.fresh(), self.run.traceparent.as_deref())
            });
            let timeline = self.run.clock.timeline(self.settings.fallback_time);
            requests.push(trace.request(spans, timeline, &self.settings.service_name));
        }
        if is_over {
            let run = std::mem::take(&mut self.run);
            self.settings.fallback_time = run.clock.end(self.settings.fallback_time);
            self.trace = None;
        }
        requests
    }
}
