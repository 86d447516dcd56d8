//! Deciding whether a record of another format than the current one begins a run of that format.
//!
//! A job can run one agent and then another. But a guest can also print another agent's stream, and
//! any program can write a line that happens to fit a format. Only what follows tells these apart.

use bytes::BytesMut;
use guestwire_codecs::{Decoder, Detector, Item, ItemKind};
use guestwire_protocol::internal::Framing;
use guestwire_protocol::{AnyRecord, Format, Record, Subject, WireForm};

use super::detection::detector_for;
use super::pipe::ItemPipe;
use crate::runs::{Engine, Opening, opening_of};

/// How far ahead to look for another record of the current format.
const MAX_BYTES_AHEAD: usize = 1 << 20;
const MAX_ITEMS_AHEAD: usize = 4096;

/// How much is copied at a time, so that a decision in the next line does not cost the whole backlog.
const CHUNK: usize = 4096;

/// An item that is not a record of the current format, and fits another format.
#[derive(Debug, Clone)]
pub struct Foreign {
    /// The first of the formats that fit it best.
    pub format: Format,
    pub opening: Opening,
}

impl Foreign {
    #[inline]
    pub fn find(
        item: &Item<AnyRecord>,
        at_hand: Option<Format>,
        custom_formats: &[Format],
    ) -> Option<Self> {
        match &item.kind {
            // Nearly every format has an `error` type, and such a record can be all that a failed
            // run of another format wrote.
            ItemKind::Record(record) if at_hand.is_some() && record.is_typed() => {
                let is_error = item.bytes.trim_ascii_start().starts_with(br#"{"type":"error""#);
                let other = is_error.then(|| Self::of_record(item, at_hand, custom_formats));
                other.flatten().filter(|other| other.opening == Opening::WholeRun)
            }
            ItemKind::Record(_) => Self::of_record(item, at_hand, custom_formats),
            // A record is an object, or an array behind a marker.
            ItemKind::Text(text) if text.contains('{') || text.contains("__[") => {
                // An array's element ends with its comma.
                Self::of_line(text.strip_suffix(',').unwrap_or(text), at_hand, custom_formats)
            }
            _ => None,
        }
    }

    /// The format that fits the record in `item` better than the current format does, even if the
    /// current one knows its type.
    fn of_record(
        item: &Item<AnyRecord>,
        at_hand: Option<Format>,
        custom_formats: &[Format],
    ) -> Option<Self> {
        let record = item.record().filter(|record| record.marker().is_none())?;
        // The item's bytes keep a server-sent event's framing, and the members that skimming left
        // out of the record.
        let bytes = String::from_utf8_lossy(&item.bytes);
        let is_event = matches!(record.format().framing(), Framing::Sse { .. });
        match is_event || record.is_typed() {
            true => Self::of_line(&bytes, at_hand, custom_formats),
            false => Self::of_line(record.to_json().as_str(), at_hand, custom_formats),
        }
    }

    fn of_line(line: &str, at_hand: Option<Format>, custom_formats: &[Format]) -> Option<Self> {
        let mut detector = detector_for(custom_formats);
        detector.feed(line.as_bytes());
        detector.finish();
        let fitting = detector.format().map_or_else(|tie| tie.candidates().to_vec(), |it| vec![it]);
        if at_hand.is_some_and(|format| fitting.contains(&format)) {
            return None;
        }
        let format = fitting.into_iter().find(|format| format.subject() != Subject::HostInput)?;
        let record = Decoder::new(format).decode_all(line.as_bytes()).find_map(Item::into_record);
        Some(Self { format, opening: record.as_ref().map_or(Opening::Undecided, opening_of) })
    }
}

/// What follows a [`Foreign`] item, read without taking it from its pipe.
#[derive(Debug, Clone)]
pub struct Lookahead {
    first: Foreign,
    at_hand: Option<Format>,
    /// Whether a run of the current format is under way. The other format then takes over only if
    /// the current one does not return within the look-ahead.
    is_run_open: bool,
    decoder: Decoder<Format>,
    buffer: BytesMut,
    copied: usize,
    items: usize,
    /// Where the last item that was looked at ends.
    end: u64,
    detector: Detector,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decision {
    /// More input is needed.
    Undecided,
    /// A run of this format begins.
    Switch(Format),
    /// The current format stays, at least up to this offset.
    Stay { until: u64 },
}

impl Lookahead {
    /// `first` is the next item of `pipe`.
    pub fn new(
        first: Foreign,
        pipe: &mut ItemPipe,
        engine: &Engine,
        custom_formats: &[Format],
    ) -> Option<Self> {
        let (decoder, item) = (pipe.decoder()?.clone(), pipe.peek()?);
        let mut detector = detector_for(custom_formats).with_second_record(true);
        detector.feed(&item.bytes);
        Some(Self {
            first,
            at_hand: engine.format(),
            is_run_open: engine.awaits_ending(),
            decoder,
            buffer: BytesMut::new(),
            copied: 0,
            items: 0,
            end: item.offset + item.length,
            detector,
        })
    }

