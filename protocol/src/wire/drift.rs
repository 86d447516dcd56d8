//! Reporting what was kept without a type.

use std::fmt;

/// A pointer can be far longer than what it points at, so the list has an end.
const MAX_REPORTED: usize = 10_000;

/// A part of a value that this release kept, and will write back, but could not type.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Drift {
    /// Where it is, as a JSON pointer (RFC 6901). Empty for the whole value.
    pub pointer: String,
    /// The same place in any record of the type: the pointer, with `*` for each index of a list and
    /// each key of a map.
    pub pattern: String,
    /// Why it has no type.
    pub kind: DriftKind,
    /// The tag of an object that fits no variant, such as the value of its `type`.
    pub tag: Option<String>,
}

/// Why something has no type.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum DriftKind {
    /// A key that the type has no field for.
    UnknownField,
    /// An object whose tag is new or absent, or a record whose marker is new.
    UnknownType,
    /// A string outside a closed set.
    UnknownValue,
    /// A known key whose value does not fit its field. The field reads as absent.
    IllTyped,
    /// A value of a known type that is no object, or lacks what it means nothing without.
    #[non_exhaustive]
    WrongShape {
        /// The required key that was absent or ill-typed.
        needs: Option<&'static str>,
    },
}

impl fmt::Display for DriftKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownField => f.write_str("unknown field"),
            Self::UnknownType => f.write_str("unknown type"),
            Self::UnknownValue => f.write_str("unknown value"),
            Self::IllTyped => f.write_str("value of the wrong type"),
            Self::WrongShape { needs: Some(key) } => {
                write!(f, "wrong shape: `{key}` is absent or ill-typed")
            }
            Self::WrongShape { needs: None } => f.write_str("wrong shape"),
        }
    }
}

/// Collects drift during a walk. A pointer is spelled only when there is something to report.
#[derive(Debug, Default)]
pub struct DriftReport {
    path: Vec<Step>,
    found: Vec<Drift>,
    pub(super) question: Question,
}

/// What a walk is for.
#[derive(Debug, Default, PartialEq)]
pub(super) enum Question {
    #[default]
    AllDrift,
    /// How many free-form members the outermost object has.
    FreeForm(usize),
    /// Whether anything is ill-typed. Nothing else is reported, and pointers are not kept whole.
    IllTyped,
}

#[derive(Debug)]
enum Step {
    Field(&'static str),
    UnknownField(String),
    MapKey(String),
    Index(usize),
}

impl Step {
    fn pattern(&self) -> String {
        match self {
            Self::Field(_) | Self::UnknownField(_) => self.to_string(),
            Self::MapKey(_) | Self::Index(_) => "/*".into(),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = match self {
            Self::Field(key) => *key,
            Self::UnknownField(key) | Self::MapKey(key) => key,
            Self::Index(index) => return write!(f, "/{index}"),
        };
        write!(f, "/{}", key.replace('~', "~0").replace('/', "~1"))
    }
}

impl DriftReport {
    pub(super) fn asking(question: Question) -> Self {
        Self { question, ..Self::default() }
    }

    pub(crate) fn add(&mut self, kind: DriftKind) {
        self.add_tagged(kind, "");
    }

    pub(crate) fn add_unknown_field(&mut self, key: &str) {
        self.at(Step::UnknownField(key.into()), |report| report.add(DriftKind::UnknownField));
    }

    pub(crate) fn add_tagged(&mut self, kind: DriftKind, tag: &str) {
        if !self.is_full() && (self.question != Question::IllTyped || kind == DriftKind::IllTyped) {
            self.found.push(Drift {
                pointer: self.path.iter().map(Step::to_string).collect(),
                pattern: self.path.iter().map(Step::pattern).collect(),
                kind,
                tag: (!tag.is_empty()).then(|| tag.into()),
            });
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.found.len() == MAX_REPORTED
    }

    pub(crate) fn at_field(&mut self, key: &'static str, walk: impl FnOnce(&mut Self)) {
        self.at(Step::Field(key), walk);
    }

    pub(crate) fn at_key(&mut self, key: &str, walk: impl FnOnce(&mut Self)) {
        self.at(Step::MapKey(key.into()), walk);
    }

    pub(crate) fn at_index(&mut self, index: usize, walk: impl FnOnce(&mut Self)) {
        self.at(Step::Index(index), walk);
    }

    fn at(&mut self, step: Step, walk: impl FnOnce(&mut Self)) {
        self.path.push(step);
        walk(self);
        self.path.pop();
    }

    pub(crate) fn finish(self) -> Vec<Drift> {
        self.found
    }
}
