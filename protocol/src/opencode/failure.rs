//! Errors and retries.

use crate::wire::wire;
use crate::{Json, Map, Text, UnixMillis};

/// A failure of the session. It can stand alone, inside a step or after one.
#[wire]
pub struct ErrorEvent {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<UnixMillis>,
    /// The session.
    #[wire("sessionID", new)]
    pub session_id: Option<Text>,
    /// What went wrong.
    pub error: Failure,
}

/// A request that failed and will be made again. Version 1 retries in silence.
#[wire]
pub struct Retry {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<UnixMillis>,
    /// The session.
    #[wire("sessionID", new)]
    pub session_id: Option<Text>,
    /// Which attempt this is.
    pub attempt: u64,
    /// When the next attempt is due.
    pub next: Option<UnixMillis>,
    /// Why the last one failed.
    pub error: Option<Failure>,
}

/// An error: `name` and `data` in version 1, `type` and `message` in version 2.
#[wire]
pub struct Failure {
    /// The class of error.
    pub name: Option<FailureName>,
    /// Its details.
    pub data: Option<FailureData>,
    /// The class of error in version 2, such as `provider.transport` or `aborted`.
    #[wire("type")]
    pub kind: Option<Text>,
    /// The error in words, in version 2.
    pub message: Option<Text>,
}

/// The class of an error. OpenCode's own server can give others.
#[wire(open)]
pub enum FailureName {
    /// The provider answered with an error, and any retries have run out.
    #[wire("APIError")]
    Api,
    /// The conversation is too long. A compaction can still save the run.
    #[wire("ContextOverflowError")]
    ContextOverflow,
    /// The provider blocked the answer.
    #[wire("ContentFilterError")]
    ContentFilter,
    /// The session was aborted through the server.
    #[wire("MessageAbortedError")]
    MessageAborted,
    /// Anything else, such as an unknown model or an error inside the provider's stream.
    #[wire("UnknownError")]
    Unclassified,
    /// The provider's credentials are missing or wrong.
    #[wire("ProviderAuthError")]
    ProviderAuth,
    /// The model did not give the structure that was asked for.
    #[wire("StructuredOutputError")]
    StructuredOutput,
    /// The answer is too long. It has no message.
    #[wire("MessageOutputLengthError")]
    MessageOutputLength,
}

/// The details of an error. Each class has only some of them.
#[wire]
pub struct FailureData {
    /// The provider whose credentials failed.
    #[wire("providerID")]
    pub provider_id: Option<Text>,
    /// The error in words. It can be JSON text.
    pub message: Option<Text>,
    /// The provider's HTTP status.
    pub status_code: Option<u64>,
    /// Whether it is of a kind that OpenCode retries. It can be true after the last attempt.
    pub is_retryable: Option<bool>,
    /// The provider's headers, unfiltered.
    pub response_headers: Option<Map<Text>>,
    /// The provider's body, unfiltered.
    pub response_body: Option<Text>,
    /// More on the request, such as its `url`.
    pub metadata: Option<Json>,
    /// Finds the error in the server's log.
    #[wire("ref")]
    pub reference: Option<Text>,
    /// How often the model was asked again for a structure.
    pub retries: Option<u64>,
}
