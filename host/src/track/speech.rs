//! A message that streams in pieces and is then repeated whole. Each piece is given once.

use guestwire_protocol::Text;

use super::run::Run;
use crate::ActivityKind;

/// How much of a message's streamed text is kept, to be compared with the whole or to stand in for it.
const MAX_KEPT: usize = 4 << 20;

#[derive(Debug, Clone, Copy)]
pub(super) enum Voice {
    Text,
    Reasoning,
}

#[derive(Debug, Default)]
pub(super) struct Speech {
    message: Option<u64>,
    /// By [`Voice`].
    channels: [Channel; 2],
}

#[derive(Debug, Default)]
struct Channel {
    /// The first half of a pair, until the next piece brings the second.
    open_pair: Option<Text>,
    /// The start of what has been given, and the length of it all.
    kept: String,
    length: usize,
}

impl Channel {
    fn is_cut(&self) -> bool {
        self.kept.len() < self.length
    }
}

impl Speech {
    pub fn piece(&mut self, voice: Voice, piece: &Text, run: &mut Run) {
        let channel = &mut self.channels[voice as usize];
        let mut text = channel.open_pair.take().unwrap_or_default();
        text.push(piece);
        channel.open_pair = text.split_off_open_pair();
        self.emit(voice, text.into(), run);
    }

    /// Gives what `whole` has beyond the pieces so far.
    pub fn catch_up(&mut self, voice: Voice, whole: &str, run: &mut Run) {
        let channel = &mut self.channels[voice as usize];
        let rest = whole.get(channel.length..).filter(|_| whole.starts_with(&channel.kept));
        if let Some(rest) = rest.filter(|rest| !rest.is_empty()) {
            channel.open_pair = None;
            self.emit(voice, rest.to_owned(), run);
        }
    }

    pub fn has_text(&self) -> bool {
        self.channels[Voice::Text as usize].length > 0
    }

    /// Ends the message. Its answer is `whole`, or else the text that streamed.
    pub fn end(&mut self, whole: Option<&str>, run: &mut Run) {
        for voice in [Voice::Reasoning, Voice::Text] {
            if let Some(half) = self.channels[voice as usize].open_pair.take() {
                self.emit(voice, half.into(), run);
            }
        }
        let [text, _] = std::mem::take(self).channels;
        let whole = whole.filter(|whole| !whole.is_empty());
        if whole.is_none() && text.is_cut() {
            run.warn(&format!("of an answer of {} bytes, only the start is kept", text.length));
        }
        let answer = whole.map_or(text.kept, Into::into);
        if !answer.is_empty() {
            run.set_answer(answer);
        }
    }

    fn emit(&mut self, voice: Voice, text: String, run: &mut Run) {
        run.begin();
        if text.is_empty() {
            return;
        }
        let channel = &mut self.channels[voice as usize];
        if channel.length == 0 || channel.length + text.len() <= MAX_KEPT {
            channel.kept.push_str(&text);
        }
        channel.length += text.len();
        let message = *self.message.get_or_insert_with(|| run.next_message());
        run.emit(match voice {
            Voice::Text => ActivityKind::Text { message, text },
            Voice::Reasoning => ActivityKind::Reasoning { message, text },
        });
    }
}
