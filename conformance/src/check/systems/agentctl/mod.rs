//! agentctl: the host's verdict on each line, and what little order its adapters keep.

mod verdict;

use guestwire_codecs::{FaultKind, Item, ItemKind};
use guestwire_protocol::agentctl::Event;
use guestwire_protocol::{AnyRecord, TextOr, WireForm};

use super::{System, skips_text};
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::{Report, Rule, quote};

/// The longest line that the host reads, before its LF.
const MAX_LINE: u64 = 1_048_575;

/// An adapter's stdout.
#[derive(Debug, Default)]
pub struct Adapter {
    session: Session,
    /// The line so far, since recovery can make several items of one. It stops growing at the limit.
    line: Vec<u8>,
    length: u64,
    has_text: bool,
}

impl Adapter {
    fn judge_line(&mut self, report: &mut Report) {
        let (line, length) = (std::mem::take(&mut self.line), std::mem::take(&mut self.length));
        let has_text = std::mem::take(&mut self.has_text);
        if length > MAX_LINE {
            report.add(Rule::HostLineLimit, format_args!("the line has {length} bytes"));
        } else if let Err(why) = verdict::judge(&line) {
            report.add(Rule::HostRejectsLine, why);
        } else if has_text {
            report.add(Rule::StrayText, "an indented event; only the real host reads it as one");
        }
    }
}

impl System for Adapter {
    fn item(&mut self, item: &Item<AnyRecord>, report: &mut Report) {
        if matches!(&item.kind, ItemKind::Fault(fault) if fault.kind() == FaultKind::TooLong) {
            // Only its head is at hand, so the length is all that can be judged.
            if item.length > MAX_LINE + 1 {
                self.length = item.length - 1;
                self.judge_line(report);
            }
            return;
        }
        let whole = item.bytes.strip_suffix(b"\n");
        let piece = whole.unwrap_or(&item.bytes);
        self.length += piece.len() as u64;
        self.has_text |= matches!(item.kind, ItemKind::Text(_));
        if self.length <= MAX_LINE {
            self.line.extend_from_slice(piece);
        }
        if whole.is_some() {
            self.judge_line(report);
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::Agentctl(event) = record {
            self.session.event(event, report);
        }
    }

    fn finish(&mut self, report: &mut Report) {
        if self.length > 0 {
            self.judge_line(report);
        }
        self.session.spans.abandon(report);
    }
}

/// The body of a turn from `agentctl serve`, which holds only events that the host accepted.
#[derive(Debug, Default)]
pub struct Served(Session);

impl System for Served {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::AgentctlSse(event) = record {
            if let Err(why) = verdict::judge(event.to_json().as_str().as_bytes()) {
                report.add(Rule::BadEnvelope, why);
            }
            self.0.event(event, report);
        }
    }

    fn finish(&mut self, report: &mut Report) {
        self.0.spans.abandon(report);
    }
}

#[derive(Debug, Default)]
struct Session {
    spans: Spans,
    is_codex_or_claude: bool,
}

impl Session {
    fn event(&mut self, event: &Event, report: &mut Report) {
        match event {
            Event::SessionStarted(it) => {
                self.spans.abandon(report);
                self.spans.start("session", (), report);
                self.is_codex_or_claude =
                    it.data.thread_id.is_some() || it.data.sdk_session_id.is_some();
            }
            // It has no start after a bad spec, or when `chat` exits.
            Event::SessionEnded(_) => _ = self.spans.end("session", ()),
            Event::ToolCall(it) => self.spans.start("tool call", &it.data.call_id, report),
            Event::ToolResult(it) if !self.spans.end("tool call", &it.data.call_id) => {
                // opencode's results may lack a call. Only their string content tells them from Pi's.
                let is_pi = matches!(it.data.content, Some(TextOr::Structured(_)));
                let is_paired = is_pi || self.is_codex_or_claude;
                let rule = if is_paired { Rule::EndWithoutStart } else { Rule::StartNotSeen };
                let id = quote(&it.data.call_id);
                report.add(rule, format_args!("tool call {id} has a result, but is not open"));
            }
            _ => {}
        }
    }
}
