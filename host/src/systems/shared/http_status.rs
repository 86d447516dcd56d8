//! What a provider's HTTP status says of a failure.

use crate::model::Cause;

/// The status decides, except where providers use one status for several things.
pub fn cause_of_status(status: u64, message: &str) -> Cause {
    let by_words = Cause::from_words(message);
    match Cause::from_words(&status.to_string()) {
        Some(Cause::RateLimit) if by_words == Some(Cause::Quota) => Cause::Quota,
        Some(Cause::Provider) | None if status < 500 => by_words.unwrap_or(Cause::Provider),
        by_status => by_status.unwrap_or(Cause::Provider),
    }
}
