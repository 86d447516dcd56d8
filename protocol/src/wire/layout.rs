//! The tables that `#[wire]` writes for each type. A table takes far less time to build than code.

use super::{ChosenBy, Member, Shape, Variant};

/// How many tags one object can have: a type and a subtype.
pub(super) const MAX_TAGS: usize = 2;

/// The fields of a struct.
#[derive(Debug)]
pub struct Layout {
    /// In emitted order.
    pub fields: &'static [Field],
    /// One bit for each field that is required, the first field's lowest.
    pub required: u64,
    /// Whether the members that have no field are free-form, and so are no drift.
    pub is_open: bool,
}

/// One field of a struct.
#[derive(Debug)]
pub struct Field {
    pub key: &'static str,
    /// The key as it is spelled ahead of its value: `"key":`.
    pub spelled: &'static str,
    /// The tag that it is written ahead of.
    pub before: Option<&'static str>,
    pub doc: &'static str,
    pub shape: fn() -> Shape,
}

impl Layout {
    /// The index of the field of `key`.
    #[inline]
    pub(super) fn find(&self, key: &str) -> Option<usize> {
        // Comparing the first bytes saves most calls to compare the rest.
        self.fields.iter().position(|field| {
            field.key.len() == key.len()
                && field.key.as_bytes().first() == key.as_bytes().first()
                && field.key == key
        })
    }

    pub(crate) fn shape(&self) -> Shape {
        let members = self.fields.iter().enumerate().map(|(index, field)| Member {
            key: field.key,
            doc: field.doc,
            required: self.required >> index & 1 == 1,
            shape: (field.shape)(),
        });
        Shape::Object(members.collect())
    }

    /// The shape of a struct that has a fixed tag.
    pub(crate) fn shape_with_tag(&self, key: &'static str, value: &'static str) -> Shape {
        let variant = Variant { chosen_by: ChosenBy::Tag(value), doc: "", shape: self.shape() };
        Shape::Choice { tag: Some(key), variants: vec![variant] }
    }
}

/// The variants of an enum of structs.
#[derive(Debug)]
pub struct Cases {
    /// The key that chooses.
    pub tag: Option<&'static str>,
    /// That key as it is spelled ahead of its value: `"type":`.
    pub spelled_tag: &'static str,
    /// In declared order.
    pub cases: &'static [Case],
}

/// One variant of an enum of structs.
#[derive(Debug)]
pub struct Case {
    pub chosen_by: ChosenBy,
    pub doc: &'static str,
    pub shape: fn() -> Shape,
}

impl Cases {
    pub(super) fn tag_values(&self) -> impl Iterator<Item = &'static str> {
        self.cases.iter().filter_map(|case| match case.chosen_by {
            ChosenBy::Tag(value) => Some(value),
            ChosenBy::Key(_) => None,
        })
    }

    /// The keys that choose a variant when the tag is absent, in the order of trying.
    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.cases.iter().filter_map(|case| match case.chosen_by {
            ChosenBy::Tag(_) => None,
            ChosenBy::Key(key) => Some(key),
        })
    }

    pub(crate) fn shape(&self) -> Shape {
        let variants = self.cases.iter().map(|&Case { chosen_by, doc, shape }| Variant {
            chosen_by,
            doc,
            shape: shape(),
        });
        Shape::Choice { tag: self.tag, variants: variants.collect() }
    }
}
