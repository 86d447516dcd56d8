//! How well each format has read the stream so far.

use std::ops::ControlFlow;

use guestwire_protocol::internal::{
    Framing, Lines, declaration, free_form_members, index_of, leading_members,
};
use guestwire_protocol::{AnyRecord, Format, Record, WireForm};

use super::sieve::Piece;
use super::signature::SIGNATURES;
use crate::classify::line;
use crate::frame::HEAD_LEN;
use crate::{Decoder, Item, ItemKind};

/// A format that alone leads with this score is the stream's.
pub(super) const DECISIVE: i32 = 3;
/// The score that is enough at the end of the input.
pub(super) const PLAUSIBLE: i32 = 2;
/// Misses lower a score no further than this, so that a stream can follow any amount of foreign
/// JSON.
const LOWEST: i32 = -4;

/// How much work is done before giving up. One unit is a look at one short line.
const MAX_WORK: usize = 50_000;
const BYTES_SEARCHED_PER_UNIT: usize = 256;
const WORK_PER_DECODE: usize = 24;
const BYTES_DECODED_PER_UNIT: usize = 32;

/// The most members of a record that are looked at. No type has nearly as many, and drift is only
/// listed up to a limit.
const MAX_MEMBERS: usize = 200;

/// How well one record fits a format.
#[derive(Debug, Clone, Copy)]
enum Fit {
    /// The record has a marker that is not an everyday word, or it fits in every member and its tag
    /// is not one.
    Distinctive,
    /// The record fits in every member, but any log could have its tag, such as `error`.
    Exact,
    /// Like `Exact`, but some members fit only because they are free-form. Another format may
    /// declare them.
    Loose,
    /// Its type is known, but not all of it fits.
    Partial,
    /// Its type is known, but it says so little that it only confirms what another record has shown.
    Weak,
    /// The format takes it for a record, but cannot make sense of it.
    Miss,
}

impl Fit {
    fn added_to(self, score: i32) -> i32 {
        match self {
            Self::Distinctive => score.max(0) + 4,
            Self::Exact => score + 4,
            Self::Loose => score + 3,
            Self::Partial => score + 2,
            Self::Weak if score > 0 => score + 4,
            Self::Weak => score,
            Self::Miss => (score - 1).max(LOWEST),
        }
    }

    fn of_item(format: Format, item: &Item<AnyRecord>) -> Option<Self> {
        let is_distinctive = |marker: &str| match format.framing() {
            Framing::Lines(rules) => !rules.markers.is_common(marker),
            Framing::Sse { .. } => false,
        };
        match &item.kind {
            ItemKind::Record(record) if record.marker().is_some_and(is_distinctive) => {
                Some(Self::Distinctive)
            }
            ItemKind::Record(record) if !record.can_show_format() => None,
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
            ItemKind::Fault(fault) if fault.marker().is_some_and(is_distinctive) => {
                Some(Self::Partial)
            }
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
            return if drift.is_empty() { Self::Distinctive } else { Self::Partial };
        }
        let free_form = free_form_members(record);
        let foreign_members =
            free_form + drift.iter().filter(|part| part.pointer.rfind('/') == Some(0)).count();
        let needed_key = declaration(record.format()).everyday_tags_need;
        match drift.is_empty() {
            _ if 2 * foreign_members >= members().count() => Self::Miss,
            _ if needed_key.is_some_and(|needed| members().all(|(key, _)| key != needed)) => {
                Self::Weak
            }
            true if free_form > 0 => Self::Loose,
            true => Self::Exact,
            false => Self::Partial,
        }
    }
}

/// A score for each format, in the order of [`Format::ALL`].
#[derive(Debug, Clone, Copy)]
struct Table([i32; Format::ALL.len()]);

impl Table {
    const ZERO: Self = Self([0; Format::ALL.len()]);

    /// Those of `formats` with the best score, if that is at least `enough`.
    fn best_of(&self, formats: &[Format], enough: i32) -> Vec<Format> {
        let score = |format: &Format| self.0[index_of(*format)];
        let best = formats.iter().map(score).fold(enough, i32::max);
        formats.iter().copied().filter(|format| score(format) == best).collect()
    }
}

/// The line or event of a record that some format could read.
#[derive(Debug, Clone, Copy)]
struct Sighting {
    length: usize,
    /// Whether it gives a run's result, and so can be all that a guest prints.
    is_result: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Scores {
    pub needs_second_record: bool,
    /// The formats of the caller's own. They get no score, since one record of theirs decides.
    pub custom_formats: Vec<Format>,
    recognised: Option<Format>,
    all: Table,
    /// The scores without the first record, which could be a stray line.
    later: Table,
    /// How many records each format read as well as any other did.
    votes: Table,
    first: Option<Sighting>,
    last: Option<Sighting>,
    work: usize,
}

impl Scores {
    pub fn new() -> Self {
        let (all, later, votes) = (Table::ZERO, Table::ZERO, Table::ZERO);
        Self {
            needs_second_record: false,
            custom_formats: Vec::new(),
            recognised: None,
            all,
            later,
            votes,
            first: None,
            last: None,
            work: 0,
        }
    }

