//! Choosing an enum's variant, and keeping what fits none.

use std::fmt;

use super::members::{Tag, spells};
use super::{DriftKind, DriftReport, Encode, Extra, Members, Object, Reader, Stop, Wire};
use crate::{Json, Text};

/// A declared enum of structs.
pub(crate) trait Choice: Object {
    const TAG: Option<&'static str>;
    /// The tag's key as it is spelled after another member: `,"type":`.
    const TAG_MEMBER: &'static str;
    const TAG_VALUES: &'static [&'static str];
    /// The keys that choose a variant when the tag is absent, in the order of trying.
    const KEYS: &'static [&'static str];

    /// `None` if no variant has this tag value.
    fn read_by_tag(value: &str, object: &mut Members<'_, '_>) -> Option<Result<Self, Stop>>;
    fn read_by_key(key: &str, object: &mut Members<'_, '_>) -> Option<Result<Self, Stop>>;
}

/// Trusts the first tag it meets, which is right for everything that real producers write.
#[inline(always)]
pub(crate) fn read_choice<T: Choice>(object: &mut Members<'_, '_>) -> Result<T, Stop> {
    let mut tried = None;
    let outer = object.tags[0];
    if let Some(key) = T::TAG
        && let Some(value) = first_tag(object, key, T::TAG_MEMBER)
    {
        match T::read_by_tag(value, object) {
            Some(Err(stop @ (Stop::Shape | Stop::Needs(_)))) => tried = Some((value, stop)),
            Some(result) => return result,
            None => {}
        }
    }
    read_carefully(object, outer, tried)
}

#[inline(always)]
fn first_tag<'a>(object: &mut Members<'_, 'a>, key: &'static str, member: &str) -> Option<&'a str> {
    let is_next = object.eat_key(member);
    let value = if is_next {
        object.reader.spelled_string().ok()?.0
    } else {
        look_ahead(*object.reader, object.first, key)?
    };
    object.push_tag(Tag { key, value, holds: is_next });
    Some(value)
}

#[inline(always)]
fn look_ahead<'a>(mut reader: Reader<'a>, mut first: bool, key: &str) -> Option<&'a str> {
    while reader.has_next(std::mem::take(&mut first), b'}').ok()? {
        if reader.spelled_key().ok()?.0 == key {
            return Some(reader.spelled_string().ok()?.0);
        }
        // What comes ahead of a tag is mostly a version or a sequence number.
        if reader.small_integer().is_none() {
            reader.raw().ok()?;
        }
    }
    None
}

/// Starts again from the opening brace, with a tag that may be escaped, repeated, ill-typed or absent.
#[cold]
fn read_carefully<'a, T: Choice>(
    object: &mut Members<'_, 'a>,
    outer: Option<Tag<'a>>,
    tried: Option<(&str, Stop)>,
) -> Result<T, Stop> {
    let (start, mut end) = (object.start, object.start);
    let json = end.raw()?;
    if outer.is_some_and(|tag| !start.member(tag.key).is_some_and(|value| spells(value, tag.value)))
    {
        return Err(Stop::Shape);
    }
    *object.reader = start;
    object.reader.open(b'{')?;
    (object.first, object.tags, object.extra) = (true, [outer, None], Extra::default());

    let tag = T::TAG.and_then(|key| Some((key, start.member(key)?)));
    let result = match tag {
        Some((key, spelled)) => {
            match (T::TAG_VALUES.iter().find(|known| spells(spelled, known)), tried) {
                (Some(known), Some((value, stop))) if *known == value => Some(Err(stop)),
                (Some(known), _) => {
                    object.expect_tag(key, known);
                    T::read_by_tag(known, object)
                }
                (None, _) => None,
            }
        }
        None => T::KEYS
            .iter()
            .find(|key| start.member(key).is_some())
            .and_then(|key| T::read_by_key(key, object)),
    };
    let tag = tag.map(|(key, spelled)| Reader::new(spelled).text().map_err(|_| key));
    let why = match (result, &tag) {
        (Some(Ok(value)), _) => return Ok(value),
        (Some(Err(stop)), _) => DriftKind::WrongShape { needs: stop.needed_key() },
        (None, Some(Err(key))) => DriftKind::WrongShape { needs: Some(key) },
        (None, _) => DriftKind::UnknownType,
    };
    *object.reader = end;
    let tag = tag.and_then(Result::ok).unwrap_or_default();
    T::FALLBACK.map(|wrap| wrap(Unknown::new(json, tag, why))).ok_or(Stop::Shape)
}

/// Reads a member of a set of strings.
#[inline]
pub(crate) fn read_name<T>(
    reader: &mut Reader<'_>,
    known: impl Fn(&str) -> Option<T>,
    unknown: impl FnOnce(UnknownName) -> T,
) -> Result<T, Stop> {
    let (spelled, _) = reader.spelled_string()?;
    Ok(known(spelled).unwrap_or_else(|| {
        let text = Reader::unescape(spelled);
        known(&text).unwrap_or_else(|| unknown(UnknownName(text)))
    }))
}

/// A value that fits no variant of its enum. Read it through the enum: `tag()` and [`WireForm`](crate::WireForm).
#[derive(Clone, PartialEq)]
pub struct Unknown(Box<Untyped>);

#[derive(Clone, PartialEq)]
struct Untyped {
    json: Json,
    tag: Text,
    why: DriftKind,
}

impl Unknown {
    pub(super) fn new(json: &str, tag: Text, why: DriftKind) -> Self {
        Self(Box::new(Untyped { json: Json::trusted(json), tag, why }))
    }

    pub(super) fn misshapen(json: &str, needs: Option<&'static str>) -> Self {
        Self::new(json, Text::default(), DriftKind::WrongShape { needs })
    }

    pub(crate) fn tag(&self) -> &str {
        &self.0.tag
    }

    pub(crate) fn field<T: Wire>(&self, key: &str) -> Option<T> {
        super::decode(Reader::new(self.0.json.as_str()).member(key)?).ok()
    }
}

impl Encode for Unknown {
    fn write(&self, out: &mut String) {
        self.0.json.write(out);
    }

    fn report_drift(&self, report: &mut DriftReport) {
        report.add(self.0.why.clone());
    }

    fn has_type(&self) -> bool {
        false
    }
}

impl fmt::Debug for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.json.fmt(f)
    }
}

/// A string outside its enum's known set. Read it through the enum's `as_str()`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UnknownName(pub(crate) Text);
