//! The sans-IO decoder that every way of reading is built on.

use bytes::BytesMut;
use guestwire_protocol::internal::{DEFAULT_MAX_BYTES, Depth, Framing, Lines, Recovery};
use guestwire_protocol::{AnyRecord, Format, Record, WireFormat};

use crate::classify::{Claimed, event, line, recovery, too_long, unclassified, value};
use crate::frame::value::on_one_line;
use crate::frame::{Frame, Framer, Shape, sse};
use crate::glued::GluedLine;
use crate::log::SingleStream;
use crate::{Control, Fault, Item, ItemKind};

/// How many lines are decoded ahead of their use.
const MAX_BATCH: usize = 64;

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
    stream: Stream<F>,
    container_log: Option<Box<SingleStream>>,
}

impl<F: WireFormat> Decoder<F> {
    /// A decoder at the start of a stream, with the format's defaults.
    pub fn new(format: F) -> Self {
        let framing = format.format().framing();
        let framer = Framer::new(framing);
        let stream = Stream {
            format,
            framing,
            options: Options::default(),
            max_bytes: Options::default().max_bytes(framing),
            depth: Depth::Whole,
            framer,
            line: 1,
            offset: 0,
            glued: None,
            untyped_offset: None,
        };
        Self { stream, container_log: None }
    }

    /// Sets the limit on one line or event, without its line ending. A longer one becomes a fault.
    ///
    /// The default is 64 MiB, and 128 MiB for Thyme.
    #[must_use]
    pub fn with_max_bytes(mut self, max_bytes: usize) -> Self {
        self.stream.options.max_bytes = Some(max_bytes);
        self.stream.max_bytes = max_bytes;
        self
    }

    /// Takes a record that starts in mid-line after anything (`true`), or never (`false`).
    ///
    /// By default `compose` always does, `thyme` never does, and the other formats of lines do only
    /// after terminal escapes or a torn record. Server-sent events are never recovered.
    #[must_use]
    pub fn with_recovery(mut self, recover: bool) -> Self {
        self.stream.options.recovery =
            Some(if recover { Recovery::Always } else { Recovery::Never });
        self
    }

    /// Removes what `docker logs --timestamps` and `kubectl logs --prefix --timestamps` add to a stream.
    ///
    /// Offsets and lengths still count the log's own bytes, and [`Item::logged_at`] has the time.
    #[must_use]
    pub fn with_container_log(mut self, is_container_log: bool) -> Self {
        self.container_log = is_container_log.then(Box::default);
        self
    }

    /// Lets it leave out of records what no verdict or total depends on.
    #[doc(hidden)]
    pub fn set_depth(&mut self, depth: Depth) {
        self.stream.depth = depth;
    }

    /// The format that it reads.
    pub fn format(&self) -> F {
        self.stream.format
    }

    /// The same decoder, options and position included, whose items hold an
    /// [`AnyRecord`].
    pub fn into_any(self) -> Decoder<Format> {
        let Stream {
            format, framing, options, max_bytes, depth, framer, line, offset, glued, ..
        } = self.stream;
        let (format, untyped_offset) = (format.format(), None);
        let stream = Stream {
            format,
            framing,
            options,
            max_bytes,
            depth,
            framer,
            line,
            offset,
            glued,
            untyped_offset,
        };
        Decoder { stream, container_log: self.container_log }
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

    /// Adds to `batch` the typed records that `bytes` starts with, until the batch is full, and
    /// gives their length. They are whole lines, and their items do not hold their bytes.
    ///
    /// `bytes` starts where [`decode`](Self::decode) would. The caller takes the length off it.
    #[doc(hidden)]
    pub fn decode_typed_lines(&mut self, bytes: &[u8], batch: &mut Vec<Item<F::Record>>) -> usize {
        if self.container_log.is_some() { 0 } else { self.stream.typed_lines(bytes, batch) }
    }

    /// The items of a stream that is all in memory.
    pub fn decode_all(mut self, input: &[u8]) -> impl Iterator<Item = Item<F::Record>> + use<F> {
        let mut buffer = BytesMut::from(input);
        std::iter::from_fn(move || self.decode_eof(&mut buffer))
    }

    #[inline]
    pub(crate) fn next(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Item<F::Record>> {
        match &mut self.container_log {
            None => self.stream.next(buffer, eof),
            Some(log) => {
                log.next(buffer, eof, |guest_bytes, eof| self.stream.next(guest_bytes, eof))
            }
        }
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
        let stream = &mut self.stream;
        let mut again = BytesMut::new();
        if let Some(glued) = stream.glued.take() {
            let (line, offset, rest) = glued.into_rest();
            (stream.line, stream.offset, again) = (line, offset, rest[..].into());
        }
        if let Some(last) = last.filter(|last| last.bytes.len() as u64 == last.length) {
            (stream.line, stream.offset) = (last.line, last.offset);
            again = [&last.bytes[..], &again].concat()[..].into();
        }
        (stream.format, stream.framing) = (format, format.framing());
        stream.max_bytes = stream.options.max_bytes(stream.framing);
        stream.framer.restart(stream.framing, again, buffer);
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

/// Decodes the bytes that the guest wrote.
#[derive(Debug, Clone)]
struct Stream<F: WireFormat> {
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
    /// Where a line starts that was tried for a batch in vain, so that it is not tried again.
    untyped_offset: Option<u64>,
}

impl<F: WireFormat> Stream<F> {
    #[inline]
    fn next(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Item<F::Record>> {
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

    fn typed_lines(&mut self, bytes: &[u8], batch: &mut Vec<Item<F::Record>>) -> usize {
        let (Framing::Lines(rules), None) = (self.framing, &self.glued) else { return 0 };
        let mut taken = 0;
        while batch.len() < MAX_BATCH
            && self.untyped_offset != Some(self.offset)
            && let Some((content, length)) = self.framer.peek_line(&bytes[taken..], self.max_bytes)
            && let Some(claimed) = line::claim(rules, content)
        {
            let index = batch.len();
            batch.reserve_exact(MAX_BATCH - index);
            // Unlike `push`, this builds the item in its place.
            batch.resize_with(index + 1, || Item::new(unclassified()));
            let item = &mut batch[index];
            if claimed.decode(self.format, self.depth, &mut item.kind).is_err()
                || !item.record().is_some_and(Record::is_typed)
            {
                batch.pop();
                self.untyped_offset = Some(self.offset);
                break;
            }
            (item.line, item.offset, item.length) = (self.line, self.offset, length as u64);
            self.framer.advance();
            self.line += 1;
            self.offset += item.length;
            taken += length;
        }
        taken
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
                too_long(line::claim(rules, &on_one_line(head)), self.max_bytes)
            }
            Framing::Lines(rules) => too_long(line::claim(rules, head), self.max_bytes),
            Framing::Sse { .. } => too_long(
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
