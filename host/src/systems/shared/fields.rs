//! Reading fields that can be absent, empty or of the wrong type.

use guestwire_protocol::internal::{has_ill_typed_part, has_type};
use guestwire_protocol::{Text, WireForm};

use crate::model::WarningCode;
use crate::runs::Run;

/// The guest's words, or `fallback` if it gave none.
pub fn text_or<'a>(text: Option<&'a Text>, fallback: &'a str) -> &'a str {
    text.map(Text::as_str).filter(|text| !text.is_empty()).unwrap_or(fallback)
}

/// A logger's `message` as text, whatever value the guest gave it.
pub fn log_message(typed: Option<&Text>, record: &impl WireForm) -> String {
    typed
        .map(Text::to_string)
        .or_else(|| record.get("message").map(|json| json.to_string()))
        .unwrap_or_default()
}

/// Whether `key`, whose field is `typed`, holds a value that the field could not take.
pub fn is_ill_typed<T>(typed: Option<T>, record: &impl WireForm, key: &str) -> bool {
    // The cheap checks come first, since `get` encodes the whole record.
    typed.is_none()
        && has_ill_typed_part(record)
        && record.drift().iter().any(|part| part.pointer.strip_prefix('/') == Some(key))
        && record.get(key).is_some_and(|value| !value.is_null())
}

/// Returns `usage`, the field `key` of `record`, and warns if it or a count in it cannot be read.
pub fn checked_usage<'a, U: WireForm>(
    usage: Option<&'a U>,
    record: &impl WireForm,
    key: &str,
    run: &mut Run,
) -> Option<&'a U> {
    if usage.is_some_and(has_ill_typed_part) || is_ill_typed(usage, record, key) {
        run.warn(
            WarningCode::TokensMissing,
            "a count of tokens or a cost could not be read, so the totals leave it out",
        );
    }
    usage
}

/// Whether `event`, which a record holds, is of an unknown type or the wrong shape.
pub fn is_untyped(event: &impl WireForm) -> bool {
    !has_type(event)
}

pub fn warn_of_stop_reason(reason: &str, run: &mut Run) {
    run.warn(
        WarningCode::AnswerInDoubt,
        &format!("the stop reason `{reason}` does not say that the reply is whole"),
    );
}

/// The value of a field that can be absent or `null`.
pub fn present<T>(field: &Option<Option<T>>) -> Option<&T> {
    field.as_ref()?.as_ref()
}
