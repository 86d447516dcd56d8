//! The notices with which an interactive session gives up a request. Only their text tells them
//! apart.

use crate::model::{Cause, Status};
use crate::runs::{Run, Verdict};
use crate::systems::gemini::{HOOK_BLOCKED, HOOK_STOPPED};

const ENDINGS: [(&str, Status, Cause); 9] = [
    ("Request cancelled.", Status::Cancelled, Cause::Cancelled),
    ("User cancelled the request.", Status::Cancelled, Cause::Cancelled),
    (HOOK_STOPPED, Status::Failed, Cause::Refused),
    (HOOK_BLOCKED, Status::Failed, Cause::Refused),
    ("A potential loop was detected.", Status::Failed, Cause::Other),
    ("The session has reached the maximum number of turns", Status::Failed, Cause::Limit),
    ("Sending this message (", Status::Failed, Cause::ContextLength),
    (REPLY_TRUNCATED, Status::Failed, Cause::Limit),
    (REPLY_STOPPED, Status::Failed, Cause::Refused),
];

const REPLY_TRUNCATED: &str = "Response truncated";
const REPLY_STOPPED: &str = "Response stopped";

/// The verdict on a run that has no answer when this notice comes, if the notice ends it.
pub fn ending(words: &str, run: &Run) -> Option<Verdict> {
    let words = without_symbol(words);
    let (_, status, cause) = ENDINGS.iter().find(|(start, ..)| words.starts_with(start))?;
    Some(run.verdict(*status, words).with_cause(*cause))
}

/// Whether the notice says that the model did not finish its reply.
pub fn cuts_reply_short(words: &str) -> bool {
    [REPLY_TRUNCATED, REPLY_STOPPED].iter().any(|start| without_symbol(words).starts_with(start))
}

/// Some notices open with a warning sign.
fn without_symbol(words: &str) -> &str {
    words.trim_start_matches(|next: char| !next.is_ascii_alphabetic())
}
