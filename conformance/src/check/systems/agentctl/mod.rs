//! agentctl: the host's verdict on each line, and what little order its adapters keep.

mod verdict;

use guestwire_codecs::{FaultKind, Item, ItemKind};
use guestwire_host::Tracker;
use guestwire_host::recent::Key;
use guestwire_protocol::agentctl::Event;
use guestwire_protocol::{AnyRecord, TextOr, WireForm, format};

use crate::check::finding::{Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::{ById, Spans};
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

/// The longest line that the host reads, before its LF.
const MAX_LINE: u64 = 1_048_575;

impl HasRules for format::Agentctl {
    fn rules() -> impl System {
        Adapter::default()
    }
}

impl HasRules for format::AgentctlSse {
    fn rules() -> impl System {
        Served::default()
    }
}

impl HasRules for format::AgentctlText {
    fn rules() -> impl System {
        Printed::default()
    }
}

/// An adapter's stdout.
#[derive(Debug, Default)]
struct Adapter {
    sessions: Sessions,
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
    fn holds_records_alone(&self) -> bool {
        true
    }

    fn item(&mut self, item: &Item<AnyRecord>, report: &mut Report) {
        if matches!(&item.kind, ItemKind::Fault(fault) if fault.kind() == FaultKind::TooLong) {
            // Only the start of the line was kept, so its length is all that can be checked.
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
        self.sessions.record(record, report);
    }

    fn finish(&mut self, report: &mut Report) {
        if self.length > 0 {
            self.judge_line(report);
        }
    }
}

/// The body of a turn from `agentctl serve`, which holds only events that the host accepted.
#[derive(Debug, Default)]
struct Served(Sessions);

impl System for Served {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::AgentctlSse(event) = record {
            if let Err(why) = verdict::judge(event.to_json().as_str().as_bytes()) {
                report.add(Rule::BadEnvelope, why);
            }
            self.0.record(record, report);
        }
    }
}

/// What the host prints for people. A chat has banners and prompts among its events.
#[derive(Debug, Default)]
struct Printed(Sessions);

impl System for Printed {
    fn consumer(&self) -> Consumer {
        Consumer { expects_glue: true, ..Consumer::default() }
    }

    fn holds_records_alone(&self) -> bool {
        true
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::AgentctlText(line) = record
            && let Some(event) = line.to_event()
        {
            self.0.record(&AnyRecord::Agentctl(event), report);
        }
    }
}

#[derive(Debug, Default)]
struct Sessions {
    calls: Spans,
    by_id: ById<Session>,
    /// The session that an event belongs to if it names none.
    current: Option<Key>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Session {
    /// The line of its start, which tells a rerun apart from the run before it.
    line: u64,
    is_codex_or_claude: bool,
}

impl Sessions {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let (AnyRecord::Agentctl(event) | AnyRecord::AgentctlSse(event)) = record else { return };
        if !matches!(event, Event::SessionStarted(_) | Event::ToolCall(_) | Event::ToolResult(_)) {
            return;
        }
        self.current =
            Tracker::run_named_by(record).map(|name| Key::of(name.as_str())).or(self.current);
        let run = self.current;
        let session = self.by_id.get(run);
        match event {
            Event::SessionStarted(start) => {
                let is_codex_or_claude =
                    start.data.thread_id.is_some() || start.data.sdk_session_id.is_some();
                self.by_id.set(run, Session { line: report.line, is_codex_or_claude });
            }
            Event::ToolCall(call) => {
                self.calls.start("tool call", (run, session.line, &call.data.call_id));
            }
            Event::ToolResult(result)
                if !self.calls.end("tool call", (run, session.line, &result.data.call_id)) =>
            {
                // opencode's results may lack a call. Only their string content tells them from Pi's.
                let is_pi = matches!(result.data.content, Some(TextOr::Structured(_)));
                let is_paired = is_pi || session.is_codex_or_claude;
                let rule = if is_paired { Rule::EndWithoutStart } else { Rule::StartNotSeen };
                let id = quote(&result.data.call_id);
                report.add(rule, format_args!("tool call {id} has a result, but is not open"));
            }
            _ => {}
        }
    }
}
