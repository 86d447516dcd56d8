//! Finished spans, batched into requests and given their ids.

use std::collections::{BTreeMap, VecDeque};

use guestwire_protocol::Json;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::InstrumentationScope;
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::{self as proto, ResourceSpans, ScopeSpans, SpanFlags};
use prost::Message;

use super::clock::Timeline;
use super::span::{Span, string};
use crate::export::common::digest;

const SCHEMA_URL: &str = "https://opentelemetry.io/schemas/1.41.0";

/// A request is full at either limit. Collectors commonly refuse more than 4 MiB.
const MAX_SPANS: usize = 512;
const MAX_BYTES: usize = 1 << 20;

/// What a span takes in memory beyond its encoded size.
const OVERHEAD: usize = 1024;

const SAMPLED: u8 = 1;

/// One `ExportTraceServiceRequest`: the body of a `POST` to `/v1/traces`.
#[derive(Debug, Clone, PartialEq)]
pub struct OtlpRequest(ExportTraceServiceRequest);

impl OtlpRequest {
    /// The body for `application/json`, on one line.
    pub fn to_json(&self) -> String {
        // It has only strings for keys, so serializing cannot fail. `Display` escapes U+2028.
        Json::new(&self.0).map(|json| json.to_string()).unwrap_or_default()
    }

    /// The body for `application/x-protobuf`. Several, joined, read as one request with all their spans.
    pub fn to_protobuf(&self) -> Vec<u8> {
        self.0.encode_to_vec()
    }

    /// The same spans, in requests of at most `max_bytes` in either encoding.
    ///
    /// A span that is too large by itself loses its largest attributes and events, which it then counts
    /// as dropped. One that has nothing left to lose is given as it is.
    pub fn split_to_fit(self, max_bytes: usize) -> Vec<Self> {
        let (mut fitting, mut pending) = (Vec::new(), vec![self]);
        while let Some(mut request) = pending.pop() {
            let fits = request.0.encoded_len() <= max_bytes && request.to_json().len() <= max_bytes;
            match request.spans() {
                Some(spans) if !fits && spans.len() > 1 => {
                    let mut first_half = std::mem::take(spans);
                    let halves = [first_half.split_off(first_half.len() / 2), first_half];
                    pending.extend(halves.map(|half| request.with_spans(half)));
                }
                Some(spans) if !fits => {
                    let has_shrunk = spans.iter_mut().any(drop_largest_part);
                    if has_shrunk { pending.push(request) } else { fitting.push(request) }
                }
                _ => fitting.push(request),
            }
        }
        fitting
    }

    /// The request's spans, which are all under its one resource and scope.
    fn spans(&mut self) -> Option<&mut Vec<proto::Span>> {
        Some(&mut self.0.resource_spans.first_mut()?.scope_spans.first_mut()?.spans)
    }

    fn with_spans(&self, spans: Vec<proto::Span>) -> Self {
        let mut request = self.clone();
        if let Some(place) = request.spans() {
            *place = spans;
        }
        request
    }
}

/// Gives whether the span had anything to drop.
fn drop_largest_part(span: &mut proto::Span) -> bool {
    fn largest(parts: &[impl Message]) -> Option<(usize, usize)> {
        parts.iter().map(Message::encoded_len).zip(0..).max()
    }
    match (largest(&span.attributes), largest(&span.events)) {
        (attribute @ Some((_, index)), event) if attribute > event => {
            span.attributes.remove(index);
            span.dropped_attributes_count += 1;
        }
        (_, Some((_, index))) => {
            span.events.remove(index);
            span.dropped_events_count = span.dropped_events_count.saturating_add(1);
        }
        _ => return false,
    }
    true
}

/// Which requests are worth sending.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Batch {
    Full,
    Any,
}

/// Spans that wait to be sent, each with its size.
#[derive(Debug, Default)]
pub struct Finished {
    spans: VecDeque<(Span, usize)>,
    bytes: usize,
}

impl Finished {
    pub fn push(&mut self, mut span: Span) {
        span.seal();
        self.push_sealed(span);
    }

    /// Takes a span that has waited elsewhere.
    pub fn push_sealed(&mut self, span: Span) {
        let bytes = span.proto.encoded_len();
        self.bytes += bytes;
        self.spans.push_back((span, bytes));
    }

