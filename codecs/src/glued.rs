//! A line that holds several items. Each is decoded only when its turn comes.

use bytes::Bytes;
use guestwire_protocol::internal::{Depth, Framing, Lines, Recovery};
use guestwire_protocol::{AnyRecord, Format, WireFormat};

use crate::classify::line::classify;
use crate::classify::recovery::cuts;
use crate::classify::unclassified;
use crate::frame::{Frame, bom};
use crate::{Item, ItemKind};

/// The record that ends a line of `text`, which a decoder that always recovers would have taken.
///
/// Such a record may be an echo, so use it for a warning and not for a verdict.
pub fn glued_record(format: Format, text: &str) -> Option<AnyRecord> {
    let Framing::Lines(rules) = format.framing() else { return None };
    let start = *cuts(format, rules, Recovery::Always, text.as_bytes())?.last()?;
    let last = text.get(start..)?.trim_start_matches('\u{FEFF}');
    let mut kind = unclassified();
    classify(format, rules, last.as_bytes(), false, Depth::Whole, &mut kind);
    if let ItemKind::Record(record) = kind { Some(record) } else { None }
}

#[derive(Debug, Clone)]
pub(crate) struct GluedLine {
    rules: &'static Lines,
    frame: Frame,
    /// Where the next piece starts in the frame's content, and where those after it do.
    start: usize,
    cuts: std::vec::IntoIter<usize>,
    line: u64,
    offset: u64,
}

impl GluedLine {
    pub fn new(
        rules: &'static Lines,
        frame: Frame,
        cuts: Vec<usize>,
        line: u64,
        offset: u64,
    ) -> Self {
        Self { rules, frame, start: 0, cuts: cuts.into_iter(), line, offset }
    }

    pub fn is_used_up(&self) -> bool {
        self.start == self.frame.content().len()
    }

    /// The line, offset and bytes of the pieces that are left, once the first is taken.
    pub fn into_rest(self) -> (u64, u64, Bytes) {
        let first_byte = self.frame.bom + self.start;
        (self.line, self.offset + first_byte as u64, self.frame.bytes.slice(first_byte..))
    }

    /// The line's next item. It keeps the BOM before it, and the last item keeps the line ending.
    pub fn next_piece<F: WireFormat>(&mut self, format: F) -> Item<F::Record> {
        let (frame, cut, recovered) = (&self.frame, self.cuts.next(), self.start > 0);
        let end = cut.unwrap_or(frame.content().len());
        let first_byte = if recovered { frame.bom + self.start } else { 0 };
        let bytes =
            frame.bytes.slice(first_byte..cut.map_or(frame.bytes.len(), |cut| frame.bom + cut));
        let content = &frame.content()[std::mem::replace(&mut self.start, end)..end];
        let mut kind = unclassified();
        classify(format, self.rules, bom::skip(content), false, Depth::Whole, &mut kind);
        Item {
            kind,
            line: self.line,
            offset: self.offset + first_byte as u64,
            length: bytes.len() as u64,
            recovered,
            bytes,
            logged_at: None,
        }
    }
}
