//! The verdict on a turn that failed.

use guestwire_protocol::{Json, Map, Text, TextOr};

use crate::model::{Cause, Status};
use crate::runs::{Run, Verdict};
use crate::systems::shared::fields::text_or;

/// `codex_error_info`: a code, or an object whose one key is the code. The app-server spells them in camel case.
pub type ErrorInfo = TextOr<Map<Json>>;

/// Codex's own phrases that `Cause::from_words` does not recognise.
const PHRASES: [(&str, Cause); 2] =
    [("Missing environment variable", Cause::Auth), ("reason: max_output_tokens", Cause::Limit)];

/// A failed tool never ends a turn, so a failure that shows no other cause is the provider's.
pub fn failed_turn(message: Option<&Text>, info: Option<&ErrorInfo>, run: &Run) -> Verdict {
    let message = text_or(message, "the turn failed");
    let by_phrase = PHRASES.iter().find(|(phrase, _)| message.contains(phrase)).map(|sign| sign.1);
    run.verdict(Status::Failed, message)
        .with_cause(info.and_then(cause_of_code).or(by_phrase))
        .or_cause(info.and_then(cause_of_http_status).unwrap_or(Cause::Provider))
}

/// Whether an `error` event is about the turn, rather than about a request of the user's beside it.
pub fn concerns_turn(info: Option<&ErrorInfo>) -> bool {
    let code = match info {
        Some(TextOr::Text(code)) => Some(code.as_str()),
        Some(TextOr::Structured(codes)) => codes.iter().next().map(|(code, _)| &**code),
        None => None,
    };
    !matches!(code, Some("thread_rollback_failed" | "active_turn_not_steerable"))
}

fn cause_of_code(info: &ErrorInfo) -> Option<Cause> {
    let TextOr::Text(code) = info else { return None };
    match code.as_str() {
        "context_window_exceeded" | "contextWindowExceeded" => Some(Cause::ContextLength),
        "usage_limit_exceeded" | "usageLimitExceeded" => Some(Cause::Quota),
        "rateLimitExceeded" => Some(Cause::RateLimit),
        "unauthorized" => Some(Cause::Auth),
        "internal_server_error" | "internalServerError" => Some(Cause::Provider),
        _ => None,
    }
}

/// The cause by HTTP status, which is less exact than the error's words: a 429 can also be a
/// used-up quota.
fn cause_of_http_status(info: &ErrorInfo) -> Option<Cause> {
    let TextOr::Structured(codes) = info else { return None };
    let status = codes.iter().find_map(|(_, details)| {
        details.get("http_status_code").or_else(|| details.get("httpStatusCode"))
    })?;
    Cause::from_words(status.as_str())
}
