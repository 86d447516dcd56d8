//! JSON as text, since `serde_json::Value` cannot hold all that JavaScript writes.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub(super) type JsonText = BoxedStrategy<String>;

/// Pieces of a string, as they are spelled on the wire.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "tide", " ", "7", "é", "潮", "🦋", "\u{2028}", "\u{2029}", "\u{85}", "\u{7F}", "\u{FEFF}",
    r"\n", r"\r", r"\t", r"\\", r#"\""#, r"\/", r"\u0000", r"\u001b", r"\u003c", r"\ud83e", r"\udd8b",
    "{", "}", "[", "]", "data: [DONE]", "__WORKFLOW_EVENT__{}", "__THYME_RESULT__",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "-1", "0.5", "1e-7", "1e+21", "18446744073709552000", "0.00008081999999999999",
    "1.7976931348623157e+308", "5e-324",
];

const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

pub(super) fn one_of(spellings: &'static [&'static str]) -> JsonText {
    select(spellings).prop_map(String::from).boxed()
}

pub(super) fn string() -> JsonText {
    vec(select(PIECES), 0..5).prop_map(|pieces| format!("\"{}\"", pieces.concat())).boxed()
}

pub(super) fn integer(signed: bool) -> JsonText {
    let least = if signed { -MAX_SAFE_INTEGER } else { 0 };
    prop_oneof![0..100_i64, least..=MAX_SAFE_INTEGER].prop_map(|it| it.to_string()).boxed()
}

pub(super) fn number() -> JsonText {
    prop_oneof![integer(true), one_of(NUMBERS)].boxed()
}

pub(super) fn list(element: JsonText) -> JsonText {
    vec(element, 0..3).prop_map(|elements| format!("[{}]", elements.join(","))).boxed()
}

pub(super) fn map(value: JsonText) -> JsonText {
    let member = (string(), value).prop_map(|(key, value)| format!("{key}:{value}"));
    vec(member, 0..3).prop_map(|members| format!("{{{}}}", members.join(","))).boxed()
}

pub(super) fn any_value() -> JsonText {
    let leaf = prop_oneof![one_of(&["null", "true", "false"]), number(), string()];
    leaf.prop_recursive(3, 8, 2, |inner| prop_oneof![list(inner.clone()), map(inner)]).boxed()
}
