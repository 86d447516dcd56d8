//! What the records of each format contain, worked out from the list of formats.
//!
//! A signature may name too many formats, since it does not parse. Decoding then tells them apart.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use guestwire_protocol::Format;
use guestwire_protocol::internal::{ChosenBy, Framing, Namespace, Shape, index_of};
use memchr::memmem::Finder;

pub(super) static SIGNATURES: LazyLock<Signatures> = LazyLock::new(Signatures::of_all_formats);

/// Markers are searched for by this many of their first bytes, which they tend to share.
const MARKER_HEAD: usize = 2;

/// A set of formats, one bit each.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Formats(u64);

const _: () = assert!(Format::ALL.len() <= u64::BITS as usize);

impl Formats {
    pub fn contains(self, format: Format) -> bool {
        self.0 & 1 << index_of(format) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn insert(&mut self, format: Format) {
        self.0 |= 1 << index_of(format);
    }
}

/// The formats that a marker or a quoted key points to.
#[derive(Debug, Default)]
struct Sign {
    whatever_follows: Formats,
    /// By the string that is the key's value.
    by_tag: BTreeMap<&'static [u8], Formats>,
}

#[derive(Debug)]
pub(super) struct Signatures {
    /// Every record contains one of these.
    pub starts: Vec<Finder<'static>>,
    signs: Vec<(Finder<'static>, Sign)>,
}

/// What a search for signs found.
#[derive(Debug, Default)]
pub(super) struct Found {
    pub formats: Formats,
    pub signs: usize,
}

impl Signatures {
    fn of_all_formats() -> Self {
        let mut starts = BTreeSet::from(["{"]);
        let mut signs = BTreeMap::<String, Sign>::new();
        for &format in Format::ALL {
            for marker in markers(format) {
                if !marker.contains('{') {
                    starts.insert(marker.get(..MARKER_HEAD).unwrap_or(marker));
                }
                signs.entry(marker.into()).or_default().whatever_follows.insert(format);
            }
            for (_, shape) in format.shapes().into_iter().filter(|(marker, _)| marker.is_none()) {
                add_signs(format, shape, &mut signs);
            }
        }
        Self {
            starts: starts.into_iter().map(Finder::new).collect(),
            signs: signs
                .into_iter()
                .map(|(text, sign)| (Finder::new(&text).into_owned(), sign))
                .collect(),
        }
    }

    /// The formats that could find a record of a known type, or a marker, in `bytes`.
    pub fn search(&self, bytes: &[u8]) -> Found {
        let (mut found, outermost) = (Found::default(), outermost_length(bytes));
        for (finder, sign) in &self.signs {
            let mut rest = bytes;
            while let Some(at) = finder.find(rest) {
                rest = &rest[at + finder.needle().len()..];
                let by_tag = string_value(rest).and_then(|tag| sign.by_tag.get(tag));
                found.formats.0 |= sign.whatever_follows.0 | by_tag.map_or(0, |formats| formats.0);
                found.signs += 1;
                // What is nested in a record says nothing of its format.
                if by_tag.is_some() && bytes.len() - rest.len() <= outermost {
                    break;
                }
            }
        }
        found
    }

    /// Whether `key` chooses among the types of `format`'s records, and knows the value `tag`.
    pub fn is_tag(&self, format: Format, key: &str, tag: &str) -> bool {
        let is_key =
            |needle: &[u8]| matches!(needle, [b'"', inside @ .., b'"'] if inside == key.as_bytes());
        let sign = self.signs.iter().find(|(finder, _)| is_key(finder.needle()));
        sign.and_then(|(_, sign)| sign.by_tag.get(tag.as_bytes()))
            .is_some_and(|formats| formats.contains(format))
    }
}

/// Whether `bytes` has a marker or a known tag anywhere, without which no format is found.
pub(crate) fn may_show_format(bytes: &[u8]) -> bool {
    // An indented record's tag is on a line without a brace.
    let may_be_in_record = memchr::memmem::find(bytes, b"\":").is_some()
        || SIGNATURES.starts.iter().any(|start| start.find(bytes).is_some());
    may_be_in_record && !SIGNATURES.search(bytes).formats.is_empty()
}

/// The format's markers, or what each of its records has of them.
fn markers(format: Format) -> Vec<&'static str> {
    let Framing::Lines(lines) = format.framing() else { return Vec::new() };
    match lines.markers.namespace {
        None => lines.markers.listed.iter().flatten().copied().collect(),
        Some(Namespace::Prefixed(prefix)) => vec![prefix],
        Some(Namespace::Brackets) => vec!["] {"],
    }
}

/// Adds the keys and tags that choose the type of a record with this `shape`.
fn add_signs(format: Format, shape: Shape, signs: &mut BTreeMap<String, Sign>) {
    match shape {
        Shape::Named { define, .. } => add_signs(format, define(), signs),
        Shape::Choice { tag: tag_key, variants } => {
            for variant in variants {
                let formats = match variant.chosen_by {
                    ChosenBy::Tag(tag) => {
                        let sign = signs.entry(quoted(tag_key.unwrap_or_default())).or_default();
                        sign.by_tag.entry(tag.as_bytes()).or_default()
                    }
                    ChosenBy::Key(key) => {
                        &mut signs.entry(quoted(key)).or_default().whatever_follows
                    }
                };
                formats.insert(format);
            }
        }
        // Nothing chooses, so any object could be a record.
        _ => signs.entry("{".into()).or_default().whatever_follows.insert(format),
    }
}

/// How far `bytes` goes in the object that it opens, before anything is nested or its line ends.
fn outermost_length(bytes: &[u8]) -> usize {
    let [b'{', rest @ ..] = bytes else { return 0 };
    1 + memchr::memchr3(b'{', b'[', b'\n', rest).unwrap_or(rest.len())
}

fn quoted(key: &str) -> String {
    format!("\"{key}\"")
}

/// The string after the colon that `json` starts with, as far as its first quote.
fn string_value(json: &[u8]) -> Option<&[u8]> {
    let value =
        json.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start().strip_prefix(b"\"")?;
    Some(&value[..memchr::memchr(b'"', value)?])
}
