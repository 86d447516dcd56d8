//! The sans-IO encoder that every way of writing is built on.

use std::{fmt, io};

use bytes::{BufMut, BytesMut};
use guestwire_protocol::internal::{Framing, write_json};
use guestwire_protocol::{Record, WireFormat};

use crate::classify::line;
use crate::frame::{Framer, Shape, bom, sse};
use crate::{Control, Decoder, ItemKind};

/// Turns records, text and control lines into bytes. It does no I/O, and reads no clock.
///
/// On an error it writes nothing.
///
/// ```
/// use guestwire_codecs::Encoder;
/// use guestwire_codecs::protocol::{alineo::TextEvent, format::Alineo};
///
/// let mut bytes = Vec::new();
/// Encoder::new(Alineo).encode(&TextEvent::new("two\nlines").into(), &mut bytes)?;
/// assert_eq!(bytes, b"data: {\"type\":\"text\",\"text\":\"two\\nlines\"}\n\n");
/// # Ok::<(), guestwire_codecs::EncodeError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Encoder<F> {
    format: F,
    fresh_line: bool,
}

impl<F: WireFormat> Encoder<F> {
    /// An encoder for `format`.
    pub fn new(format: F) -> Self {
        Self { format, fresh_line: false }
    }

    /// Starts every record with a newline, in case other output left its line open. In server-sent
    /// events a blank line follows, which closes an open event.
    ///
    /// The real consumers of `compose` and `thyme` lose a record that starts in mid-line, and pass
    /// over an empty line. The real agentctl host takes an empty line for an error.
    #[must_use]
    pub fn with_fresh_line(mut self, fresh_line: bool) -> Self {
        self.fresh_line = fresh_line;
        self
    }

    /// Appends one record.
    ///
    /// # Errors
    ///
    /// If a reader would not take it for a record of this format.
    pub fn encode(&self, record: &F::Record, out: &mut impl BufMut) -> Result<(), EncodeError> {
        self.frame_record(record).map(|frame| out.put_slice(frame.as_bytes()))
    }

    /// Appends plain text as a line of its own.
    ///
    /// # Errors
    ///
    /// If a reader would take any of it for a record, a fault or an SSE field.
    pub fn encode_text(&self, text: &str, out: &mut impl BufMut) -> Result<(), EncodeError> {
        self.frame_text(text).map(|frame| out.put_slice(frame.as_bytes()))
    }

    /// Appends a control line. A comment is `: ping`.
    ///
    /// # Errors
    ///
    /// If the format has no such line.
    pub fn encode_control(
        &self,
        control: Control,
        out: &mut impl BufMut,
    ) -> Result<(), EncodeError> {
        self.frame_control(control).map(|frame| out.put_slice(frame.as_bytes()))
    }

    pub(crate) fn frame_ending(&self) -> &'static str {
        match self.format.format().framing() {
            Framing::Lines(_) => "\n",
            Framing::Sse { .. } => "\n\n",
        }
    }

    pub(crate) fn frame_record(&self, record: &F::Record) -> Result<String, EncodeError> {
        if !self.format.holds(record) {
            return Err(EncodeError::OtherFormat);
        }
        let mut frame = String::with_capacity(512);
        frame.push_str(if self.fresh_line { self.frame_ending() } else { "" });
        let start = frame.len();
        match self.format.format().framing() {
            Framing::Lines(rules) => {
                if let Some(marker) = record.marker() {
                    frame.extend([marker, rules.markers.separator()]);
                }
                write_json(record, &mut frame);
                line::claim(rules, &frame.as_bytes()[start..]).ok_or(EncodeError::NotARecord)?;
            }
            Framing::Sse { named } => {
                let name = record.event_name();
                if *named
                    && !name.is_empty()
                    && (record.is_typed() || !name.contains(is_line_break))
                {
                    frame.push_str("event: ");
                    frame.push_str(name);
                    frame.push('\n');
                }
                frame.push_str("data: ");
                write_json(record, &mut frame);
            }
        }
        frame.push_str(self.frame_ending());
        Ok(frame)
    }

    pub(crate) fn frame_text(&self, text: &str) -> Result<String, EncodeError> {
        // A final CR would otherwise be read as part of the line ending.
        let frame = [text, if text.ends_with('\r') { "\r\n" } else { "\n" }].concat();
        let stays_text = |lines: &str| {
            let decoder = Decoder::new(self.format).with_max_bytes(usize::MAX);
            decoder.decode_all(lines.as_bytes()).all(|item| match item.kind {
                ItemKind::Text(_) => true,
                ItemKind::Control(Control::Blank) => bom::skip(&item.bytes).trim_ascii().is_empty(),
                _ => false,
            })
        };
        // A last line of `{` or `[` could open a record that later text completes.
        let is_safe = stays_text(&frame)
            && (!text.trim_ascii_end().ends_with(['{', '['])
                || ["\"\"\n", "{\n\"\"\n"].iter().all(|later| !self.opens_value(&frame, later)));
        if is_safe { Ok(frame) } else { Err(EncodeError::NotText) }
    }

    /// Whether an indented value or an array starts in `lines`, if `later` follows them.
    fn opens_value(&self, lines: &str, later: &str) -> bool {
        let mut framer = Framer::new(self.format.format().framing());
        let mut buffer = BytesMut::from([lines, later].concat().as_str());
        while buffer.len() > later.len()
            && let Some(frame) = framer.next(&mut buffer, usize::MAX, true)
        {
            if buffer.len() < later.len() || frame.shape == Shape::Punctuation {
                return true;
            }
        }
        false
    }

    pub(crate) fn frame_control(&self, control: Control) -> Result<String, EncodeError> {
        match (control, self.format.format().framing()) {
            (Control::Blank, _) => Ok("\n".into()),
            (Control::Done, Framing::Sse { .. }) => Ok(format!("data: {}\n\n", sse::DONE)),
            (Control::Comment, Framing::Sse { .. }) => Ok(": ping\n\n".into()),
            (_, Framing::Lines(_)) => Err(EncodeError::NoSuchControl),
        }
    }
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

impl<F: WireFormat> From<F> for Encoder<F> {
    fn from(format: F) -> Self {
        Self::new(format)
    }
}

/// Why something cannot be written in a format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EncodeError {
    /// The record does not start as the format's records do, such as an AgentsKit event without a timestamp.
    NotARecord,
    /// The record is an [`AnyRecord`](guestwire_protocol::AnyRecord) of another format.
    OtherFormat,
    /// The text would be read as something else.
    NotText,
    /// Only server-sent events have `[DONE]` and comments.
    NoSuchControl,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotARecord => {
                "the value does not start as this format's records do, so it would be read as text"
            }
            Self::OtherFormat => "the record belongs to another format",
            Self::NotText => "the text would be read as a record or as framing",
            Self::NoSuchControl => "only server-sent events have this control line",
        })
    }
}

impl std::error::Error for EncodeError {}

impl From<EncodeError> for io::Error {
    fn from(error: EncodeError) -> Self {
        Self::new(io::ErrorKind::InvalidInput, error)
    }
}
