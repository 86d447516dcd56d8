//! The wire formats of sandboxed agents and tasks, as typed enums. No I/O, clock or async.
//!
//! There is one module for each system: [`compose`], [`pi`], [`alineo`], [`agentctl`], [`thyme`],
//! [`agentskit`], [`claude`], [`codex`], [`opencode`], [`gemini`] and [`acp`], and [`guestwire`]
//! has our own events. [`mod@format`] lists their streams, and [`rpc`] has what the JSON-RPC
//! formats share. To read and write them as bytes, use `guestwire-codecs`.
//!
//! ```
//! use guestwire_protocol::WireForm;
//! use guestwire_protocol::compose::{Phase, WorkflowEvent};
//!
//! let event = WorkflowEvent::from_json(r#"{"type":"phase","runId":"r1","title":"Tidy","eta":3}"#)?;
//! if let WorkflowEvent::Phase(phase) = &event {
//!     assert_eq!(phase.title, "Tidy");
//! }
//! assert_eq!(event.drift()[0].pointer, "/eta");
//!
//! let built = WorkflowEvent::from(Phase::new("r1", "Read"));
//! assert_eq!(built.to_json().as_str(), r#"{"type":"phase","runId":"r1","title":"Read"}"#);
//! # Ok::<(), guestwire_protocol::DecodeError>(())
//! ```
//!
//! # Nothing is lost
//!
//! - A field is required only if its record means nothing without it. Every other field is an
//!   `Option`, even if real producers always write it.
//! - Unknown fields and ill-typed values are kept, reported by [`WireForm::drift`] and written back.
//!   In a type that says that its other keys are free-form, those are kept without a report.
//! - A record has at most 250,000 typed list elements and map members. A list that would pass that
//!   is kept as an ill-typed value.
//! - Every enum has a fallback for what it cannot type. Do not match on that variant, since a later
//!   release may type what it holds. Use `_`, with a guard on `tag()` or `as_str()`.
//! - [`Text`] and [`Json`] hold whatever JavaScript's `JSON.stringify` writes.
//!
//! # serde
//!
//! Every wire type implements `Serialize` and `Deserialize`, for self-describing formats. serde's
//! data model has no lone surrogates, so serializing turns them into U+FFFD. For exact output use
//! [`WireForm::to_json`] or a codec.

mod blank;
mod error;
mod json;
mod values;
mod wire;

pub mod acp;
pub mod agentctl;
pub mod agentskit;
pub mod alineo;
pub mod claude;
pub mod codex;
pub mod compose;
pub mod format;
pub mod gemini;
pub mod guestwire;
pub mod opencode;
pub mod pi;
pub mod rpc;
pub mod thyme;

pub use error::{DecodeError, DecodeErrorKind};
pub use format::subject::Subject;
#[doc(inline)]
pub use format::{AnyRecord, Format, FormatOption, Record, WireFormat};
pub use values::{Json, Map, Nullable, Text, TextOr, Timestamp, UnixMillis};
pub use wire::{Drift, DriftKind, Listed, Unknown, UnknownName, UnknownRecord, WireForm};

/// For the other guestwire crates, which depend on this one's exact version. Not a stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::format::custom::CustomDeclaration;
    pub use crate::format::declaration::{Declaration, Tools};
    pub use crate::format::framing::{
        DEFAULT_MAX_BYTES, Framing, Lines, Markers, Namespace, Recovery,
    };
    pub use crate::format::stored::StoredRecord;
    pub use crate::json::scan::{validate, value_end};
    pub use crate::wire::{ChosenBy, Depth, Member, Shape, Variant};

    /// All that is particular to `format`.
    #[inline]
    pub fn declaration(format: crate::Format) -> &'static Declaration {
        format.declaration()
    }

    /// The place of `format` in `Format::ALL`, or the length of that for a custom format.
    #[inline]
    pub fn index_of(format: crate::Format) -> usize {
        format.index()
    }

    /// A wire type as data.
    pub fn shape_of<T: crate::wire::Wire>() -> Shape {
        T::shape()
    }

    /// Appends what `to_json` would give, without the copy.
    pub fn write_json(value: &impl crate::WireForm, out: &mut String) {
        value.write(out);
    }

    /// How many top-level members of `value` are free-form, and so are neither typed nor drift.
    pub fn free_form_members(value: &impl crate::WireForm) -> usize {
        crate::wire::DriftReport::count_free_form(value)
    }

    /// Whether `value` as a whole has a type, so that it has no drift with an empty pointer.
    #[inline]
    pub fn has_type(value: &impl crate::WireForm) -> bool {
        value.has_type()
    }

    /// Whether any field within `value` holds what it could not take. It is quicker than `drift`.
    pub fn has_ill_typed_part(value: &impl crate::WireForm) -> bool {
        crate::wire::DriftReport::finds_ill_typed(value)
    }

    /// Appends `text` as a JSON string.
    pub fn write_string(text: &str, out: &mut String) {
        crate::json::write_string(text, out);
    }

    /// The whole elements of an array that may be cut short.
    pub fn leading_elements(json: &str) -> impl Iterator<Item = &str> {
        crate::json::Reader::new(json).elements()
    }

    /// The whole members of an object that may be cut short, each with the JSON of its value.
    pub fn leading_members(json: &str) -> impl Iterator<Item = (crate::Text, &str)> {
        crate::json::Reader::new(json).members()
    }

    /// The first string under `key` in an object that may be cut short.
    pub fn leading_string(json: &str, key: &str) -> Option<crate::Text> {
        let (_, value) = leading_members(json).find(|(name, _)| name == key)?;
        crate::json::Reader::new(value).text().ok()
    }
}
