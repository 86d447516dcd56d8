//! An indented value or an array's element is classified as if its JSON were on one line.

use guestwire_protocol::WireFormat;
use guestwire_protocol::internal::{Depth, Lines};

use super::{line, text};
use crate::ItemKind;
use crate::frame::Frame;
use crate::frame::value::on_one_line;

pub(crate) fn classify<F: WireFormat>(
    format: F,
    rules: &Lines,
    frame: &Frame,
    depth: Depth,
    kind: &mut ItemKind<F::Record>,
) {
    line::classify(format, rules, &on_one_line(frame.content()), frame.cut_short, depth, kind);
    if matches!(kind, ItemKind::Text(_)) {
        let lines = &frame.bytes[frame.bom..];
        *kind = text(lines.strip_suffix(b"\r\n").or(lines.strip_suffix(b"\n")).unwrap_or(lines));
    }
}
