//! The bytes that a host writes to its guest, until they are read as records.

use bytes::BytesMut;
use guestwire_codecs::Decoder;
use guestwire_protocol::Format;

use crate::runs::Engine;

/// The most bytes that are kept while the guest's format is unknown. Longer input is taken for a
/// file's content rather than prompts, and is ignored.
const MAX_HELD: usize = 64 << 20;

#[derive(Debug, Clone, Default)]
pub struct Stdin {
    buffer: BytesMut,
    state: State,
    is_closed: bool,
}

#[derive(Debug, Clone, Default)]
enum State {
    #[default]
    AwaitsFormat,
    Decoding(Box<Decoder<Format>>),
    /// The format takes no records on stdin.
    Ignored,
}

impl Stdin {
    pub fn feed(&mut self, bytes: &[u8], engine: &mut Engine) {
        if matches!(self.state, State::AwaitsFormat) && self.buffer.len() > MAX_HELD {
            self.state = State::Ignored;
        }
        self.buffer.extend_from_slice(bytes);
        self.read(engine);
    }

    /// Ends stdin, and forgets the open questions, since no answer can come any more.
    pub fn close(&mut self, engine: &mut Engine) {
        self.is_closed = true;
        self.read(engine);
        engine.exchange_mut().questions.forget_all();
    }

    /// Reads what was held back, as soon as the guest's format is known.
    #[inline]
    pub fn catch_up(&mut self, engine: &mut Engine) {
        if !self.buffer.is_empty() && matches!(self.state, State::AwaitsFormat) {
            self.read(engine);
        }
    }

    fn read(&mut self, engine: &mut Engine) {
        if let (State::AwaitsFormat, Some(format)) = (&self.state, engine.format()) {
            let decoding = |input| State::Decoding(Box::new(Decoder::new(input)));
            self.state = format.input_format().map_or(State::Ignored, decoding);
        }
        match &mut self.state {
            State::AwaitsFormat => {}
            State::Ignored => self.buffer = BytesMut::new(),
            State::Decoding(decoder) => {
                let decode = if self.is_closed { Decoder::decode_eof } else { Decoder::decode };
                while let Some(item) = decode(decoder, &mut self.buffer) {
                    if let Some(record) = item.record() {
                        engine.push_sent(record);
                    }
                }
            }
        }
    }
}
