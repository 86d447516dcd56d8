//! Taking secrets out of activities and outcomes.
//!
//! `rules` is the table of what a credential looks like, and `credentials` applies it. `exact` finds
//! the values that a host names. Both search each of a text's `readings`, which undo its escapes.
//! `masking` puts the mask in place, and holds back the end of a text that may go on.

mod credentials;
mod cues;
mod exact;
mod fields;
mod masking;
mod pattern;
mod private_key;
mod readings;
mod redactor;
mod rules;
mod search;
mod value;

pub use redactor::Redactor;
