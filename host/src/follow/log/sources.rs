//! Dealing a wrapped log's pieces out to its sources. A piece is read only when an update is asked for.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::BytesMut;
use guestwire_codecs::log::{Piece, Unwrapper, Wrapper};
use guestwire_codecs::{Detector, Undetected};
use guestwire_protocol::Format;

use super::numbering::Counts;
use super::source::{Ending, Source};
use crate::follow::follower::Follower;
use crate::follow::pipe::Flow;
use crate::model::{Exit, Outcome, RunId, Update};
use crate::recent::{Key, Recent};

/// The most sources that wait beside the current one, with a format and without.
const MAX_FOLLOWED: usize = 4096;
const MAX_UNKNOWN: usize = 256;

/// How much is kept of a named source whose format is unknown.
const ROOM_FOR_ONE: usize = 1 << 20;
/// How much is kept of all such sources together, or of a log that has only one.
const ROOM_FOR_ALL: usize = 32 << 20;

#[derive(Debug, Clone)]
pub struct Sources {
    wrapper: Wrapper,
    unwrapper: Unwrapper,
    buffer: BytesMut,
    pattern: Follower,
    search: Search,
    stage: Stage,
    /// How the log ended, as far as that is known.
    ending: Ending,
    /// The source that was heard of last.
    current: Option<(Key, Box<Source>)>,
    followed: Recent<Box<Source>, MAX_FOLLOWED>,
    unknown: Recent<Box<Source>, MAX_UNKNOWN>,
    /// What the sources in `unknown` hold.
    held: usize,
    /// The sources that get no more pieces, each with the ending that it has yet to be told.
    leaving: VecDeque<(Box<Source>, Option<Ending>)>,
    counts: Counts,
    last: Option<(Option<RunId>, Arc<Outcome>)>,
}

/// How far the search for a first format has come.
#[derive(Debug, Clone, PartialEq)]
enum Search {
    /// No byte so far could be part of a record, so nothing has been worth unwrapping.
    OnlyText,
    Underway,
    Found(Format),
    GivenUp(Undetected),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stage {
    Reading,
    /// The exit is known, and pieces may be left.
    Exited,
    /// Every source is leaving.
    Concluding,
}

impl Sources {
    pub fn new(wrapper: Wrapper, pattern: Follower) -> Self {
        Self {
            wrapper,
            unwrapper: Unwrapper::new(wrapper),
            buffer: BytesMut::new(),
            search: pattern.format().map_or(Search::OnlyText, Search::Found),
            pattern,
            stage: Stage::Reading,
            ending: Ending::default(),
            current: None,
            followed: Recent::default(),
            unknown: Recent::default(),
            held: 0,
            leaving: VecDeque::new(),
            counts: Counts::default(),
            last: None,
        }
    }

    pub fn wrapper(&self) -> Wrapper {
        self.wrapper
    }

