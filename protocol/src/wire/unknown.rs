//! What an enum keeps of a value that fits none of its variants.

use std::fmt;

use super::{Blank, DriftKind, DriftReport, Encode, Reader, Wire};
use crate::{Json, Text};

/// A value that fits no variant of its enum. Read it through the enum: `tag()` and [`WireForm`](crate::WireForm).
#[derive(Clone, PartialEq)]
pub struct Unknown(
    /// `None` only in a blank enum, which must own nothing.
    Option<Box<Untyped>>,
);

#[derive(Clone, PartialEq)]
struct Untyped {
    json: Json,
    tag: Text,
    why: DriftKind,
}

impl Unknown {
    pub(super) fn new(json: &str, tag: Text, why: DriftKind) -> Self {
        Self(Some(Box::new(Untyped { json: Json::trusted(json), tag, why })))
    }

    /// A value that is no object.
    pub(super) fn misshapen(json: &str) -> Self {
        Self::new(json, Text::default(), DriftKind::WrongShape { needs: None })
    }

    pub(crate) fn tag(&self) -> &str {
        self.0.as_ref().map_or("", |untyped| &untyped.tag)
    }

    pub(crate) fn field<T: Wire>(&self, key: &str) -> Option<T> {
        super::decode(Reader::new(self.0.as_ref()?.json.as_str()).member(key)?).ok()
    }
}

impl Blank for Unknown {
    #[inline]
    fn blank() -> Self {
        Self(None)
    }
}

impl Encode for Unknown {
    fn write(&self, out: &mut String) {
        if let Some(untyped) = &self.0 {
            untyped.json.write(out);
        }
    }

    fn report_drift(&self, report: &mut DriftReport) {
        if let Some(untyped) = &self.0 {
            report.add_tagged(untyped.why.clone(), &untyped.tag);
        }
    }
}

impl fmt::Debug for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |untyped| untyped.json.fmt(f))
    }
}

/// A string outside its enum's known set. Read it through the enum's `as_str()`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UnknownName(pub(crate) Text);
