//! Dealing a wrapped log's pieces out to its sources. A piece is read only when an update is asked for.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::BytesMut;
use guestwire_codecs::log::{LogPipe, Piece, Unwrapper, Wrapper};
use guestwire_codecs::{Detector, Undetected};
use guestwire_protocol::Format;

use super::numbering::Counts;
use super::pattern::Pattern;
use super::roster::Roster;
use super::search::Search;
use super::source::{Ending, LogSource, Source, weight};
use crate::follow::pipe::Flow;
use crate::model::{Exit, Outcome, Pipe, RunId, Stop, Update, Usage};

/// How much is kept of a source whose format is unknown, if the log names it and if not.
const ROOM_FOR_NAMED: usize = 1 << 20;
const ROOM_FOR_ONLY: usize = 32 << 20;

const MAX_PASSED_OVER: usize = 16;

#[derive(Debug, Clone)]
pub struct Sources {
    unwrapper: Unwrapper,
    buffer: BytesMut,
    pattern: Pattern,
    search: Search,
    stage: Stage,
    /// How the log ended, as far as that is known.
    ending: Ending,
    roster: Roster,
    /// The lines of a stderr that was stored apart which name no source, until one has a format.
    unclaimed_stderr: Vec<Piece>,
    /// A piece of each source that may have updates from going idle.
    idling: Vec<Piece>,
    leaving: VecDeque<Leaving>,
    passed_over: Vec<Arc<str>>,
    counts: Counts,
    last: Option<LastRun>,
    /// What the other sources spent after their last runs.
    trailing_usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stage {
    Reading,
    /// The exit is known, and pieces may be left.
    Exited,
    /// Every source is leaving.
    Concluding,
}

/// A source that gets no more pieces. Its updates are taken ahead of each step.
#[derive(Debug, Clone)]
struct Leaving {
    source: Source,
    ending: Ending,
    next_step: Step,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Close(Pipe),
    Finish,
    Leave,
}

/// The run that began last, of the sources that have left.
#[derive(Debug, Clone)]
struct LastRun {
    id: Option<RunId>,
    outcome: Arc<Outcome>,
    trailing_usage: Usage,
}

impl Sources {
    pub fn new(unwrapper: Unwrapper, pattern: Pattern) -> Self {
        Self {
            unwrapper,
            buffer: BytesMut::new(),
            search: pattern.format().map_or(Search::Beginning, Search::Found),
            pattern,
            stage: Stage::Reading,
            ending: Ending::default(),
            roster: Roster::default(),
            unclaimed_stderr: Vec::new(),
            idling: Vec::new(),
            leaving: VecDeque::new(),
            passed_over: Vec::new(),
            counts: Counts::default(),
            last: None,
            trailing_usage: Usage::default(),
        }
    }

