//! A text with its escapes undone, and the way back from a place in it to the place in the original.

use std::borrow::Cow;

use guestwire_protocol::Json;
use percent_encoding::percent_decode_str;

use super::pattern::{Pattern, first_bytes};

/// How often text can have been JSON-escaped: JSON in a tool's output, inside a record that was torn.
const JSON_LAYERS: usize = 2;

/// No escape that is undone here is longer.
const MAX_ESCAPE: usize = 48;

/// A way to write characters. Both patterns are matched where `first` stands.
struct Escapes {
    first: char,
    whole: Pattern,
    /// The start of an escape, at the end of a text.
    cut_off: Pattern,
    decode: fn(&str) -> Option<String>,
}

/// A terminal's control sequences, such as colours, which `grep` puts between a name and its value.
static TERMINAL: Escapes = Escapes {
    first: '\x1b',
    whole: Pattern::new(r"^\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)"),
    cut_off: Pattern::new(r"^\x1b(?:\[[0-?]*[ -/]*|\()?$"),
    decode: |_| Some(String::new()),
};

/// A terminal's control sequences, where output was cut inside one. The letter that seems to end such a
/// sequence can be a secret's first, so only colours and erasures are taken to be whole.
static TORN_TERMINAL: Escapes = Escapes {
    first: '\x1b',
    whole: Pattern::new(r"^\x1b(?:\[[0-?]*[mK]?|\(B)"),
    cut_off: Pattern::new(r"^\x1b(?:\[[0-?]*|\()?$"),
    decode: |escape| Some(if escape.ends_with(['m', 'K', 'B']) { "" } else { " " }.into()),
};

static JSON: Escapes = Escapes {
    first: '\\',
    whole: Pattern::new(r#"^\\(?:["\\/bfnrt]|u(?i:d[89ab]..\\ud[c-f]..|[0-9a-f]{4}))"#),
    cut_off: Pattern::new(r"^\\(?:u(?i:d[89ab]..(?:\\(?:u\w{0,3})?)?|\w{0,3}))?$"),
    decode: |escape| Some(Json::from_json(&format!("\"{escape}\"")).ok()?.to_text()?.to_string()),
};

static PERCENT: Escapes = Escapes {
    first: '%',
    whole: Pattern::new(r"(?i)^%(?:[0-7][0-9a-f]|[cd].%..|e.(?:%..){2}|f.(?:%..){3})"),
    cut_off: Pattern::new(r"(?i)^%(?:[0-7]?|[cd][%\w]{0,3}|e[%\w]{0,6}|f[%\w]{0,9})$"),
    decode: |escape| percent_decode_str(escape).decode_utf8().ok().map(Cow::into_owned),
};

/// One way to read a text.
#[derive(Debug, Clone)]
pub struct Reading<'a> {
    pub text: Cow<'a, str>,
    /// Where an escape starts, in the original, that the end of the text cuts off. `text` ends ahead of it.
    pub cut_off: Option<usize>,
    /// For each pass that made this reading, in order, the offsets from which the pass's input and
    /// output run in step.
    passes: Vec<Vec<InStep>>,
}

#[derive(Debug, Clone, Copy)]
struct InStep {
    input: usize,
    output: usize,
}

/// Whether more of a text can follow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Open,
    Final,
}

/// The text as it shows on a terminal, and as it is once each layer of escapes that it has is undone.
pub fn readings(text: &str, end: End) -> Vec<Reading<'_>> {
    let original = Reading { text: text.into(), cut_off: None, passes: Vec::new() };
    let (mut readings, mut layer) = (Vec::new(), original);
    for depth in 0..=JSON_LAYERS {
        let torn = layer.undo(&TORN_TERMINAL, end);
        let shown = layer.undo(&TERMINAL, end).unwrap_or(layer);
        readings.extend(torn.filter(|torn| torn.text != shown.text));
        if depth == 0 {
            readings.extend(shown.undo(&PERCENT, end));
        }
        let unescaped = if depth < JSON_LAYERS { shown.undo(&JSON, end) } else { None };
        readings.push(shown);
        let Some(unescaped) = unescaped else { break };
        layer = unescaped;
    }
    readings
}

impl Reading<'_> {
    /// The place in the original of what stands at `at`.
    pub fn to_original(&self, at: usize) -> usize {
        self.passes.iter().rev().fold(at, |at, places| {
            let ahead = places.partition_point(|place| place.output <= at);
            places[..ahead].last().map_or(at, |place| place.input + (at - place.output))
        })
    }

    /// The place in the original of what ends at `at`. A colour code that follows is no part of it.
    pub fn end_to_original(&self, at: usize) -> usize {
        self.passes.iter().rev().fold(at, |at, places| {
            let ahead = places.partition_point(|place| place.output < at);
            let place = places.get(ahead).filter(|place| place.output == at);
            place.or(places[..ahead].last()).map_or(at, |place| place.input + (at - place.output))
        })
    }

    /// The first offset in this reading that is not before offset `at` of the original.
    pub fn place_of(&self, at: usize) -> usize {
        let place = self.passes.iter().fold(at, |at, places| {
            let ahead = places.partition_point(|place| place.input <= at);
            let at = places[..ahead].last().map_or(at, |place| place.output + (at - place.input));
            places.get(ahead).map_or(at, |next| at.min(next.output))
        });
        self.text.ceil_char_boundary(place.min(self.text.len()))
    }

    /// `None` if the text has none of these escapes.
    fn undo(&self, escapes: &Escapes, end: End) -> Option<Self> {
        let (mut input, mut cut_off) = (&*self.text, self.cut_off);
        let (mut text, mut places, mut copied) = (String::new(), Vec::new(), 0);
        for (at, _) in self.text.match_indices(escapes.first) {
            if at < copied {
                continue;
            }
            let rest = &input[at..];
            if end == End::Open && rest.len() < MAX_ESCAPE && escapes.cut_off.is_match(rest) {
                (input, cut_off) = (&input[..at], Some(self.to_original(at)));
                break;
            }
            let Some(escape) = escapes.whole.find(first_bytes(rest, MAX_ESCAPE)) else { continue };
            let Some(decoded) = (escapes.decode)(&rest[..escape.end]) else { continue };
            text.push_str(&input[copied..at]);
            places.push(InStep { input: at, output: text.len() });
            text.push_str(&decoded);
            copied = at + escape.end;
            places.push(InStep { input: copied, output: text.len() });
        }
        if places.is_empty() && input.len() == self.text.len() {
            return None;
        }
        text.push_str(&input[copied..]);
        let passes = self.passes.iter().cloned().chain([places]).collect();
        Some(Reading { text: text.into(), cut_off, passes })
    }
}
