//! alineo: Pi's grammar between closing frames, and a client that is only a line splitter.

use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_protocol::alineo::Event;
use guestwire_protocol::{AnyRecord, Json, WireForm, format};

use super::pi_run::{PiRun, Step};
use crate::check::finding::{Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::Alineo {
    fn rules() -> impl System {
        Stream::default()
    }
}

/// One response of the bridge. Another can follow its closing frame.
#[derive(Debug, Default)]
struct Stream {
    run: PiRun,
    permissions: Spans,
    /// Until a run's start is seen, events can be the rest of a run that started while no stream
    /// was open.
    has_seen_run_start: bool,
}

impl Stream {
    /// A request can come on `/permission-stream`, or before this stream was opened.
    fn check_permission(&mut self, event: &Event, report: &mut Report) {
        match event {
            Event::PermissionRequest(request) => {
                self.permissions.start("permission", &request.request_id);
            }
            Event::PermissionResolved(answer)
                if !self.permissions.end("permission", &answer.request_id) =>
            {
                let id = quote(&answer.request_id);
                report.add(
                    Rule::StartNotSeen,
                    format_args!("request {id} is resolved, but is not open"),
                );
            }
            _ => {}
        }
    }
}

impl System for Stream {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn item(&mut self, item: &Item<AnyRecord>, report: &mut Report) {
        match item.kind {
            ItemKind::Control(Control::Done) => {
                check_framing(&item.bytes, report);
                *self = Self::default();
            }
            ItemKind::Record(_) => check_framing(&item.bytes, report),
            _ => {}
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Alineo(event) = record else { return };
        if let Event::Error(_) = event {
            *self = Self::default();
            return;
        }
        self.check_permission(event, report);
        // The client that knows a harness's events expects an `error` in its `retry`.
        let is_retry = matches!(event, Event::Retry(_));
        if !is_retry && event.get("error").is_some_and(|error| is_truthy(&error)) {
            let tag = quote(event.tag());
            report.add(Rule::ClientThrows, format_args!("{tag} has a truthy `error`"));
        }
        let Some(step) = step(event) else { return };
        self.has_seen_run_start |= matches!(step, Step::RunStart);
        if let Err((rule, message)) = self.run.step(step) {
            report.add(if self.has_seen_run_start { rule } else { Rule::StartNotSeen }, message);
        }
    }
}

fn check_framing(frame: &[u8], report: &mut Report) {
    let frame = frame.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(frame);
    let lines = frame.split_inclusive(|byte| *byte == b'\n');
    let mut data = lines.filter(|line| line.starts_with(b"data"));
    let problem = match (data.next(), data.next()) {
        (Some(_), Some(_)) => "the event has several `data` lines, which the client parses singly",
        (Some(line), _) if !line.starts_with(b"data: ") => "no space follows `data:`",
        (Some(line), _) if line.ends_with(b"\n") => return,
        _ => "the `data` line is not set off by LF",
    };
    report.add(Rule::ClientFraming, problem);
}

/// As in JavaScript.
fn is_truthy(value: &Json) -> bool {
    !matches!(value.as_str(), "null" | "false" | "\"\"") && value.as_str().parse() != Ok(0.0)
}

fn step(event: &Event) -> Option<Step<'_>> {
    Some(match event {
        Event::AgentStart(_) | Event::RunStart(_) => Step::RunStart,
        Event::AgentEnd(_) | Event::Done(_) => Step::RunEnd,
        Event::TurnStart(_) => Step::TurnStart,
        Event::TurnEnd(_) => Step::TurnEnd,
        Event::MessageStart(_) => Step::MessageStart,
        Event::MessageUpdate(event) => Step::MessageUpdate(&event.delta),
        Event::MessageEnd(_) => Step::MessageEnd,
        Event::ToolStart(event) => Step::ToolStart(&event.tool_call_id),
        Event::ToolUpdate(event) => Step::ToolUpdate(&event.tool_call_id),
        Event::ToolEnd(event) => Step::ToolEnd(&event.tool_call_id),
        _ => return None,
    })
}