    /// An estimate of the memory that the spans take.
    pub fn bytes(&self) -> usize {
        self.bytes + self.spans.len() * OVERHEAD
    }

    /// The spans of the next request.
    pub fn take(&mut self, wanted: Batch) -> Option<Vec<Span>> {
        let is_full = self.spans.len() >= MAX_SPANS || self.bytes >= MAX_BYTES;
        if self.spans.is_empty() || (wanted == Batch::Full && !is_full) {
            return None;
        }
        let (mut batch, before) = (Vec::new(), self.bytes);
        while batch.len() < MAX_SPANS
            && before - self.bytes < MAX_BYTES
            && let Some((span, bytes)) = self.spans.pop_front()
        {
            self.bytes -= bytes;
            batch.push(span);
        }
        Some(batch)
    }
}

/// The ids of one run.
#[derive(Debug)]
pub struct Trace {
    seed: u128,
    id: u128,
    remote_parent: Option<u64>,
    flags: u8,
}

impl Trace {
    /// The first of `traceparents` that is valid counts.
    pub fn new<'a>(seed: u128, mut traceparents: impl Iterator<Item = &'a String>) -> Self {
        match traceparents.find_map(|header| parse_traceparent(header)) {
            Some((id, parent, flags)) => Self { seed, id, remote_parent: Some(parent), flags },
            None => Self { seed, id: seed.max(1), remote_parent: None, flags: SAMPLED },
        }
    }

    pub fn request(
        &self,
        spans: Vec<Span>,
        timeline: Timeline,
        resource: &BTreeMap<String, String>,
    ) -> OtlpRequest {
        let scope = InstrumentationScope {
            name: "guestwire".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            ..Default::default()
        };
        let spans = spans.into_iter().map(|span| self.complete(span, timeline)).collect();
        let attributes = resource.iter().map(|(key, value)| string(key, value)).collect();
        OtlpRequest(ExportTraceServiceRequest {
            resource_spans: vec![ResourceSpans {
                resource: Some(Resource { attributes, ..Default::default() }),
                scope_spans: vec![ScopeSpans {
                    scope: Some(scope),
                    spans,
                    schema_url: SCHEMA_URL.into(),
                }],
                ..Default::default()
            }],
        })
    }

    fn complete(&self, span: Span, timeline: Timeline) -> proto::Span {
        let is_run = span.number == 0;
        let parent = if is_run { self.remote_parent } else { Some(self.span_id(span.parent)) };
        let mut flags = u32::from(self.flags) | SpanFlags::ContextHasIsRemoteMask as u32;
        if is_run && parent.is_some() {
            flags |= SpanFlags::ContextIsRemoteMask as u32;
        }
        let mut proto = span.proto;
        for (event, time) in proto.events.iter_mut().zip(span.event_times) {
            event.time_unix_nano = timeline.place(time);
        }
        let start = timeline.place(span.start);
        proto::Span {
            trace_id: self.id.to_be_bytes().into(),
            span_id: self.span_id(span.number).to_be_bytes().into(),
            parent_span_id: parent.map(|id| id.to_be_bytes().into()).unwrap_or_default(),
            flags,
            start_time_unix_nano: start,
            end_time_unix_nano: timeline.place(span.end).max(start),
            ..proto
        }
    }

    /// Never 0, which means no span.
    fn span_id(&self, number: u64) -> u64 {
        (digest(&self.seed.wrapping_add(number.into()).to_le_bytes()) as u64).max(1)
    }
}

/// The trace, the parent and the flags, if it is valid by W3C Trace Context.
fn parse_traceparent(header: &str) -> Option<(u128, u64, u8)> {
    let mut fields = header.split('-');
    let mut hex = |digits: usize| {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        let field =
            fields.next().filter(|field| field.len() == digits && field.bytes().all(is_digit))?;
        u128::from_str_radix(field, 16).ok()
    };
    let (version, trace, parent, flags) = (hex(2)?, hex(32)?, hex(16)?, hex(2)?);
    // Only a later version can have more fields.
    let fits_version = version != 0xFF && (version != 0 || fields.next().is_none());
    (fits_version && trace != 0 && parent != 0).then_some((trace, parent as u64, flags as u8))
}
