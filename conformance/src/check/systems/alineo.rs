//! alineo: Pi's grammar between closing frames, and a client that is only a line splitter.

use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_protocol::alineo::Event;
use guestwire_protocol::{AnyRecord, Json, WireForm};

use super::pi_run::{Run, Step};
use super::{System, skips_text};
use crate::check::framing::Consumer;
use crate::check::{Report, Rule, quote};

/// One response of the bridge. Another can follow its closing frame.
#[derive(Debug, Default)]
pub struct Stream {
    run: Run,
    awaits_closing_frame: bool,
    /// Until then, events can be the rest of a run that started while no stream was open.
    has_seen_run_start: bool,
}

impl Stream {
    fn close(&mut self, report: &mut Report) {
        std::mem::take(self).run.abandon(report);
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
                self.close(report);
            }
            ItemKind::Record(_) => {
                check_framing(&item.bytes, report);
                self.awaits_closing_frame = true;
            }
            ItemKind::Control(Control::Comment) => self.awaits_closing_frame = true,
            _ => {}
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Alineo(event) = record else { return };
        if let Event::Error(_) = event {
            return self.close(report);
        }
        if event.get("error").is_some_and(|error| is_truthy(&error)) {
            let tag = quote(event.tag());
            report.add(Rule::ClientThrows, format_args!("{tag} has a truthy `error`"));
        }
        let Some(step) = step(event) else { return };
        self.has_seen_run_start |= matches!(step, Step::RunStart);
        if let Err((rule, message)) = self.run.step(step, report) {
            report.add(if self.has_seen_run_start { rule } else { Rule::StartNotSeen }, message);
        }
    }

    fn finish(&mut self, report: &mut Report) {
        if !self.run.abandon(report) && self.awaits_closing_frame {
            report.add(Rule::StopsEarly, "the stream has neither `[DONE]` nor an error frame");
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
        Event::AgentStart(_) => Step::RunStart,
        Event::AgentEnd(_) => Step::RunEnd,
        Event::TurnStart(_) => Step::TurnStart,
        Event::TurnEnd(_) => Step::TurnEnd,
        Event::MessageStart(_) => Step::MessageStart,
        Event::MessageUpdate(it) => Step::MessageUpdate(&it.delta),
        Event::MessageEnd(_) => Step::MessageEnd,
        Event::ToolStart(it) => Step::ToolStart(&it.tool_call_id),
        Event::ToolUpdate(it) => Step::ToolUpdate(&it.tool_call_id),
        Event::ToolEnd(it) => Step::ToolEnd(&it.tool_call_id),
        _ => return None,
    })
}
