//! Finding the values that a host names, also where they are encoded.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::cues::{Case, Cues};
use super::search::{Found, Search};

/// Base64 is often wrapped into lines, so each stretch of this length is searched for by itself.
const BASE64_STRETCH: usize = 12;

/// A shorter piece of base64 would turn up in other text by chance.
const MIN_BASE64: usize = 7;

#[derive(Debug, Clone)]
pub struct ExactValues(Cues);

impl ExactValues {
    pub fn new(values: &[String]) -> Self {
        let mut forms: Vec<_> = values.iter().flat_map(|value| forms_of(value)).collect();
        forms.sort_unstable();
        forms.dedup();
        Self(Cues::new(forms.iter().map(String::as_str), Case::Exact))
    }

    pub fn search(&self, text: &str, start: usize, search: &mut Search) {
        let matches = self.0.find_all(text, start);
        search.found.extend(matches.map(|it| Found { cue: it.start(), secret: it.range() }));
        if let Some(at) = self.0.find_partial(text, start).next() {
            search.wait_at_partial(at);
        }
    }
}

/// The forms in which `value` can appear. Percent-encoding and JSON escapes are undone in the text,
/// so they need no form here.
fn forms_of(value: &str) -> Vec<String> {
    // An HTML form sends a space as `+`.
    let mut forms = vec![value.to_owned(), value.replace(' ', "+")];
    // In a longer text, such as `user:password`, the value can start at any byte of a group of three.
    for offset in 0..3 {
        let bytes = [&[0; 2][..offset], value.as_bytes()].concat();
        for alphabet in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
            // The characters at both ends also hold bits of the value's neighbours.
            let encoded = alphabet.encode(&bytes);
            let own = &encoded[(offset * 8).div_ceil(6)..bytes.len() * 8 / 6];
            if own.len() >= MIN_BASE64 {
                let length = own.len().min(BASE64_STRETCH);
                forms.extend((0..=own.len() - length).map(|at| own[at..at + length].to_owned()));
            }
        }
    }
    forms
}
