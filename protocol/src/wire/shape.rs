//! A wire type as plain data: the one source of JSON Schemas and of generated test records.

/// What JSON a type reads without drift.
#[derive(Debug, Clone)]
pub enum Shape {
    /// A free-form payload.
    Any,
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A whole number.
    Integer {
        /// Whether it can be negative.
        signed: bool,
    },
    /// Any number.
    Number,
    /// Any string.
    String,
    /// A string from a set.
    Names {
        /// The strings that have a variant.
        values: &'static [&'static str],
        /// Whether other strings are expected.
        open: bool,
    },
    /// An array.
    List(Box<Shape>),
    /// An object with keys of the sender's choice.
    Map(Box<Shape>),
    /// Any one of these.
    Either(Vec<Shape>),
    /// An object with known keys, in emitted order. Tags are in the enclosing [`Shape::Choice`].
    Object(Vec<Member>),
    /// One of several objects.
    Choice {
        /// The key that chooses.
        tag: Option<&'static str>,
        /// In declared order.
        variants: Vec<Variant>,
    },
    /// A declared type. It is defined on demand, since a tree's node contains itself.
    Named {
        /// The module that declares it.
        module: &'static str,
        /// Its name in Rust.
        name: &'static str,
        /// The first paragraph of its rustdoc.
        doc: &'static str,
        /// Gives its shape.
        define: fn() -> Shape,
    },
}

/// One key of a [`Shape::Object`].
#[derive(Debug, Clone)]
pub struct Member {
    /// As on the wire.
    pub key: &'static str,
    /// The first paragraph of the field's rustdoc.
    pub doc: &'static str,
    /// Whether the object means nothing without it.
    pub required: bool,
    /// The value.
    pub shape: Shape,
}

/// One case of a [`Shape::Choice`].
#[derive(Debug, Clone)]
pub struct Variant {
    /// When this case applies.
    pub chosen_by: ChosenBy,
    /// The first paragraph of the variant's rustdoc.
    pub doc: &'static str,
    /// The object, or a further choice.
    pub shape: Shape,
}

/// How a [`Variant`] is recognised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ChosenBy {
    /// The tag has this value.
    Tag(&'static str),
    /// There is no tag, this key is present, and no earlier variant's key is.
    Key(&'static str),
}
