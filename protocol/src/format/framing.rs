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
    /// Whether a whole record of a known type counts without its opening, as when its keys are reordered.
    pub any_key_order: bool,
    /// How a line starts that holds a whole stream as one array. As an item, it is text.
    pub array_openings: &'static [&'static str],
    /// When a record that starts in mid-line is taken, unless the caller says otherwise.
    pub recovery: Recovery,
    /// The default limit on one line.
    pub max_bytes: usize,
}

impl Lines {
    /// Every line that starts with a brace is a record.
    pub(crate) const JSON: Self = Self {
        markers: Markers::Listed(&[]),
        openings: &["{"],
        any_key_order: false,
        array_openings: &[],
        recovery: Recovery::AfterEscapesOrTornRecord,
        max_bytes: DEFAULT_MAX_BYTES,
    };
}

impl Framing {
    /// Whether `line` starts as an array of the format's records does.
    pub fn opens_array(&self, line: &[u8]) -> bool {
        let Self::Lines(lines) = self else { return false };
        lines.array_openings.iter().any(|opening| line.starts_with(opening.as_bytes()))
    }
}

/// The markers of a format.
#[derive(Debug, Clone, Copy)]
pub enum Markers {
    /// Just these. `None` stands for records without a marker.
    Listed(&'static [Option<&'static str>]),
    /// This prefix, a name of capitals, digits and single underscores, and two underscores.
    Namespace(&'static str),
}

impl Markers {
    /// The longest name in a namespace. It keeps a search for markers linear.
    const MAX_NAME: usize = 64;

    /// The marker that `line` starts with.
    #[inline]
    pub fn at_start<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        match *self {
            Self::Listed(markers) => {
                markers.iter().flatten().copied().find(|it| line.starts_with(it.as_bytes()))
            }
            Self::Namespace(prefix) => {
                let rest = line.strip_prefix(prefix.as_bytes())?;
                let name =
                    rest.windows(2).take(Self::MAX_NAME + 1).position(|pair| pair == b"__")?;
                let allowed = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
                let marker = (name > 0 && rest[..name].iter().all(allowed))
                    .then_some(&line[..prefix.len() + name + 2]);
                str::from_utf8(marker?).ok()
            }
        }
    }

    /// The marker that `text` ends with.
    pub fn at_end<'a>(&self, text: &'a [u8]) -> Option<&'a str> {
        let longest = match *self {
            Self::Listed(markers) => markers.iter().flatten().map(|it| it.len()).max()?,
            Self::Namespace(prefix) => prefix.len() + Self::MAX_NAME + 2,
        };
        (1..=longest.min(text.len()))
            .find_map(|len| self.at_start(&text[text.len() - len..]).filter(|it| it.len() == len))
    }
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
