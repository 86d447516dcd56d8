//! What happens to a guest's text on its way into a transcript: it loses its colour codes, and then its secrets.
//!
//! In the other order, a secret with a code inside it would pass the redactor and then be made whole.

use std::sync::Arc;

use crate::model::{Activity, ActivityKind, Excerpt, Outcome, PerPipe, StepStatus};
use crate::redact::Redactor;

const ESCAPE: char = '\u{1b}';
/// Real codes are far shorter. The limit bounds what is held back between two chunks.
const MAX_PARAMETER_BYTES: usize = 64;

#[derive(Debug, Clone)]
pub struct TextFilter {
    pub redactor: Option<Redactor>,
    /// The unfinished colour code at the end of each pipe's last chunk of plain output.
    open_codes: PerPipe<String>,
}

impl Default for TextFilter {
    fn default() -> Self {
        Self { redactor: Some(Redactor::new()), open_codes: PerPipe::default() }
    }
}

impl TextFilter {
    /// Takes the next activity, and gives those that are ready.
    pub fn push(&mut self, mut activity: Activity) -> Vec<Activity> {
        use ActivityKind::*;
        match &mut activity.kind {
            // No transcript shows progress, and each such activity repeats all the output before it.
            ToolProgress { .. } => return Vec::new(),
            Output { pipe, text } => {
                let open_code = self.open_codes.get_mut(*pipe);
                let chunk = std::mem::take(open_code) + text;
                let (plain, rest) = split_off_codes(&chunk);
                (*text, *open_code) = (plain, rest.into());
                if text.is_empty() {
                    return Vec::new();
                }
            }
            ToolEnd { output: Some(text), .. }
            | Prompt { text, .. }
            | Log { message: text, .. }
            | Warning { message: text, .. }
            | Error { message: text }
            | StepEnd { status: StepStatus::Failed(text), .. } => drop_codes(text),
            RunEnd(outcome) => drop_codes_of_outcome(Arc::make_mut(outcome)),
            _ => {}
        }
        match &mut self.redactor {
            Some(redactor) => redactor.push(activity).collect(),
            None => vec![activity],
        }
    }

    /// Gives the text that was still held back.
    pub fn finish(&mut self) -> Vec<Activity> {
        self.redactor.iter_mut().flat_map(Redactor::finish).collect()
    }

    pub fn text(&self, text: &str) -> String {
        self.redactor.as_ref().map_or_else(|| text.into(), |redactor| redactor.text(text))
    }

    pub fn outcome(&self, outcome: &Outcome) -> Outcome {
        let mut outcome = outcome.clone();
        drop_codes_of_outcome(&mut outcome);
        self.redactor.as_ref().map(|redactor| redactor.outcome(&outcome)).unwrap_or(outcome)
    }
}

fn drop_codes_of_outcome(outcome: &mut Outcome) {
    let notes = outcome.errors.iter_mut().chain(&mut outcome.warnings);
    notes.map(|note| &mut note.message).chain([&mut outcome.reason]).for_each(drop_codes);
    for excerpt in [&mut outcome.stdout, &mut outcome.stderr] {
        let plain = |text: &str| split_off_codes(text).0;
        *excerpt = match excerpt.omitted() {
            0 => plain(&excerpt.to_string()).as_str().into(),
            omitted => Excerpt::with_gap(plain(excerpt.head()), omitted, &plain(excerpt.tail())),
        };
    }
}

fn drop_codes(text: &mut String) {
    if text.contains(ESCAPE) {
        let (plain, rest) = split_off_codes(text);
        *text = plain + rest;
    }
}

/// `text` without its colour codes, and any unfinished code at its end.
///
/// A colour code is `ESC [ … m`. Two others come with it and show nothing either: `ESC [ K`, which
/// grep and GCC write after each, and `ESC ( B`, which is part of `tput sgr0`. Any other escape stays,
/// and a printer spells it out.
fn split_off_codes(mut text: &str) -> (String, &str) {
    let mut plain = String::with_capacity(text.len());
    while let Some(start) = text.find(ESCAPE) {
        plain.push_str(&text[..start]);
        let code = &text[start..];
        let is_parameter = |byte: &&u8| matches!(byte, b'0'..=b'9' | b';' | b':');
        let length = match &code.as_bytes()[1..] {
            [] | [b'('] => return (plain, code),
            [b'(', b'B', ..] => Some(3),
            [b'[', rest @ ..] => {
                let count = rest.iter().take(MAX_PARAMETER_BYTES).take_while(is_parameter).count();
                match rest.get(count) {
                    None => return (plain, code),
                    Some(b'm' | b'K') => Some(count + 3),
                    Some(_) => None,
                }
            }
            _ => None,
        };
        plain.extend(length.is_none().then_some(ESCAPE));
        text = &code[length.unwrap_or(1)..];
    }
    (plain + text, "")
}
