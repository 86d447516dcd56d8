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
    pub telling_key: Option<&'static str>,
    /// The default limit on one line.
    pub max_bytes: usize,
}

impl Lines {
    /// Every line that starts with a brace is a record.
    pub(crate) const JSON: Self = Self {
        markers: Markers { listed: &[], namespace: None },
        openings: &["{"],
        any_key_order: false,
        recovery: Recovery::AfterEscapesOrTornRecord,
        first_record: None,
        telling_key: None,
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
    /// A prefix that makes a marker of any name that follows it: capitals, digits and single
    /// underscores, and then two underscores.
    pub namespace: Option<&'static str>,
}

impl Markers {
    /// The longest name in a namespace. It keeps a search for markers linear.
    const MAX_NAME: usize = 64;

    /// The marker that `line` starts with.
    #[inline(always)]
    pub fn at_start<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        for marker in self.listed.iter().flatten() {
            if starts_with(line, marker) {
                return Some(marker);
            }
        }
        Self::in_namespace(self.namespace?, line)
    }

    fn in_namespace<'a>(prefix: &str, line: &'a [u8]) -> Option<&'a str> {
        let rest = line.strip_prefix(prefix.as_bytes())?;
        let name = rest.windows(2).take(Self::MAX_NAME + 1).position(|pair| pair == b"__")?;
        let allowed = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
        let marker = (name > 0 && rest[..name].iter().all(allowed))
            .then_some(&line[..prefix.len() + name + 2]);
        str::from_utf8(marker?).ok()
    }

    /// The marker that `text` ends with.
    pub fn at_end<'a>(&self, text: &'a [u8]) -> Option<&'a str> {
        let longest = match self.namespace {
            None => self.listed.iter().flatten().map(|marker| marker.len()).max()?,
            Some(prefix) => prefix.len() + Self::MAX_NAME + 2,
        };
        (1..=longest.min(text.len()))
            .find_map(|len| self.at_start(&text[text.len() - len..]).filter(|it| it.len() == len))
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