    /// Counts `piece` for or against each format. Breaks when one has won, or the search is given up.
    pub fn add(&mut self, piece: Piece<'_>) -> ControlFlow<()> {
        let (Piece::Line(bytes) | Piece::Value(bytes) | Piece::Event(bytes)) = piece;
        self.recognised = self.custom_formats.iter().copied().find(|it| is_recognised(*it, piece));
        if self.recognised.is_some() {
            return ControlFlow::Break(());
        }
        let found = SIGNATURES.search(bytes);
        self.work += 1 + found.signs + bytes.len() / BYTES_SEARCHED_PER_UNIT;
        let (mut alone, later_before, mut is_result) = (Table::ZERO, self.later, false);
        for &format in Format::ALL {
            let claims_piece = match (format.framing(), piece) {
                (Framing::Lines(rules), Piece::Value(_)) if rules.has_markers() => continue,
                (Framing::Lines(rules), Piece::Line(_) | Piece::Value(_)) => {
                    line::claim(rules, bytes).is_some()
                }
                (Framing::Sse { .. }, Piece::Event(_)) => true,
                _ => continue,
            };
            let mut count = |fit: Fit| {
                for table in [&mut self.all, &mut self.later, &mut alone] {
                    table.0[index_of(format)] = fit.added_to(table.0[index_of(format)]);
                }
            };
            if claims_piece && found.formats.contains(format) && has_distinctive_key(format, bytes)
            {
                count(Fit::Distinctive);
            } else if found.formats.contains(format) {
                self.work += WORK_PER_DECODE + bytes.len() / BYTES_DECODED_PER_UNIT;
                for item in Decoder::new(format).decode_all(bytes) {
                    is_result |= item.record().is_some_and(gives_result);
                    Fit::of_item(format, &item).into_iter().for_each(&mut count);
                }
            } else if claims_piece {
                count(Fit::Miss);
            }
        }
        if alone.0.iter().any(|&score| score >= PLAUSIBLE) {
            for format in alone.best_of(Format::ALL, PLAUSIBLE) {
                self.votes.0[index_of(format)] += 1;
            }
            self.last = Some(Sighting { length: bytes.len(), is_result });
            if self.first.is_none() {
                (self.first, self.later) = (self.last, later_before);
            }
        }
        if self.work > MAX_WORK || self.winner().is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// The format that needs no more evidence.
    pub fn winner(&self) -> Option<Format> {
        let table = if self.needs_second_record { &self.later } else { &self.all };
        let [leader] = table.best_of(Format::ALL, DECISIVE)[..] else { return None };
        (!self.needs_second_record || self.votes.0[index_of(leader)] >= 2).then_some(leader)
    }

    /// Ends a tie between a guest's output and its host's input, once no more can come.
    ///
    /// The two formats can share records, but a guest's output would also have had a record that
    /// only a guest writes.
    pub fn break_tie(&mut self) {
        if let [output, input] = self.leaders(PLAUSIBLE)[..]
            && output.input_format() == Some(input)
        {
            self.all.0[index_of(input)] += 1;
        }
    }

    /// The formats with the best score, if that is at least `enough`.
    pub fn leaders(&self, enough: i32) -> Vec<Format> {
        if let Some(format) = self.recognised {
            return vec![format];
        }
        let later = self.later.best_of(Format::ALL, PLAUSIBLE);
        if !self.needs_second_record || later.is_empty() {
            return self.all.best_of(Format::ALL, enough);
        }
        if self.is_result_and_stray() && later.iter().all(|&it| self.votes.0[index_of(it)] < 2) {
            let others: Vec<_> =
                Format::ALL.iter().copied().filter(|it| !later.contains(it)).collect();
            let first = self.all.best_of(&others, 1);
            if !first.is_empty() {
                return first;
            }
        }
        self.all.best_of(&self.later.best_of(&later, enough), i32::MIN)
    }

    /// Whether the second of two records that disagree is the stray one. That holds only if the
    /// first is a result, and the second is shorter and is not one.
    fn is_result_and_stray(&self) -> bool {
        self.first.zip(self.last).is_some_and(|(first, last)| {
            first.is_result && !last.is_result && last.length < first.length
        })
    }
}

/// Whether `piece` holds a record that shows the custom `format`.
fn is_recognised(format: Format, piece: Piece<'_>) -> bool {
    let bytes = match (format.framing(), piece) {
        (Framing::Lines(_), Piece::Line(bytes) | Piece::Value(bytes))
        | (Framing::Sse { .. }, Piece::Event(bytes)) => bytes,
        _ => return false,
    };
    let mut records = Decoder::new(format).decode_all(bytes).filter_map(Item::into_record);
    records.any(|record| matches!(record, AnyRecord::Custom(record) if record.shows_format()))
}

fn gives_result(record: &AnyRecord) -> bool {
    record.tag().is_some_and(|tag| tag == "result")
}

/// Whether the head of `line` has the top-level key that only `format` writes.
fn has_distinctive_key(format: Format, line: &[u8]) -> bool {
    let Framing::Lines(Lines { distinctive_key: Some(wanted), .. }) = format.framing() else {
        return false;
    };
    let head = String::from_utf8_lossy(&line[..line.len().min(HEAD_LEN)]);
    leading_members(&head).any(|(key, _)| key.as_str() == *wanted)
}
