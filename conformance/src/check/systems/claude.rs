//! Claude Code: stdout, stdin and saved sessions.

use guestwire_protocol::claude::{Block, Content, Entry, Event, Partial, StreamEvent};
use guestwire_protocol::{AnyRecord, Nullable, Text, TextOr, format};

use crate::check::finding::{Report, quote};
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
    /// An older Claude Code leaves the last block of a cut reply open, so one that never ends is no finding.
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

#[derive(Debug, Default)]
struct SessionFile {
    calls: Calls,
    entries: ById<()>,
}

impl SessionFile {
    fn link(&mut self, uuid: Option<&Text>, parent: Option<&Nullable<Text>>, report: &mut Report) {
        if let Some(Some(parent)) = parent
            && !self.entries.may_have_seen(parent)
        {
            let parent = quote(parent);
            report.add(Rule::UnknownParent, format_args!("no earlier entry has the uuid {parent}"));
        }
        if let Some(uuid) = uuid {
            self.entries.set(uuid, ());
        }
    }
}

impl System for SessionFile {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::ClaudeSession(entry) = record else { return };
        let (uuid, parent) = match entry {
            Entry::User(entry) => {
                self.calls.end(&entry.message.content, report);
                (&entry.uuid, &entry.parent_uuid)
            }
            Entry::Assistant(entry) => {
                self.calls.start(entry.message.content.as_deref());
                (&entry.uuid, &entry.parent_uuid)
            }
            Entry::System(entry) => (&entry.uuid, &entry.parent_uuid),
            Entry::Attachment(entry) => (&entry.uuid, &entry.parent_uuid),
            _ => return,
        };
        self.link(uuid.as_ref(), parent.as_ref(), report);
    }
}