    /// Says that a live stream has gone quiet, so that one record is enough to detect the other
    /// format.
    pub fn pause(&mut self) {
        if self.at_hand.is_none() || self.first.opening.is_start() {
            self.detector.pause();
        }
    }

    pub fn decide(&mut self, pipe: &mut ItemPipe) -> Decision {
        loop {
            let is_whole_run = self.first.opening == Opening::WholeRun;
            let other = self.found().or(is_whole_run.then_some(self.first.format));
            if let Some(format) = other.filter(|_| !self.is_run_open) {
                return Decision::Switch(format);
            }
            if self.copied > MAX_BYTES_AHEAD || self.items > MAX_ITEMS_AHEAD {
                return self.decide_at_end();
            }
            let item = match self.next_item(pipe) {
                Some(item) => item,
                None if pipe.is_open() && self.copied <= MAX_BYTES_AHEAD => {
                    return Decision::Undecided;
                }
                None => return self.decide_at_end(),
            };
            self.items += 1;
            self.end = item.offset + item.length;
            if self.continues_format_at_hand(&item) {
                return Decision::Stay { until: self.end };
            }
            self.detector.feed(&item.bytes);
        }
    }

    /// Whether `item` shows that the current format goes on. Formats share types such as `error`,
    /// so a known type is not enough.
    fn continues_format_at_hand(&self, item: &Item<AnyRecord>) -> bool {
        self.at_hand.is_some()
            && item.record().is_some_and(Record::is_typed)
            && Foreign::of_record(item, self.at_hand, self.detector.custom_formats())
                .is_none_or(|better| better.format != self.first.format)
    }

    /// Decides when the look-ahead is used up and the current format has not returned. A lone start
    /// of another format is then a guest that died at once.
    fn decide_at_end(&self) -> Decision {
        let is_enough = self.at_hand.is_none() || self.first.opening.is_start();
        let other = self.found().or(is_enough.then_some(self.first.format));
        other.map_or(Decision::Stay { until: self.end }, Decision::Switch)
    }

    fn found(&self) -> Option<Format> {
        let format = self.detector.format().ok().filter(|_| !self.detector.wants_more())?;
        (Some(format) != self.at_hand && format.subject() != Subject::HostInput).then_some(format)
    }

    fn next_item(&mut self, pipe: &mut ItemPipe) -> Option<Item<AnyRecord>> {
        while self.copied <= MAX_BYTES_AHEAD {
            if let Some(item) = self.decoder.decode(&mut self.buffer) {
                return Some(item);
            }
            let is_open = pipe.is_open();
            let ahead = pipe.bytes_ahead(self.copied);
            if ahead.is_empty() {
                return if is_open { None } else { self.decoder.decode_eof(&mut self.buffer) };
            }
            let chunk = &ahead[..ahead.len().min(CHUNK)];
            self.buffer.extend_from_slice(chunk);
            self.copied += chunk.len();
        }
        None
    }
}
