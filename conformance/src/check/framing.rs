//! Rules about the bytes around records.

use guestwire_codecs::{Control, FaultKind, Item, ItemKind, glued_record};
use guestwire_protocol::internal::{Framing, Recovery};
use guestwire_protocol::{AnyRecord, Format, Record};

use crate::check::finding::{Report, quote};
use crate::check::rule::Rule;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Where a format's real consumer is stricter than our decoder.
#[derive(Debug, Clone, Copy, Default)]
pub struct Consumer {
    /// What the consumer does with a line that is not a record. `None` if such lines belong in the
    /// stream.
    pub on_text: Option<&'static str>,
    /// The blank lines that the consumer takes for text.
    pub refused_blanks: &'static [&'static [u8]],
    /// Whether records may be indented, or the elements of an array.
    pub takes_documents: bool,
    /// Whether the real producer writes text ahead of a record on its line.
    pub expects_glue: bool,
    pub refuses_bom: bool,
    pub needs_final_newline: bool,
    pub uses_node_readline: bool,
}

/// Checks the framing of `item`. Returns the glued record at the end of a line of text, if the
/// decoder left one there.
pub fn check(
    format: Format,
    consumer: Consumer,
    item: &Item<AnyRecord>,
    report: &mut Report,
) -> Option<AnyRecord> {
    match (&item.kind, consumer.on_text) {
        (ItemKind::Record(record), _) => {
            if item.recovered && !consumer.expects_glue {
                report_glued(record.marker(), report);
            }
            check_record_line(consumer, item, report);
            let needs_lines =
                !consumer.takes_documents && matches!(format.framing(), Framing::Lines(_));
            if let Some(effect) = consumer.on_text.filter(|_| needs_lines && is_in_document(item)) {
                report.add(
                    Rule::StrayText,
                    format_args!("a record that is no line of its own; {effect}"),
                );
            }
        }
        (ItemKind::Fault(fault), _) => {
            let rule = match fault.kind() {
                FaultKind::Truncated => Rule::Truncated,
                FaultKind::TooLong => Rule::TooLong,
                _ => Rule::Malformed,
            };
            report.add(rule, fault);
        }
        (ItemKind::Text(text), on_text) => {
            if let Some(effect) = on_text {
                report.add(Rule::StrayText, format_args!("text that is no record; {effect}"));
            }
            return find_glued(format, text, report);
        }
        (ItemKind::Control(Control::Blank), Some(effect))
            if consumer.refused_blanks.contains(&&item.bytes[..]) =>
        {
            report.add(Rule::StrayText, format_args!("a blank line; {effect}"));
        }
        (ItemKind::Control(_), _) => {}
    }
    None
}

/// Whether a record is indented, or has the comma of an array's element.
fn is_in_document(item: &Item<AnyRecord>) -> bool {
    let json = item.bytes.trim_ascii_end();
    json.contains(&b'\n') || json.ends_with(b",")
}

fn check_record_line(consumer: Consumer, item: &Item<AnyRecord>, report: &mut Report) {
    if consumer.refuses_bom && item.bytes.starts_with(BOM) {
        report.add(Rule::ByteOrderMark, "a byte order mark stands ahead of the record");
    }
    if consumer.needs_final_newline && !item.bytes.ends_with(b"\n") {
        report.add(Rule::NoFinalNewline, "no LF follows the record");
    }
    if consumer.uses_node_readline {
        let line = String::from_utf8_lossy(item.bytes.trim_ascii_end());
        if let Some(raw) =
            ['\u{2028}', '\u{2029}', '\r'].into_iter().find(|raw| line.contains(*raw))
        {
            let code = u32::from(raw);
            report.add(Rule::LineSeparator, format_args!("the record holds a raw U+{code:04X}"));
        }
    }
}

fn find_glued(format: Format, text: &str, report: &mut Report) -> Option<AnyRecord> {
    let Framing::Lines(lines) = format.framing() else { return None };
    let record = glued_record(format, text);
    // Recovery skips a marker if more output follows its record, such as a colour reset, so the
    // marker is also searched for here.
    let marker = || {
        text.match_indices('_').find_map(|(at, _)| {
            let marker = lines.markers.at_start(&text.as_bytes()[at..])?;
            text[at + marker.len()..].starts_with(['{', '[']).then_some(marker)
        })
    };
    if let Some(marker) = record.as_ref().map(Record::marker).or_else(|| marker().map(Some)) {
        report_glued(marker, report);
    }
    // In a format that never recovers a record, the other rules must not see this one.
    record.filter(|_| lines.recovery != Recovery::Never)
}

fn report_glued(marker: Option<&str>, report: &mut Report) {
    let what = marker.map_or("a record".into(), quote);
    report.add(Rule::GluedRecord, format_args!("{what} starts in the middle of a line"));
}