    /// Deals out a stderr that was stored apart, for as far as it fits into `limit` bytes.
    pub fn with_stderr(mut self, stderr: &[u8], limit: usize) -> Self {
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
                self.deal(piece, Source::push_stderr);
            }
        }
        self
    }

    pub fn wrapper(&self) -> Wrapper {
        self.unwrapper.wrapper()
    }

    pub fn format(&self) -> Option<Format> {
        if let Search::Found(format) = self.search { Some(format) } else { None }
    }

    pub fn last_heard(&self) -> Option<LogSource<'_>> {
        self.leaving.front().map(|leaving| &leaving.source).or(self.roster.current())?.describe()
    }

    pub fn passed_over(&self) -> &[Arc<str>] {
        &self.passed_over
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
        if self.format().is_none() {
            self.search = self.end_search();
        }
        self.find_format()
    }

    /// Once the log has ended, the stop waits for each source's last line.
    pub fn stop(&mut self, stop: Stop) {
        if !self.is_open() {
            self.ending.stop.get_or_insert(stop);
        } else if self.pattern.stop.is_none() {
            self.pattern.stop = Some(stop);
            self.roster.for_each(|source| source.stop(stop));
        }
    }

    pub fn idle(&mut self) {
        self.idling.clear();
        self.roster.for_each(|source| self.idling.extend(source.idle()));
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
        let format = self.format()?;
        loop {
            if let Some(update) = self.next_of_leaving() {
                return Some(update);
            }
            if let Some(source) = self.roster.current_mut()
                && let Some(update) = source.next_update(&mut self.counts)
            {
                return Some(update);
            }
            if let Some(piece) = self.idling.pop() {
                self.deal(piece, |_, _, _| {});
            } else if self.deal_next().is_none() {
                match self.stage {
                    Stage::Reading => return None,
                    Stage::Exited => self.conclude(format),
                    Stage::Concluding => return self.last_outcome().map(Update::Finished),
                }
            }
        }
    }

    fn is_open(&self) -> bool {
        self.ending.flows.stdout == Flow::Open
    }

    fn names_sources(&self) -> bool {
        self.wrapper().names_sources()
    }

    /// Reads up to the piece that gives a source its format.
    fn find_format(&mut self) -> Result<(), Undetected> {
        while self.search.wants_piece()
            && let Some(offset) = self.deal_next()
        {
            self.search.advance_to(offset);
            self.search.skim(self.unwrapper.wrapper(), &self.buffer, self.buffer.len());
        }
        if let Search::GivenUp(why) = &self.search { Err(why.clone()) } else { Ok(()) }
    }

    /// The log has ended, and no source has been sure of its format.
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
        best.map_or_else(Search::GivenUp, Search::Found)
    }

    /// Deals the log's next piece, and gives its offset.
    fn deal_next(&mut self) -> Option<u64> {
        let piece = match self.is_open() {
            true => self.unwrapper.unwrap(&mut self.buffer),
            false => self.unwrapper.unwrap_eof(&mut self.buffer),
        }?;
        let offset = piece.offset;
        let room = if self.names_sources() { ROOM_FOR_NAMED } else { ROOM_FOR_ONLY };
        self.deal(piece, |source, piece, pattern| source.push(piece, pattern, room));
        Some(offset)
    }

    /// Gives a piece to its source, which becomes the current one.
    fn deal(&mut self, piece: Piece, push: impl FnOnce(&mut Source, Piece, &Pattern)) {
        let is_only_source = !self.names_sources() && piece.source.is_none();
        let mut evicted = Vec::new();
        let source = self.roster.turn_to(&piece, &mut evicted);
        if let (true, None, Some(format)) = (is_only_source, source.format(), self.pattern.format())
        {
            source.follow_as(format, &self.pattern);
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
            let mut ending = Ending::default();
            ending.flows.stdout = Flow::Broken("too many other sources came after it".into());
            self.dismiss(source, ending);
        }
    }

    fn dismiss(&mut self, source: Source, ending: Ending) {
        if let Some(format) = source.format() {
            self.search.find(format);
            self.leaving.push_back(Leaving {
                source,
                ending,
                next_step: Step::Close(Pipe::Stdout),
            });
        } else if let Some(name) = source.name()
            && self.passed_over.len() < MAX_PASSED_OVER
            && !self.passed_over.contains(name)
        {
            self.passed_over.push(Arc::clone(name));
        }
    }

    /// Ends every source, in the order of their last runs.
    fn conclude(&mut self, format: Format) {
        self.stage = Stage::Concluding;
        self.roster.for_each(|source| source.end_detection(&self.pattern));
        let mut sources = self.roster.take_all();
        // Input with no record still gets one outcome. The source that said most may tell why.
        if self.last.is_none() && sources.iter().all(|source| source.format().is_none()) {
            sources.sort_by_key(Source::held);
            let mut source = sources.pop().unwrap_or_else(|| self.roster.create(&Piece::default()));
            source.follow_as(format, &self.pattern);
            sources.push(source);
        }
        sources.sort_by_key(|source| source.last_run().map_or(u64::MAX, RunId::get));
        for source in sources {
            self.dismiss(source, Ending { exit: None, thyme_storage: None, ..self.ending.clone() });
        }
        if let Some(last) = self.leaving.back_mut() {
            last.ending = self.ending.clone();
            for piece in self.unclaimed_stderr.drain(..) {
                last.source.push_stderr(piece, &self.pattern);
            }
        }
    }

    fn next_of_leaving(&mut self) -> Option<Update> {
        loop {
            let Leaving { source, ending, next_step } = self.leaving.front_mut()?;
            match (source.next_update(&mut self.counts), *next_step) {
                (Some(Update::Finished(outcome)), _) => {
                    let (id, trailing_usage) = (source.last_run(), source.trailing_usage());
                    self.keep_if_last(LastRun { id, outcome, trailing_usage });
                }
                (Some(update), _) => return Some(update),
                (None, Step::Close(pipe)) => {
                    source.close(pipe, ending.flows.get_mut(pipe));
                    *next_step = match pipe {
                        Pipe::Stdout => Step::Close(Pipe::Stderr),
                        Pipe::Stderr => Step::Finish,
                    };
                }
                (None, Step::Finish) => {
                    source.finish(std::mem::take(ending));
                    *next_step = Step::Leave;
                }
                (None, Step::Leave) => _ = self.leaving.pop_front(),
            }
        }
    }

    fn keep_if_last(&mut self, run: LastRun) {
        let is_last = self.last.as_ref().is_none_or(|last| last.id <= run.id);
        if let Some(earlier) = if is_last { self.last.replace(run) } else { Some(run) } {
            self.trailing_usage += earlier.trailing_usage;
        }
    }

    /// Only this outcome is given again, so it takes the tokens that would be in no other.
    fn last_outcome(&mut self) -> Option<Arc<Outcome>> {
        let mut outcome = self.last.take()?.outcome;
        Arc::make_mut(&mut outcome).usage += self.trailing_usage;
        Some(outcome)
    }
}
