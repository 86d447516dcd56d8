//! Routing a wrapped log's pieces to its sources. A piece is read only when an update is asked for.

use std::sync::Arc;

use bytes::BytesMut;
use guestwire_codecs::log::{LogPipe, Piece, Unwrapper, Wrapper};
use guestwire_codecs::{Detector, Undetected};
use guestwire_protocol::{Format, FormatOption};

use super::leaving::Leaving;
use super::numbering::Counts;
use super::roster::Roster;
use super::search::Search;
use super::source::{LogSource, SourceEnd, SourceFollower, weight};
use crate::follow::follower::Follower;
use crate::follow::pipe::Flow;
use crate::model::{Exit, RunId, Stop, Update};

/// How many bytes are kept of a source whose format is unknown: in a log that names its sources,
/// and in one that does not.
const ROOM_FOR_NAMED: usize = 1 << 20;
const ROOM_FOR_ONLY: usize = 32 << 20;

#[derive(Debug, Clone)]
pub struct Sources {
    unwrapper: Unwrapper,
    buffer: BytesMut,
    /// The follower that each source gets a copy of. It is never fed itself.
    pattern: Follower,
    search: Search,
    progress: Progress,
    /// How the log ended, as far as that is known.
    ending: SourceEnd,
    roster: Roster,
    /// The lines of a separately stored stderr that name no source. They wait here until some
    /// source has a format.
    unclaimed_stderr: Vec<Piece>,
    /// The label of each source that may have updates since the log went quiet.
    woken: Vec<Piece>,
    leaving: Leaving,
    counts: Counts,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Progress {
    Reading,
    /// The exit is known, and pieces may be left.
    Exited,
    /// Every source has been moved to `leaving`.
    EndingSources,
}

impl Sources {
    pub fn new(unwrapper: Unwrapper, mut pattern: Follower) -> Self {
        // A recorded stop is an offset in one stream, not in a wrapped log, so here it applies at
        // the log's end.
        let stop = pattern.host_actions.stop.take().map(|point| point.stop);
        pattern.host_actions.journal = Default::default();
        let roster = Roster::new(pattern.custom_formats());
        let needs_outcome = pattern.format().is_some() || pattern.host_actions.is_replay();
        let exit = pattern.host_actions.recorded.as_mut().and_then(|file| file.exit.take());
        Self {
            unwrapper,
            buffer: BytesMut::new(),
            search: if needs_outcome { Search::Over(pattern.format()) } else { Search::Beginning },
            pattern: pattern.with_container_log(false),
            progress: Progress::Reading,
            ending: SourceEnd { stop, exit, ..SourceEnd::default() },
            roster,
            unclaimed_stderr: Vec::new(),
            woken: Vec::new(),
            leaving: Leaving::default(),
            counts: Counts::default(),
        }
    }

    /// Routes as much of a separately stored stderr as fits into `limit` bytes.
    pub fn add_stderr(&mut self, stderr: &[u8], flow: Flow, limit: usize) {
        self.ending.flows.stderr = flow;
        let (mut unwrapper, mut buffer) = (self.unwrapper.clone(), BytesMut::from(stderr));
        let mut held = 0;
        while let Some(mut piece) = unwrapper.unwrap_eof(&mut buffer) {
            held += weight(&piece);
            if held.max(stderr.len() - buffer.len()) > limit {
                let error = format!("only {} MiB of it is kept beside a wrapped log", limit >> 20);
                self.ending.flows.stderr = Flow::Broken(error);
                break;
            }
            piece.pipe = Some(LogPipe::Stderr);
            if piece.source.is_none() && self.names_sources() {
                self.unclaimed_stderr.push(piece);
            } else {
                self.route(piece, SourceFollower::push_stderr);
            }
        }
    }

    pub fn wrapper(&self) -> Wrapper {
        self.unwrapper.wrapper()
    }

    pub fn format(&self) -> Option<Format> {
        if let Search::Over(format) = self.search { format } else { None }
    }

    pub fn last_source(&self) -> Option<LogSource<'_>> {
        self.leaving.first().or(self.roster.current())?.describe()
    }

    pub fn passed_over(&self) -> &[Arc<str>] {
        self.leaving.passed_over()
    }

    pub fn has_records(&self) -> bool {
        self.leaving.had_records() || self.roster.current().is_some_and(SourceFollower::has_records)
    }

