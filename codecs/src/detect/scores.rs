//! How well each format has read the stream so far.

use std::ops::ControlFlow;

use guestwire_protocol::internal::{Framing, Subject, free_form_members, leading_members};
use guestwire_protocol::{AnyRecord, Format, Record, WireForm};

use super::sieve::Piece;
use super::signature::SIGNATURES;
use crate::classify::line;
use crate::{Decoder, Item, ItemKind};

/// A format that alone leads with this score is the stream's.
pub(super) const DECISIVE: i32 = 3;
/// Once no more can come, this is enough.
pub(super) const PLAUSIBLE: i32 = 2;
/// Misses count no further, so that a stream can follow any amount of foreign JSON.
const LOWEST: i32 = -4;

/// How much is done before giving up. Looking at one short line is the unit.
const MAX_WORK: usize = 50_000;
const BYTES_SEARCHED_PER_UNIT: usize = 256;
const WORK_PER_DECODE: usize = 24;
const BYTES_DECODED_PER_UNIT: usize = 32;

/// No type has nearly as many, and drift is only listed up to a limit.
const MAX_MEMBERS: usize = 200;

/// What one record says for a format.
#[derive(Debug, Clone, Copy)]
enum Fit {
    /// It has a marker, or it fits in every member and its tag is no everyday word.
    Telling,
    /// It fits in every member, but any log could have a tag such as `error`.
    Exact,
    /// The same, but some members fit only because they are free-form. Another format may declare them.
    Loose,
    /// Its type is known, but not all of it fits.
    Partial,
    /// The format takes it for a record, but cannot make sense of it.
    Miss,
}

impl Fit {
    fn added_to(self, score: i32) -> i32 {
        match self {
            Self::Telling => score.max(0) + 4,
            Self::Exact => score + 4,
            Self::Loose => score + 3,
            Self::Partial => score + 2,
            Self::Miss => (score - 1).max(LOWEST),
        }
    }

    fn of_item(item: &Item<AnyRecord>) -> Option<Self> {
        match &item.kind {
            ItemKind::Record(record) if record.marker().is_some() => Some(Self::Telling),
            ItemKind::Record(record) if record.is_typed() => {
                // Most records are bare JSON, which need not be written again.
                let bare = simdutf8::basic::from_utf8(&item.bytes)
                    .ok()
                    .filter(|text| text.starts_with('{'));
                Some(match bare {
                    Some(json) => Self::of_typed(record, json),
                    None => Self::of_typed(record, record.to_json().as_str()),
                })
            }
            ItemKind::Fault(fault) if fault.marker().is_some() => Some(Self::Partial),
            ItemKind::Record(_) | ItemKind::Fault(_) => Some(Self::Miss),
            ItemKind::Text(_) | ItemKind::Control(_) => None,
        }
    }

    fn of_typed(record: &AnyRecord, json: &str) -> Self {
        let members = || leading_members(json).take(MAX_MEMBERS);
        let has_rare_tag = members().any(|(key, value)| {
            let tag = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            tag.is_some_and(|tag| {
                !tag.bytes().all(|byte| byte.is_ascii_alphabetic())
                    && SIGNATURES.is_tag(record.format(), &key, tag)
            })
        });
        let drift = record.drift();
        if has_rare_tag {
            return if drift.is_empty() { Self::Telling } else { Self::Partial };
        }
        let free_form = free_form_members(record);
        let foreign_members =
            free_form + drift.iter().filter(|part| part.pointer.rfind('/') == Some(0)).count();
        match drift.is_empty() {
            _ if 2 * foreign_members >= members().count() => Self::Miss,
            true if free_form > 0 => Self::Loose,
            true => Self::Exact,
            false => Self::Partial,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Scores {
    /// In the order of [`Format::ALL`].
    scores: [i32; Format::ALL.len()],
    work: usize,
}

impl Scores {
    pub fn new() -> Self {
        Self { scores: [0; Format::ALL.len()], work: 0 }
    }

    /// Counts `piece` for or against each format. Breaks when one has won, or the search is given up.
    pub fn add(&mut self, piece: Piece<'_>) -> ControlFlow<()> {
        let (Piece::Line(bytes) | Piece::Event(bytes)) = piece;
        let found = SIGNATURES.search(bytes);
        self.work += 1 + found.signs + bytes.len() / BYTES_SEARCHED_PER_UNIT;
        for (&format, score) in Format::ALL.iter().zip(&mut self.scores) {
            let claims_piece = match (format.framing(), piece) {
                (Framing::Lines(rules), Piece::Line(_)) => line::claim(rules, bytes).is_some(),
                (Framing::Sse { .. }, Piece::Event(_)) => true,
                _ => continue,
            };
            if format.framing().opens_array(bytes) {
                *score = Fit::Telling.added_to(*score);
            } else if found.formats.contains(format) {
                self.work += WORK_PER_DECODE + bytes.len() / BYTES_DECODED_PER_UNIT;
                let fits =
                    Decoder::new(format).decode_all(bytes).filter_map(|item| Fit::of_item(&item));
                *score = fits.fold(*score, |score, fit| fit.added_to(score));
            } else if claims_piece {
                *score = Fit::Miss.added_to(*score);
            }
        }
        if self.work > MAX_WORK || self.leaders(DECISIVE).count() == 1 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Ends a tie between a guest's output and its host's input, once no more can come.
    ///
    /// The two can share records, but an output would also have had one that is the guest's alone.
    pub fn break_tie(&mut self) {
        let tied: Vec<_> = self.leaders(PLAUSIBLE).collect();
        if let [output, input] = tied[..]
            && input.subject() == Subject::HostInput
            && input.name().strip_suffix("-input") == Some(output.name())
        {
            self.scores[input as usize] += 1;
        }
    }

    /// The formats with the best score, if that is at least `enough`.
    pub fn leaders(&self, enough: i32) -> impl Iterator<Item = Format> {
        let best = self.scores.iter().copied().fold(enough, i32::max);
        let scored = Format::ALL.iter().zip(self.scores);
        scored.filter(move |&(_, score)| score == best).map(|(&format, _)| format)
    }
}
