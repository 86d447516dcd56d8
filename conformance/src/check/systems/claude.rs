//! Claude Code: stdout, stdin and saved sessions.

use std::collections::VecDeque;

use guestwire_host::recent::Key;
use guestwire_protocol::claude::{Block, Content, Entry, Event, Partial, StreamEvent};
use guestwire_protocol::{AnyRecord, TextOr, format};

use crate::check::finding::{Finding, Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::{ById, Spans};
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

const BLOCK: &str = "content block";

impl HasRules for format::Claude {
    fn rules() -> impl System {
        Stdout::default()
    }
}

impl HasRules for format::ClaudeInput {
    fn rules() -> impl System {
        Consumer { on_text: Some("Claude Code exits with code 1"), ..Consumer::default() }
    }
}

impl HasRules for format::ClaudeSession {
    fn rules() -> impl System {
        SessionFile::default()
    }
}

/// The ids of the calls so far.
#[derive(Debug, Default)]
struct Calls(ById<()>);

impl Calls {
    fn start(&mut self, blocks: Option<&[Block]>) {
        for block in blocks.unwrap_or_default() {
            if let Block::ToolUse(call) = block {
                self.0.set(&call.id, ());
            }
        }
    }

    /// A lone result is no error, since a resumed session can end a call of an earlier process.
    fn end(&self, content: &Content, report: &mut Report) {
        let TextOr::Structured(blocks) = content else { return };
        for block in blocks {
            if let Block::ToolResult(result) = block
                && !self.0.may_have_seen(&result.tool_use_id)
            {
                let id = quote(&result.tool_use_id);
                report.add(Rule::StartNotSeen, format_args!("no earlier call has the id {id}"));
            }
        }
    }
}

#[derive(Debug, Default)]
struct Stdout {
    calls: Calls,
    /// Some versions of Claude Code leave the last block of a cut reply open, so a block that never
    /// ends is not a finding.
    blocks: Spans,
}

impl Stdout {
    fn partial(&mut self, partial: &Partial, report: &mut Report) {
        let block = |index| (&partial.session_id, &partial.parent_tool_use_id, index);
        match &partial.event {
            StreamEvent::BlockStart(start) if !self.blocks.is_open(BLOCK, block(start.index)) => {
                self.blocks.start(BLOCK, block(start.index));
            }
            StreamEvent::BlockDelta(delta) if !self.blocks.is_open(BLOCK, block(delta.index)) => {
                report.add(Rule::OutOfOrder, "this delta is for a block that is not open");
            }
            StreamEvent::BlockStop(stop) => {
                self.blocks.expect_end(BLOCK, block(stop.index), report)
            }
            _ => {}
        }
    }
}

impl System for Stdout {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Claude(event) = record else { return };
        match event {
            Event::Partial(partial) => self.partial(partial, report),
            Event::Assistant(reply) => self.calls.start(reply.message.content.as_deref()),
            Event::User(user) => self.calls.end(&user.message.content, report),
            _ => {}
        }
    }
}

/// How many lines later than its child an entry can be saved.
const MAX_LATENESS: u64 = 256;

/// An id that was referred to before its entry or call, with the finding to report if that never comes.
#[derive(Debug)]
struct Awaited {
    id: Key,
    finding: Finding,
}

/// Entries are not always saved in order: a quick tool's result can come ahead of its call.
#[derive(Debug, Default)]
struct SessionFile {
    /// The ids of the entries and calls so far, each with the rule that its absence breaks.
    seen: ById<()>,
    awaited: VecDeque<Awaited>,
}

impl SessionFile {
    fn note(&mut self, rule: Rule, id: &str) {
        self.seen.set((rule, id), ());
        if !self.awaited.is_empty() {
            let id = Key::of((rule, id));
            self.awaited.retain(|awaited| awaited.id != id);
        }
    }

    fn expect(&mut self, rule: Rule, id: &str, what: &str, report: &mut Report) {
        if !self.seen.may_have_seen((rule, id)) {
            let message = format!("no {what} {}", quote(id));
            let finding = Finding { rule, line: report.line, message };
            self.awaited.push_back(Awaited { id: Key::of((rule, id)), finding });
            self.report_overdue(report);
        }
    }

    fn report_overdue(&mut self, report: &mut Report) {
        while let Some(oldest) = self.awaited.front()
            && (report.line.saturating_sub(oldest.finding.line) > MAX_LATENESS
                || self.awaited.len() as u64 > MAX_LATENESS)
        {
            report.findings.extend(self.awaited.pop_front().map(|awaited| awaited.finding));
        }
    }

    fn read_blocks(&mut self, blocks: &[Block], report: &mut Report) {
        for block in blocks {
            match block {
                Block::ToolUse(call) => self.note(Rule::StartNotSeen, &call.id),
                Block::ToolResult(result) => {
                    self.expect(Rule::StartNotSeen, &result.tool_use_id, "call has the id", report);
                }
                _ => {}
            }
        }
    }
}

impl System for SessionFile {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::ClaudeSession(entry) = record else { return };
        self.report_overdue(report);
        let (uuid, parent) = match entry {
            Entry::User(entry) => {
                if let TextOr::Structured(blocks) = &entry.message.content {
                    self.read_blocks(blocks, report);
                }
                (&entry.uuid, &entry.parent_uuid)
            }
            Entry::Assistant(entry) => {
                self.read_blocks(entry.message.content.as_deref().unwrap_or_default(), report);
                (&entry.uuid, &entry.parent_uuid)
            }
            Entry::System(entry) => (&entry.uuid, &entry.parent_uuid),
            Entry::Attachment(entry) => (&entry.uuid, &entry.parent_uuid),
            // Its parent can be an entry that a compaction dropped before it was saved.
            Entry::Progress(entry) => (&entry.uuid, &None),
            _ => return,
        };
        if let Some(Some(parent)) = parent {
            self.expect(Rule::UnknownParent, parent, "entry has the uuid", report);
        }
        if let Some(uuid) = uuid {
            self.note(Rule::UnknownParent, uuid);
        }
    }

    fn finish(&mut self, report: &mut Report) {
        report.findings.extend(self.awaited.drain(..).map(|awaited| awaited.finding));
    }
}
