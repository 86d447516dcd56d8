//! What kind of thing went wrong with a run.

/// Groups the runs that did not succeed. It comes from the format's own codes where it has any,
/// and otherwise from the words of the error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The provider asked for fewer requests.
    RateLimit,
    /// A key or a login was missing or refused.
    Auth,
    /// The account's credit or plan is used up.
    Quota,
    /// The conversation is too long for the model.
    ContextLength,
    /// The provider failed in another way, or could not be reached.
    Provider,
    /// The model, a guardrail or a permission refused the work.
    Refused,
    /// The run reached its limit of turns, or its budget.
    Limit,
    /// Something took too long.
    Timeout,
    /// The host or its user stopped the run.
    Cancelled,
    /// The guest's process failed.
    Crash,
    /// The stream stops ahead of the run's ending, or the ending could not be read.
    CutOff,
    /// None of these.
    Other,
}

/// The phrases and HTTP statuses that point to each cause. The first row that matches wins, so
/// specific causes come ahead of general ones.
const SIGNS: [(Cause, &[&str], &[u16]); 8] = [
    (
        Cause::ContextLength,
        &["context length", "context window", "prompt is too long", "input is too long"],
        &[413],
    ),
    (Cause::Quota, &["quota", "credit", "billing", "usage limit"], &[402]),
    (Cause::RateLimit, &["rate limit", "too many requests"], &[429]),
    (
        Cause::Auth,
        &["api key", "unauthorized", "authenticat", "not logged in", "forbidden:"],
        &[401, 403],
    ),
    (Cause::Limit, &["max turns", "maximum number of turns", "budget"], &[]),
    (Cause::Refused, &["refusal", "content filter", "content policy", "guardrail"], &[]),
    (Cause::Timeout, &["timed out", "timeout", "deadline exceeded"], &[408, 504]),
    (
        Cause::Provider,
        &["overloaded", "api error", "internal server error", "service unavailable"],
        &[400, 404, 500, 502, 503, 529],
    ),
];

impl Cause {
    /// The cause that an error's words point to, if any.
    pub(crate) fn from_words(message: &str) -> Option<Self> {
        let message = message.to_ascii_lowercase().replace(['_', '-'], " ");
        let status = http_status(&message);
        let matches = |phrases: &[&str], statuses: &[u16]| {
            phrases.iter().any(|phrase| message.contains(phrase))
                || status.is_some_and(|status| statuses.contains(&status))
        };
        SIGNS.iter().find(|(_, phrases, statuses)| matches(phrases, statuses)).map(|sign| sign.0)
    }
}

/// A status code that opens `message` or follows `status`, `http` or `error`. Other numbers are
/// ignored.
fn http_status(message: &str) -> Option<u16> {
    let mut is_announced = true;
    let words = message.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).find_map(|word| {
        let status = word.parse().ok().filter(|code| is_announced && (400..600).contains(code));
        is_announced =
            matches!(word, "status" | "http" | "error") || (is_announced && word == "code");
        status
    })
}
