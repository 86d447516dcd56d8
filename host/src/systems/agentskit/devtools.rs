//! The devtools' stream. A server sends its buffered events again to a client that reconnects.

use guestwire_protocol::UnixMillis;
use guestwire_protocol::agentskit::DevtoolsFrame;
use guestwire_protocol::agentskit::devtools::{EventFrame, Hello};

use super::events::Events;
use crate::model::Measure;
use crate::recent::Key;
use crate::runs::{Dialect, ExitContext, Input, Opening, Run, Verdict};

#[derive(Debug, Clone, Default)]
pub struct Devtools {
    events: Events,
    connection: Option<Connection>,
    last_seq: Option<u64>,
    /// After a reconnection, the last event that had come before it.
    seen_until: Option<u64>,
}

#[derive(Debug, Clone, Copy)]
struct Connection {
    server: Key,
    since: Key,
}

impl Connection {
    fn of(hello: &Hello) -> Self {
        let since = hello.since.as_ref().and_then(|since| since.instant());
        Self { server: Key::of(&hello.server_id), since: Key::of(since) }
    }
}

impl Devtools {
    fn is_reconnection(&self, hello: &Hello) -> bool {
        let next = Connection::of(hello);
        self.connection.is_some_and(|last| last.server == next.server && last.since != next.since)
    }

    fn read_frame(&mut self, frame: &EventFrame, run: &mut Run) {
        let is_repeat = frame.seq.zip(self.seen_until).is_some_and(|(seq, seen)| seq <= seen);
        if !is_repeat && !frame.event.tag().is_empty() {
            self.last_seq = frame.seq;
            run.set_time(frame.at.and_then(UnixMillis::instant));
            self.events.read_sent(&frame.event, run);
        }
    }
}

impl Dialect for Devtools {
    type Record = DevtoolsFrame;
    type Stream = ();

    const MEASURES: &'static [Measure] = Events::MEASURES;
    const FAILURES: &'static [&'static str] = Events::FAILURES;

    fn opening(input: Input<'_, DevtoolsFrame>) -> Opening {
        match input {
            Input::Record(DevtoolsFrame::Hello(_)) => Opening::Start,
            // Frames are numbered from 1, so a log that begins with frame 1 lacks only its `hello`.
            Input::Record(DevtoolsFrame::AgentEvent(frame)) if frame.seq > Some(1) => {
                Opening::AfterStart
            }
            Input::Record(DevtoolsFrame::AgentEvent(_)) => Opening::PossibleStart,
            _ => Opening::Undecided,
        }
    }

    fn begins_another(&self, input: Input<'_, DevtoolsFrame>) -> bool {
        matches!(input, Input::Record(DevtoolsFrame::Hello(hello)) if !self.is_reconnection(hello))
    }

    fn read(&mut self, input: Input<'_, DevtoolsFrame>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(DevtoolsFrame::Hello(hello)) => {
                self.seen_until = self.last_seq.filter(|_| self.is_reconnection(hello));
                self.connection = Some(Connection::of(hello));
            }
            Input::Record(DevtoolsFrame::AgentEvent(frame)) => self.read_frame(frame, run),
            Input::Lost(lost) => self.events.on_unreadable(lost.tag, run),
            _ => {}
        }
    }

    fn judge(self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        self.events.judge(&(), context, run)
    }
}