    pub fn format(&self) -> Option<Format> {
        if let Search::Found(format) = self.search { Some(format) } else { None }
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Undetected> {
        if self.ending.flow == Flow::Open && !matches!(self.search, Search::GivenUp(_)) {
            let searched = self.buffer.len().saturating_sub(1);
            self.buffer.extend_from_slice(bytes);
            if self.search == Search::OnlyText
                && (may_hold_record(&self.buffer[searched..]) || self.buffer.len() > ROOM_FOR_ALL)
            {
                self.search = Search::Underway;
            }
        }
        self.find_format()
    }

    pub fn end(&mut self, flow: Flow) -> Result<(), Undetected> {
        if self.ending.flow == Flow::Open {
            self.ending.flow = flow;
        }
        self.find_format()?;
        if self.format().is_none() {
            self.search = self.end_search();
        }
        self.find_format()
    }

    pub fn set_thyme_storage(&mut self, json: String) {
        self.ending.thyme_storage = Some(json);
    }

    pub fn finish(&mut self, exit: Option<Exit>) {
        if self.stage == Stage::Reading {
            self.stage = Stage::Exited;
            self.ending.exit = exit;
        }
    }

    pub fn next_update(&mut self) -> Option<Update> {
        self.format()?;
        loop {
            if let Some(update) = self.next_of_leaving() {
                return Some(update);
            }
            if let Some((_, source)) = &mut self.current
                && let Some(update) = source.next_update(&mut self.counts)
            {
                return Some(update);
            }
            if self.deal_piece().is_none() {
                match self.stage {
                    Stage::Reading => return None,
                    Stage::Exited => self.conclude(),
                    Stage::Concluding => return Some(Update::Finished(self.last.take()?.1)),
                }
            }
        }
    }

    /// Reads up to the piece that gives a source its format.
    fn find_format(&mut self) -> Result<(), Undetected> {
        while self.search == Search::Underway && self.deal_piece().is_some() {
            let Some((_, source)) = &self.current else { continue };
            let leaving = || self.leaving.front()?.0.format();
            if let Some(format) = leaving().or(source.format()) {
                self.search = Search::Found(format);
            } else if let Some(why) = source.undetected().filter(|_| !self.wrapper.names_sources())
            {
                self.search = Search::GivenUp(why.clone());
            }
        }
        if let Search::GivenUp(why) = &self.search { Err(why.clone()) } else { Ok(()) }
    }

    /// The log has ended, and no source has been sure of its format.
    fn end_search(&mut self) -> Search {
        self.set_current_aside();
        let mut best = Detector::new().format();
        self.unknown.for_each(|source| {
            source.end_detection(&self.pattern);
            match (&best, source.format(), source.undetected()) {
                (Err(_), Some(format), _) => best = Ok(format),
                (Err(_), _, Some(tie)) if !tie.candidates().is_empty() => best = Err(tie.clone()),
                _ => {}
            }
        });
        best.map_or_else(Search::GivenUp, Search::Found)
    }

    /// Gives the next piece to its source, which becomes the current one.
    fn deal_piece(&mut self) -> Option<()> {
        let piece = match self.ending.flow {
            Flow::Open => self.unwrapper.unwrap(&mut self.buffer),
            _ => self.unwrapper.unwrap_eof(&mut self.buffer),
        }?;
        if !self.current.as_ref().is_some_and(|(_, source)| source.wrote(&piece)) {
            self.turn_to(&piece);
        }
        let room = if piece.source.is_some() { ROOM_FOR_ONE } else { ROOM_FOR_ALL };
        self.current.as_mut()?.1.push(piece, &self.pattern, room);
        Some(())
    }

    fn turn_to(&mut self, piece: &Piece) {
        let key = Key::of((&piece.source, piece.process));
        let unknown = self.unknown.remove(key).inspect(|source| self.held -= source.held());
        let known = unknown.or_else(|| self.followed.remove(key));
        self.set_current_aside();
        let source = known.unwrap_or_else(|| {
            let mut source = Box::new(Source::of(piece));
            if let Some(format) = self.pattern.format().filter(|_| !self.wrapper.names_sources()) {
                source.follow_as(format, &self.pattern);
            }
            source
        });
        self.current = Some((key, source));
    }

    fn set_current_aside(&mut self) {
        let Some((key, source)) = self.current.take() else { return };
        if source.format().is_some() {
            if let Some(oldest) = self.followed.insert(key, source) {
                let reason = format!("{MAX_FOLLOWED} other sources came after it");
                self.dismiss(oldest, Ending { flow: Flow::Broken(reason), ..Ending::default() });
            }
            return;
        }
        self.held += source.held();
        let mut oldest = self.unknown.insert(key, source);
        while let Some(source) =
            oldest.take().or_else(|| self.unknown.pop_oldest_if(|_| self.held > 2 * ROOM_FOR_ALL))
        {
            self.held -= source.held();
            let reason = "too many sources without a format came after it".into();
            self.dismiss(source, Ending { flow: Flow::Broken(reason), ..Ending::default() });
        }
    }

    fn dismiss(&mut self, mut source: Box<Source>, ending: Ending) {
        source.end_detection(&self.pattern);
        if source.format().is_some() {
            self.leaving.push_back((source, Some(ending)));
        }
    }

    /// Ends every source, in the order of their last runs.
    fn conclude(&mut self) {
        self.stage = Stage::Concluding;
        let current = self.current.take().map(|(_, source)| source);
        let mut sources: Vec<_> =
            self.followed.drain().chain(self.unknown.drain()).chain(current).collect();
        sources.sort_by_key(|source| source.last_run().map_or(u64::MAX, RunId::get));
        for source in sources {
            self.dismiss(source, Ending { flow: self.ending.flow.clone(), ..Ending::default() });
        }
        // Input with no run in it still gets one outcome.
        if let (true, None, Some(format)) = (self.leaving.is_empty(), &self.last, self.format()) {
            let mut source = Box::new(Source::of(&Piece::default()));
            source.follow_as(format, &self.pattern);
            self.leaving.push_back((source, None));
        }
        if let Some((_, ending)) = self.leaving.back_mut() {
            *ending = Some(self.ending.clone());
        }
    }

    fn next_of_leaving(&mut self) -> Option<Update> {
        loop {
            let (source, ending) = self.leaving.front_mut()?;
            match source.next_update(&mut self.counts) {
                Some(Update::Finished(outcome)) => {
                    if self.last.as_ref().is_none_or(|(run, _)| *run <= source.last_run()) {
                        self.last = Some((source.last_run(), outcome));
                    }
                }
                Some(update) => return Some(update),
                None => match ending.take() {
                    Some(ending) => source.finish(ending),
                    None => _ = self.leaving.pop_front(),
                },
            }
        }
    }
}

/// Every record is an object or has a marker.
fn may_hold_record(bytes: &[u8]) -> bool {
    memchr::memchr(b'{', bytes).is_some() || memchr::memmem::find(bytes, b"__").is_some()
}
