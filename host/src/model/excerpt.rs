//! Keeping a bounded part of what a guest writes.

use std::fmt;

/// The most that is kept of a message, and of each end of a pipe.
const KEEP: usize = 4096;

/// The first and the last 4 KiB of some output. `Display` and serde give it as one text.
#[derive(Debug, Clone, Default, Eq)]
pub struct Excerpt {
    head: String,
    /// Holds up to twice what is shown, so that trimming it takes linear time in all.
    tail: String,
    total: u64,
}

impl Excerpt {
    /// How the output starts.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// How the output ends. Empty if the head holds it all.
    pub fn tail(&self) -> &str {
        last_bytes(&self.tail)
    }

    /// How many bytes between the two were dropped.
    pub fn omitted(&self) -> u64 {
        self.total - (self.head.len() + self.tail().len()) as u64
    }

    /// Whether there was no output.
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub(crate) fn push(&mut self, text: &str) {
        let room = if self.tail.is_empty() { KEEP - self.head.len() } else { 0 };
        let (head, rest) = text.split_at(text.floor_char_boundary(room));
        self.head.push_str(head);
        if rest.len() > KEEP {
            self.tail.clear();
        }
        self.tail.push_str(last_bytes(rest));
        if self.tail.len() > 2 * KEEP {
            self.tail = self.tail().to_owned();
        }
        self.total += text.len() as u64;
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.push(&other.head);
        if other.omitted() > 0 {
            self.tail.clear();
            self.tail.push_str(other.tail());
            self.total += other.total - other.head.len() as u64;
        } else {
            self.push(other.tail());
        }
    }

    /// The two ends of an output, and how many bytes lie between them.
    pub(crate) fn with_gap(mut head: String, omitted: u64, tail: &str) -> Self {
        let total = (head.len() + tail.len()) as u64 + omitted;
        head.truncate(head.floor_char_boundary(KEEP));
        Self { head, tail: last_bytes(tail).into(), total }
    }

    /// The excerpt that displays as `text`.
    pub(super) fn from_display(text: &str) -> Self {
        // Only an excerpt with a gap is this long, so a guest's text cannot pass for the gap's note.
        let with_gap = (KEEP - 3..=KEEP).filter(|_| text.len() > 2 * KEEP).find_map(|at| {
            let (head, rest) = text.split_at_checked(at)?;
            let (omitted, tail) = rest.strip_prefix("\n[")?.split_once(" bytes omitted]\n")?;
            let total = omitted.parse::<u64>().ok()?.checked_add((at + tail.len()) as u64)?;
            Some(Self { head: head.into(), tail: tail.into(), total })
        });
        with_gap.unwrap_or_else(|| text.into())
    }
}

/// What is kept of `output`.
impl From<&str> for Excerpt {
    fn from(output: &str) -> Self {
        let mut excerpt = Self::default();
        excerpt.push(output);
        excerpt
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        (self.head(), self.tail(), self.total) == (other.head(), other.tail(), other.total)
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.omitted() {
            0 => write!(f, "{}{}", self.head, self.tail()),
            omitted => write!(f, "{}\n[{omitted} bytes omitted]\n{}", self.head, self.tail()),
        }
    }
}

fn last_bytes(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(KEEP))..]
}

/// The text ahead of the ellipsis, if `text` may have been cut by [`clip`].
pub fn clipped_start(text: &str) -> Option<&str> {
    text.strip_suffix('…').filter(|start| start.len() + size_of::<char>() > KEEP)
}

/// `text`, or its start and an ellipsis if it is long.
pub fn clip(text: &str) -> String {
    if text.len() <= KEEP {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(KEEP)])
    }
}
