//! The sans-IO decoder that every way of reading is built on.

use bytes::BytesMut;
use guestwire_protocol::internal::{DEFAULT_MAX_BYTES, Depth, Framing, Lines, Recovery};
use guestwire_protocol::{AnyRecord, Format, Record, WireFormat};

use crate::classify::{Claimed, event, line, recovery, too_long, unclassified, value};
use crate::frame::value::on_one_line;
use crate::frame::{Frame, Framer, Shape, sse};
use crate::glued::GluedLine;
use crate::{Control, Fault, Item, ItemKind};

/// Turns bytes into [`Item`]s. It does no I/O and never fails.
///
/// Append bytes to one buffer and call [`decode`](Self::decode) until it gives `None`. When the
/// input has ended, do the same with [`decode_eof`](Self::decode_eof).
///
/// ```
/// use bytes::BytesMut;
/// use guestwire_codecs::{Decoder, protocol::format::Pi};
///
/// let (mut decoder, mut buffer) = (Decoder::new(Pi), BytesMut::new());
/// buffer.extend_from_slice(br#"{"type":"agent_"#);
/// assert!(decoder.decode(&mut buffer).is_none());
/// buffer.extend_from_slice(b"start\"}\n");
/// assert_eq!(decoder.decode(&mut buffer).unwrap().record().unwrap().tag(), "agent_start");
/// assert!(decoder.decode_eof(&mut buffer).is_none());
/// ```
#[derive(Debug, Clone)]
pub struct Decoder<F: WireFormat> {
    format: F,
    framing: &'static Framing,
    options: Options,
    /// The limit in force.
    max_bytes: usize,
    depth: Depth,
    framer: Framer,
    line: u64,
    offset: u64,
    /// The rest of a line that holds several items.
    glued: Option<Box<GluedLine>>,
}

impl<F: WireFormat> Decoder<F> {
    /// A decoder at the start of a stream, with the format's defaults.
    pub fn new(format: F) -> Self {
        let framing = format.format().framing();
        Self {
            format,
            framing,
            options: Options::default(),
            max_bytes: Options::default().max_bytes(framing),
            depth: Depth::Whole,
            framer: Framer::new(framing),
            line: 1,
            offset: 0,
            glued: None,
        }
    }

    /// Sets the limit on one line or event, without its line ending. A longer one becomes a fault.
    ///
    /// The default is 64 MiB, and 128 MiB for Thyme.
    #[must_use]
    pub fn with_max_bytes(mut self, max_bytes: usize) -> Self {
        self.options.max_bytes = Some(max_bytes);
        self.max_bytes = max_bytes;
        self
    }

    /// Takes a record that starts in mid-line after anything (`true`), or never (`false`).
    ///
    /// By default `compose` always does, `thyme` never does, and the other formats of lines do only
    /// after terminal escapes or a torn record. Server-sent events are never recovered.
    #[must_use]
    pub fn with_recovery(mut self, recover: bool) -> Self {
        self.options.recovery = Some(if recover { Recovery::Always } else { Recovery::Never });
        self
    }

    /// Checks the whole of each record, but keeps only what verdicts and totals depend on, which is
    /// faster. Such a record is not written back as it was read.
    #[must_use]
    pub fn with_skimming(mut self, skims: bool) -> Self {
        self.depth = if skims { Depth::Skim } else { Depth::Whole };
        self
    }

    /// The format that the decoder reads.
    pub fn format(&self) -> F {
        self.format
    }

    /// The same decoder, options and position included, whose items hold an
    /// [`AnyRecord`].
    pub fn into_any(self) -> Decoder<Format> {
        let Self { format, framing, options, max_bytes, depth, framer, line, offset, glued } = self;
        let format = format.format();
        Decoder { format, framing, options, max_bytes, depth, framer, line, offset, glued }
    }

    /// Takes the next item off `buffer`. `None` means that more bytes are needed.
    #[inline]
    pub fn decode(&mut self, buffer: &mut BytesMut) -> Option<Item<F::Record>> {
        self.next(buffer, false)
    }

    /// Takes the next item off `buffer`, after which no more bytes come. `None` means that all are taken.
    pub fn decode_eof(&mut self, buffer: &mut BytesMut) -> Option<Item<F::Record>> {
        self.next(buffer, true)
    }

    /// The items of a stream that is all in memory.
    pub fn decode_all(mut self, input: &[u8]) -> impl Iterator<Item = Item<F::Record>> + use<F> {
        let mut buffer = BytesMut::from(input);
        std::iter::from_fn(move || self.decode_eof(&mut buffer))
    }
}

