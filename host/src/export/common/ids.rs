//! Ids that the input decides, so that exporting it again gives the same ones.

use std::hash::Hasher;
use std::time::UNIX_EPOCH;

use guestwire_protocol::Json;
use siphasher::sip128::{Hasher128, SipHasher13};

use crate::model::{Activity, ActivityKind, Named};

/// A hash of everything so far. It takes only bytes, since `Hash` differs between platforms.
#[derive(Debug, Default)]
pub struct Ids(SipHasher13);

impl Ids {
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub fn add(&mut self, activity: &Activity) {
        let time = activity.time.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        self.add_bytes(&time.unwrap_or_default().as_nanos().to_le_bytes());
        self.add_bytes(&activity.line.to_le_bytes());
        for words in words(&activity.kind) {
            self.add_bytes(words.unwrap_or_default().as_bytes());
            self.add_bytes(&[0xFF]);
        }
    }

    /// An id that differs from every earlier one.
    pub fn fresh(&mut self) -> u128 {
        self.add_bytes(&[0xFE]);
        self.0.finish128().as_u128()
    }
}

pub fn digest(bytes: &[u8]) -> u128 {
    SipHasher13::new().hash(bytes).as_u128()
}

fn words(kind: &ActivityKind) -> [Option<&str>; 3] {
    use ActivityKind::*;
    match kind {
        RunStart { id, name, model, .. } => [id, name, model].map(Option::as_deref),
        RunEnd(end) => [Some(end.status.name()), Some(&end.reason), end.text.as_deref()],
        ToolStart { id, name, args, .. } => [Some(id), Some(name), args.as_ref().map(Json::as_str)],
        ToolEnd { id, output, is_error, .. } => {
            [Some(id), output.as_deref(), is_error.then_some("error")]
        }
        Log { message, payload, .. } => [Some(message), payload.as_ref().map(Json::as_str), None],
        UnknownRecord { value, .. } => [Some(value.as_str()), None, None],
        Retry { error, .. } => [error.as_deref(), None, None],
        Usage { provider, model, .. } => [provider.as_deref(), model.as_deref(), None],
        StepStart { name: text, .. }
        | StepEnd { name: text, .. }
        | Prompt { text, .. }
        | Text { text, .. }
        | Reasoning { text, .. }
        | ToolProgress { output: text, .. }
        | Output { text, .. }
        | InputRequest { prompt: text, .. }
        | Warning { message: text, .. }
        | Error { message: text } => [Some(text), None, None],
        other => [Some(other.tag()), None, None],
    }
}
