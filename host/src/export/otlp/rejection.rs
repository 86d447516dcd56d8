//! What a collector says of a request that it took only in part.

use guestwire_protocol::Json;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;

use crate::model::clip;

/// The `partial_success` of a collector's response. The request must not be sent again.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OtlpRejection {
    /// How many spans the collector rejected. If that is 0, the message is a warning.
    pub spans: u64,
    /// The collector's reason.
    pub message: String,
}

impl OtlpRejection {
    /// Whether `body` can be a collector's response at all. A web page that a wrong address serves cannot.
    pub fn is_response(body: &[u8]) -> bool {
        let json = str::from_utf8(body).ok().and_then(|text| Json::from_json(text).ok());
        json.is_some_and(|json| json.as_str().trim_start().starts_with('{'))
            || ExportTraceServiceResponse::decode(body).is_ok()
    }

    /// Reads the body of a successful response, in JSON or protobuf. `None` if it has no complaint.
    pub fn of_response(body: &[u8]) -> Option<Self> {
        let (spans, message) = of_json(body).or_else(|| {
            let partial = ExportTraceServiceResponse::decode(body).ok()?.partial_success?;
            Some((partial.rejected_spans.try_into().unwrap_or(0), partial.error_message))
        })?;
        (spans > 0 || !message.is_empty()).then(|| Self { spans, message: clip(&message) })
    }
}

fn of_json(body: &[u8]) -> Option<(u64, String)> {
    let partial = Json::from_json(str::from_utf8(body).ok()?).ok()?.get("partialSuccess")?;
    // A 64-bit number can be a string.
    let spans = partial
        .get("rejectedSpans")
        .and_then(|count| count.as_str().trim_matches('"').parse().ok());
    let message = partial.get("errorMessage").and_then(|message| message.to_text());
    Some((spans.unwrap_or(0), message.map(String::from).unwrap_or_default()))
}
