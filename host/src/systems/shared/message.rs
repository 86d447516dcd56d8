//! A message that streams in pieces and is then repeated whole. Each piece is emitted once.

use guestwire_protocol::Text;

use crate::model::{ActivityKind, WarningCode};
use crate::runs::Run;

/// How much of a message's streamed text is kept, to be compared with the whole or to stand in for it.
const MAX_KEPT: usize = 4 << 20;

#[derive(Debug, Clone, Copy)]
pub enum Channel {
    Text,
    Reasoning,
}

#[derive(Debug, Clone, Default)]
pub struct StreamedMessage {
    message: Option<u64>,
    /// By [`Channel`].
    channels: [Streamed; 2],
}

#[derive(Debug, Clone, Default)]
struct Streamed {
    /// The first half of a surrogate pair, until the next piece brings the second.
    open_pair: Option<Text>,
    /// The start of the text that has been emitted. `length` is the length of all of it.
    kept: String,
    length: usize,
}

impl Streamed {
    fn is_cut(&self) -> bool {
        self.kept.len() < self.length
    }
}

impl StreamedMessage {
    pub fn piece(&mut self, channel: Channel, piece: &Text, run: &mut Run) {
        let streamed = &mut self.channels[channel as usize];
        if streamed.open_pair.is_none() && piece.is_well_formed() {
            return self.emit(channel, piece, run);
        }
        let mut text = streamed.open_pair.take().unwrap_or_default();
        text.push(piece);
        streamed.open_pair = text.split_off_open_pair();
        self.emit(channel, &text, run);
    }

    /// Emits the part of `whole` that the pieces so far did not give.
    pub fn catch_up(&mut self, channel: Channel, whole: &str, run: &mut Run) {
        let streamed = &mut self.channels[channel as usize];
        let rest = whole.get(streamed.length..).filter(|_| whole.starts_with(&streamed.kept));
        if let Some(rest) = rest.filter(|rest| !rest.is_empty()) {
            streamed.open_pair = None;
            self.emit(channel, rest, run);
        }
    }

    pub fn has_text(&self) -> bool {
        self.channels[Channel::Text as usize].length > 0
    }

    /// Ends the message. Its answer is `whole`, or else the text that streamed.
    pub fn end(&mut self, whole: Option<&str>, run: &mut Run) {
        for channel in [Channel::Reasoning, Channel::Text] {
            if let Some(half) = self.channels[channel as usize].open_pair.take() {
                self.emit(channel, &half, run);
            }
        }
        let [text, _] = std::mem::take(self).channels;
        let whole = whole.filter(|whole| !whole.is_empty());
        if whole.is_none() && text.is_cut() {
            run.warn(
                WarningCode::AnswerInDoubt,
                &format!("of an answer of {} bytes, only the start is kept", text.length),
            );
        }
        let answer = whole.map_or(text.kept, Into::into);
        if !answer.is_empty() {
            run.set_answer(Some(answer));
        }
    }

    fn emit(&mut self, channel: Channel, text: &str, run: &mut Run) {
        run.begin();
        if text.is_empty() {
            return;
        }
        let streamed = &mut self.channels[channel as usize];
        if streamed.length == 0 || streamed.length + text.len() <= MAX_KEPT {
            streamed.kept.push_str(text);
        }
        streamed.length += text.len();
        if !run.wants_activities() {
            return;
        }
        let text = run.content(|| text.to_owned());
        let message = *self.message.get_or_insert_with(|| run.next_message());
        run.emit(match channel {
            Channel::Text => ActivityKind::Text { message, text },
            Channel::Reasoning => ActivityKind::Reasoning { message, text },
        });
    }
}