    pub fn is_detecting(&self) -> bool {
        self.format().is_none() || self.roster.current().is_some_and(SourceFollower::is_detecting)
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Undetected> {
        if self.is_open() && !matches!(self.search, Search::GivenUp(_)) {
            self.buffer.extend_from_slice(bytes);
            self.search.skim(self.unwrapper.wrapper(), &self.buffer, bytes.len());
        }
        self.find_format()
    }

    pub fn end(&mut self, flow: Flow) -> Result<(), Undetected> {
        if self.is_open() {
            self.ending.flows.stdout = flow;
        }
        self.find_format()?;
        self.search.skim_last_line(self.unwrapper.wrapper(), &self.buffer);
        self.find_format()?;
        if !matches!(self.search, Search::Over(_)) {
            self.search = self.end_search();
        }
        self.find_format()
    }

    /// Stops every source. If the log has already ended, the stop applies after each source's last
    /// line.
    pub fn stop(&mut self, stop: Stop) {
        if !self.is_open() {
            self.ending.stop.get_or_insert(stop);
        } else if self.pattern.engine.stop().is_none() {
            self.pattern.stop(stop);
            self.roster.for_each(|source| source.stop(stop));
        }
    }

    pub fn pause(&mut self) {
        let Self { roster, pattern, search, woken, .. } = self;
        roster.for_each(|source| {
            if source.is_detecting() {
                source.pause(pattern);
                if let Some(format) = source.format() {
                    search.find(format);
                }
                woken.extend(source.is_followed().then(|| source.label()));
            }
        });
    }

    pub fn idle(&mut self) {
        self.woken.clear();
        self.roster.for_each(|source| {
            source.idle();
            self.woken.extend(source.is_followed().then(|| source.label()));
        });
    }

    pub fn finish(&mut self, exit: Option<Exit>, options: Vec<FormatOption>) {
        if self.progress == Progress::Reading {
            self.progress = Progress::Exited;
            self.ending.exit = exit.or(self.ending.exit);
            self.ending.options = options;
        }
    }

    pub fn next_update(&mut self) -> Option<Update> {
        while matches!(self.search, Search::Over(_)) {
            if let Some(update) = self.leaving.next_update(&mut self.counts) {
                return Some(update);
            }
            if let Some(source) = self.roster.current_mut()
                && let Some(update) = source.next_update(&mut self.counts)
            {
                return Some(update);
            }
            if let Some(label) = self.woken.pop() {
                self.route(label, |_, _, _| {});
            } else if self.route_next().is_none() {
                match self.progress {
                    Progress::Reading => break,
                    Progress::Exited => self.end_all_sources(),
                    Progress::EndingSources => {
                        return self.leaving.last_outcome().map(Update::Finished);
                    }
                }
            }
        }
        None
    }

    pub fn is_open(&self) -> bool {
        self.ending.flows.stdout == Flow::Open
    }

    fn names_sources(&self) -> bool {
        self.wrapper().names_sources()
    }

    /// Reads up to the piece that gives a source its format.
    fn find_format(&mut self) -> Result<(), Undetected> {
        while self.search.wants_piece()
            && let Some(offset) = self.route_next()
        {
            // Skimming knows only what the built-in formats look like.
            if self.pattern.custom_formats().is_empty() {
                self.search.advance_to(offset);
            }
            self.search.skim(self.unwrapper.wrapper(), &self.buffer, self.buffer.len());
        }
        if let Search::GivenUp(why) = &self.search { Err(why.clone()) } else { Ok(()) }
    }

    /// Decides the search at the end of a log in which no source has been sure of its format.
    fn end_search(&mut self) -> Search {
        let mut best = Detector::new().format();
        self.roster.for_each(|source| {
            source.end_detection(&self.pattern);
            match (&best, source.format(), source.undetected()) {
                (Err(_), Some(format), _) => best = Ok(format),
                (Err(_), _, Some(tie)) if !tie.candidates().is_empty() => best = Err(tie.clone()),
                _ => {}
            }
        });
        best.map(Some).map_or_else(Search::GivenUp, Search::Over)
    }

    /// Routes the log's next piece, and gives its offset.
    fn route_next(&mut self) -> Option<u64> {
        let piece = match self.is_open() {
            true => self.unwrapper.unwrap(&mut self.buffer),
            false => self.unwrapper.unwrap_eof(&mut self.buffer),
        }?;
        let offset = piece.offset;
        let room = if self.names_sources() { ROOM_FOR_NAMED } else { ROOM_FOR_ONLY };
        self.route(piece, |source, piece, pattern| source.push(piece, pattern, room));
        Some(offset)
    }

    /// Gives a piece to its source, which becomes the current one.
    fn route(&mut self, piece: Piece, push: impl FnOnce(&mut SourceFollower, Piece, &Follower)) {
        let is_only_source = !self.names_sources() && piece.source.is_none();
        let mut evicted = Vec::new();
        let source = self.roster.select(&piece, &mut evicted);
        if is_only_source && !source.is_followed() && self.pattern.format().is_some() {
            source.follow_as(self.pattern.format(), &self.pattern);
        }
        push(source, piece, &self.pattern);
        if let Some(format) = source.format() {
            for piece in self.unclaimed_stderr.drain(..) {
                source.push_stderr(piece, &self.pattern);
            }
            self.search.find(format);
        } else if let Some(why) = source.undetected().filter(|_| is_only_source) {
            self.search.give_up(why);
        }
        for mut source in evicted {
            source.end_detection(&self.pattern);
            let mut ending = SourceEnd::default();
            ending.flows.stdout = Flow::Broken("too many other sources came after it".into());
            self.dismiss(source, ending);
        }
    }

    fn dismiss(&mut self, source: SourceFollower, ending: SourceEnd) {
        if let Some(format) = source.format() {
            self.search.find(format);
        }
        self.leaving.push(source, ending);
    }

    /// Ends every source, in the order of their last runs.
    fn end_all_sources(&mut self) {
        self.progress = Progress::EndingSources;
        self.roster.for_each(|source| source.end_detection(&self.pattern));
        let mut sources = self.roster.take_all();
        // Input with no record still gets one outcome. The source with the most output is likeliest
        // to explain the failure.
        if !self.leaving.has_outcome() && !sources.iter().any(SourceFollower::is_followed) {
            sources.sort_by_key(SourceFollower::held);
            let mut source = sources.pop().unwrap_or_else(|| self.roster.create(&Piece::default()));
            source.follow_as(self.format(), &self.pattern);
            sources.push(source);
        }
        sources.sort_by_key(|source| source.last_run().map_or(u64::MAX, RunId::get));
        let last = sources.iter().rposition(SourceFollower::is_followed);
        for (index, mut source) in sources.into_iter().enumerate() {
            let mut ending = self.ending.clone();
            if Some(index) == last {
                for piece in self.unclaimed_stderr.drain(..) {
                    source.push_stderr(piece, &self.pattern);
                }
            } else {
                (ending.exit, ending.options) = (None, Vec::new());
            }
            self.dismiss(source, ending);
        }
    }
}