impl Decoder<Format> {
    /// Reads the rest of the stream as `format`. Lines and offsets go on. Options that were set
    /// stay, and the others take the new format's defaults.
    ///
    /// `last` is put back ahead of `buffer`, to be read again as `format`. It must be the item
    /// that this decoder gave last, with its own line, offset and bytes. An item that was too long
    /// to keep its bytes is not put back.
    ///
    /// ```
    /// use bytes::BytesMut;
    /// use guestwire_codecs::{Decoder, protocol::{Format, Record}};
    ///
    /// let mut decoder = Decoder::new(Format::Codex);
    /// let mut buffer = BytesMut::from("{\"type\":\"agent_start\"}\n");
    /// let unknown = decoder.decode(&mut buffer).unwrap();
    /// decoder.switch_to(Format::Pi, Some(&unknown), &mut buffer);
    /// assert!(decoder.decode(&mut buffer).unwrap().record().unwrap().is_typed());
    /// ```
    pub fn switch_to(
        &mut self,
        format: Format,
        last: Option<&Item<AnyRecord>>,
        buffer: &mut BytesMut,
    ) {
        let mut again = BytesMut::new();
        if let Some(glued) = self.glued.take() {
            let (line, offset, rest) = glued.into_rest();
            (self.line, self.offset, again) = (line, offset, rest[..].into());
        }
        if let Some(last) = last.filter(|last| last.bytes.len() as u64 == last.length) {
            (self.line, self.offset) = (last.line, last.offset);
            again = [&last.bytes[..], &again].concat()[..].into();
        }
        (self.format, self.framing) = (format, format.framing());
        self.max_bytes = self.options.max_bytes(self.framing);
        self.framer.restart(self.framing, again, buffer);
    }
}

impl<F: WireFormat> From<F> for Decoder<F> {
    fn from(format: F) -> Self {
        Self::new(format)
    }
}

/// What the caller set. The rest is up to the format.
#[derive(Debug, Clone, Copy, Default)]
struct Options {
    max_bytes: Option<usize>,
    recovery: Option<Recovery>,
}

impl Options {
    fn max_bytes(self, framing: &Framing) -> usize {
        self.max_bytes.unwrap_or(match framing {
            Framing::Lines(rules) => rules.max_bytes,
            Framing::Sse { .. } => DEFAULT_MAX_BYTES,
        })
    }
}

impl<F: WireFormat> Decoder<F> {
    #[inline]
    pub(crate) fn next(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Item<F::Record>> {
        if self.glued.is_some() {
            return self.next_piece();
        }
        let frame = self.framer.next(buffer, self.max_bytes, eof)?;
        let (line, offset) = (self.line, self.offset);
        self.line += frame.lines;
        self.offset += frame.length;

        let mut kind = unclassified();
        self.classify(&frame, &mut kind);
        if let (Framing::Lines(rules), ItemKind::Text(_) | ItemKind::Fault(_), false) =
            (self.framing, &kind, frame.too_long)
            && (frame.shape == Shape::Lines || !frame.content().trim_ascii_end().contains(&b'\n'))
            && let recovery = self.options.recovery.unwrap_or(rules.recovery)
            && let Some(cuts) = recovery::cuts(self.format, rules, recovery, frame.content())
        {
            self.glued = Some(Box::new(GluedLine::new(rules, frame, cuts, line, offset)));
            return self.next_piece();
        }
        Some(Item {
            kind,
            line,
            offset,
            length: frame.length,
            recovered: false,
            bytes: frame.bytes,
            logged_at: None,
        })
    }

    #[inline]
    fn classify(&mut self, frame: &Frame, kind: &mut ItemKind<F::Record>) {
        match self.framing {
            _ if frame.too_long => *kind = self.too_long(frame),
            Framing::Lines(rules) if frame.shape != Shape::Lines => {
                self.classify_part(rules, frame, kind)
            }
            Framing::Lines(rules) => {
                line::classify(
                    self.format,
                    rules,
                    frame.content(),
                    frame.cut_short,
                    self.depth,
                    kind,
                );
            }
            Framing::Sse { .. } => event::classify(self.format, frame, kind),
        }
    }

    /// Classifies a part of a JSON document.
    fn classify_part(&mut self, rules: &Lines, frame: &Frame, kind: &mut ItemKind<F::Record>) {
        match frame.shape {
            Shape::Value => value::classify(self.format, rules, frame, self.depth, kind),
            Shape::CutArray => *kind = ItemKind::Fault(Fault::cut_array()),
            _ => *kind = ItemKind::Control(Control::Blank),
        }
        if matches!(kind, ItemKind::Record(record) if record.is_typed()) {
            self.framer.note_record();
        }
    }

    #[cold]
    fn too_long(&self, frame: &Frame) -> ItemKind<F::Record> {
        let head = frame.content();
        match self.framing {
            Framing::Lines(rules) if frame.shape == Shape::Value => {
                too_long(self.format, line::claim(rules, &on_one_line(head)), self.max_bytes)
            }
            Framing::Lines(rules) => {
                too_long(self.format, line::claim(rules, head), self.max_bytes)
            }
            Framing::Sse { .. } => too_long(
                self.format,
                sse::data(head).as_deref().map(|json| Claimed { marker: None, json }),
                self.max_bytes,
            ),
        }
    }

    fn next_piece(&mut self) -> Option<Item<F::Record>> {
        let piece = self.glued.as_mut()?.next_piece(self.format);
        self.glued.take_if(|line| line.is_used_up());
        Some(piece)
    }
}
