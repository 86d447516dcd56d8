//! The commands that wait for Pi to read them.

use bytes::BytesMut;
use guestwire_codecs::Encoder;
use guestwire_protocol::Text;
use guestwire_protocol::format::PiCommands;
use guestwire_protocol::pi::{Command, ui};

use super::calls::DialogAnswer;

/// While this much waits, no call is taken.
const MAX_UNWRITTEN: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Outbox {
    pub unwritten: BytesMut,
    is_closed: bool,
}

impl Outbox {
    pub fn is_open(&self) -> bool {
        !self.is_closed
    }

    pub fn has_room(&self) -> bool {
        self.unwritten.len() < MAX_UNWRITTEN
    }

    /// What Pi has not read by now, it never will.
    pub fn close(&mut self) {
        *self = Self { unwritten: BytesMut::new(), is_closed: true };
    }

    pub fn send(&mut self, command: &Command) {
        if self.is_open() {
            // A typed command is always an object, which is all that this format asks for.
            _ = Encoder::new(PiCommands).encode(command, &mut self.unwritten);
        }
    }

    pub fn send_answer(&mut self, id: Text, answer: DialogAnswer) {
        let reply = ui::Answer::new(id);
        let reply = match answer {
            DialogAnswer::Value(value) => reply.with_value(value),
            DialogAnswer::Confirmed(confirmed) => reply.with_confirmed(confirmed),
            // A Pi that asks without end and reads nothing must not fill the host's memory.
            DialogAnswer::Cancel if self.unwritten.len() > 2 * MAX_UNWRITTEN => return,
            DialogAnswer::Cancel => reply.with_cancelled(true),
        };
        self.send(&reply.into());
    }
}
