//! Taking secrets out of activities and outcomes.

mod cursor;
mod fields;
mod masking;
mod patterns;
mod redactor;

pub use redactor::Redactor;
