//! How each format tells its records from other bytes. `guestwire-codecs` acts on these facts.

/// The limit on one record, unless a format needs more.
pub const DEFAULT_MAX_BYTES: usize = 64 << 20;

/// How a stream is cut into records.
#[derive(Debug, Clone, Copy)]
pub enum Framing {
    /// One record a line.
    Lines(Lines),
    /// Server-sent events.
    Sse {
        /// Whether an `event:` line repeats the record's `type`.
        named: bool,
    },
}

impl Framing {
    /// The markers that have a type. `None` stands for records without a marker.
    pub(super) fn markers(&self) -> &'static [Option<&'static str>] {
        match self {
            Self::Lines(lines) if lines.has_markers() => lines.markers.listed,
            _ => &[None],
        }
    }

    #[inline(always)]
    pub(super) fn allows(&self, marker: Option<&str>) -> bool {
        match (self, marker) {
            (Self::Sse { .. }, marker) => marker.is_none(),
            (Self::Lines(lines), None) => !lines.openings.is_empty(),
            (Self::Lines(lines), Some(marker)) => lines.markers.contains(marker),
        }
    }
}

/// What makes a line a record.
#[derive(Debug, Clone, Copy)]
pub struct Lines {
    /// The markers that can stand ahead of the JSON.
    pub markers: Markers,
    /// How a record without a marker starts.
    pub openings: &'static [&'static str],
    /// Whether a whole record with a known `type` counts without its opening, as when its keys are reordered.
    pub any_key_order: bool,
    /// When a record that starts in mid-line is taken, unless the caller says otherwise.
    pub recovery: Recovery,
    /// How a stream's first record starts, if start-up notices are known to stick to it. Unless
    /// recovery is off, that record is taken after anything.
    pub first_record: Option<&'static str>,
    /// A top-level key that shows the format, even at the head of a line that is too long to decode.
    pub distinctive_key: Option<&'static str>,
    /// The default limit on one line.
    pub max_bytes: usize,
}

impl Lines {
    /// Every line that starts with a brace is a record.
    pub const JSON: Self = Self {
        markers: Markers { listed: &[], namespace: None },
        openings: &["{"],
        any_key_order: false,
        recovery: Recovery::AfterEscapesOrTornRecord,
        first_record: None,
        distinctive_key: None,
        max_bytes: DEFAULT_MAX_BYTES,
    };

    /// Whether its records stand among a program's other output, in which printed JSON is plain text.
    /// The records of any other format can also be indented, or the elements of an array.
    pub fn has_markers(&self) -> bool {
        self.markers.namespace.is_some() || self.markers.listed.iter().any(Option::is_some)
    }

    /// Whether `line` starts as a record without a marker does.
    #[inline]
    pub fn opens_record(&self, line: &[u8]) -> bool {
        self.openings.iter().any(|opening| starts_with(line, opening))
    }
}

/// The markers of a format.
#[derive(Debug, Clone, Copy)]
pub struct Markers {
    /// Those that have a type. `None` stands for records without a marker.
    pub listed: &'static [Option<&'static str>],
    /// How the others are spelled, if there can be others.
    pub namespace: Option<Namespace>,
}

/// A way to spell markers, under which any name makes one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    /// This prefix, a name of capitals, digits and single underscores, and then two underscores.
    Prefixed(&'static str),
    /// A lower-case name in square brackets. Many logs start their lines so, and it is a marker
    /// only ahead of a space and an object.
    Brackets,
}

impl Namespace {
    /// The longest name. It keeps a search for markers linear.
    const MAX_NAME: usize = 64;

    /// The length of the marker that `line` starts with.
    fn length_at_start(self, line: &[u8]) -> Option<usize> {
        let (open, close, is_allowed): (_, &[u8], fn(&u8) -> bool) = match self {
            Self::Prefixed(prefix) => {
                (prefix, b"__", |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
            }
            Self::Brackets => {
                ("[", b"]", |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_' | b'-'))
            }
        };
        let rest = line.strip_prefix(open.as_bytes())?;
        let name = rest.windows(close.len()).take(Self::MAX_NAME + 1).position(|it| it == close)?;
        (name > 0 && rest[..name].iter().all(is_allowed)).then_some(open.len() + name + close.len())
    }

    fn max_length(self) -> usize {
        match self {
            Self::Prefixed(prefix) => prefix.len() + Self::MAX_NAME + "__".len(),
            Self::Brackets => Self::MAX_NAME + "[]".len(),
        }
    }
}

impl Markers {
    /// The marker of the record that `line` starts with.
    #[inline(always)]
    pub fn at_start<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        let marker = self.spelled_at_start(line)?;
        let is_text =
            self.namespace == Some(Namespace::Brackets) && !line[marker.len()..].starts_with(b" {");
        (!is_text).then_some(marker)
    }

    #[inline(always)]
    fn spelled_at_start<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        for marker in self.listed.iter().flatten() {
            if starts_with(line, marker) {
                return Some(marker);
            }
        }
        str::from_utf8(&line[..self.namespace?.length_at_start(line)?]).ok()
    }

    /// Whether all of `text` is a marker.
    pub fn contains(&self, text: &str) -> bool {
        self.spelled_at_start(text.as_bytes()) == Some(text)
    }

    /// What a writer puts between a marker and its JSON.
    pub fn separator(&self) -> &'static str {
        if self.namespace == Some(Namespace::Brackets) { " " } else { "" }
    }

    /// Whether any log could have `marker`, as it could `[error]`, so that it does not show the format.
    pub fn is_common(&self, marker: &str) -> bool {
        self.namespace == Some(Namespace::Brackets)
            && !(marker.contains('.') && self.listed.contains(&Some(marker)))
    }

    /// The marker that `text` ends with.
    pub fn at_end<'a>(&self, text: &'a [u8]) -> Option<&'a str> {
        let longest = match self.namespace {
            None => self.listed.iter().flatten().map(|marker| marker.len()).max()?,
            Some(namespace) => namespace.max_length(),
        };
        (1..=longest.min(text.len())).find_map(|len| {
            self.spelled_at_start(&text[text.len() - len..]).filter(|it| it.len() == len)
        })
    }
}

/// Most lines differ from `start` at one of its ends, which saves the call that compares the rest.
#[inline]
fn starts_with(line: &[u8], start: &str) -> bool {
    let start = start.as_bytes();
    line.get(..start.len()).is_some_and(|head| {
        head.first() == start.first()
            && (start.len() == 1 || (head.last() == start.last() && head == start))
    })
}

/// When a record that starts in mid-line is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// It stays part of the line.
    Never,
    /// Only after what cannot be an echo of a record.
    AfterEscapesOrTornRecord,
    /// After anything.
    Always,
}
