//! One pod, container or unit of a log.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use guestwire_codecs::log::{LogPipe, Piece};
use guestwire_codecs::{Detector, Undetected};
use guestwire_protocol::Format;
use guestwire_protocol::internal::Stderr;

use super::numbering::{Counts, Numbering};
use crate::follow::follower::Follower;
use crate::follow::pipe::{Flow, PerPipe};
use crate::model::{Exit, Pipe, RunId, Update};

#[derive(Debug, Clone)]
pub struct Source {
    name: Option<Arc<str>>,
    process: Option<u32>,
    state: State,
    /// What its follower has yet to be given, and about how much memory that takes.
    pieces: VecDeque<Piece>,
    held: usize,
    numbering: Numbering,
}

#[derive(Debug, Clone)]
enum State {
    Detecting(Box<PerPipe<Detector>>),
    Following(Follower),
    PassedOver(Undetected),
}

/// How a source ends.
#[derive(Debug, Clone, Default)]
pub struct Ending {
    pub flow: Flow,
    pub exit: Option<Exit>,
    pub thyme_storage: Option<String>,
}

impl Source {
    /// The source that `piece` names.
    pub fn of(piece: &Piece) -> Self {
        Self {
            name: piece.source.clone(),
            process: piece.process,
            state: State::Detecting(Box::default()),
            pieces: VecDeque::new(),
            held: 0,
            numbering: Numbering::default(),
        }
    }

    pub fn wrote(&self, piece: &Piece) -> bool {
        (&self.name, self.process) == (&piece.source, piece.process)
    }

    pub fn format(&self) -> Option<Format> {
        if let State::Following(follower) = &self.state { follower.format() } else { None }
    }

    /// Why it has been passed over, if it has.
    pub fn undetected(&self) -> Option<&Undetected> {
        if let State::PassedOver(undetected) = &self.state { Some(undetected) } else { None }
    }

    pub fn held(&self) -> usize {
        self.held
    }

    pub fn last_run(&self) -> Option<RunId> {
        self.numbering.last_run()
    }

    pub fn follow_as(&mut self, format: Format, pattern: &Follower) {
        self.state = State::Following(pattern.for_source(format));
    }

    /// While its format is unknown, it keeps only the last `room` bytes of whole lines.
    pub fn push(&mut self, mut piece: Piece, pattern: &Follower, room: usize) {
        match &mut self.state {
            State::PassedOver(_) => return,
            State::Following(_) => {}
            State::Detecting(detectors) => {
                detectors.get_mut(pipe_of(&piece)).feed(&piece.bytes);
                // A copy, so that it does not keep a whole read alive.
                piece.bytes = Bytes::copy_from_slice(&piece.bytes);
                self.decide(pattern);
                if let State::Detecting(_) = self.state {
                    self.forget_lines(room);
                }
            }
        }
        self.held += weight(&piece);
        self.pieces.push_back(piece);
    }

    /// Nothing more comes, so less evidence of a format will do.
    pub fn end_detection(&mut self, pattern: &Follower) {
        if let State::Detecting(detectors) = &mut self.state {
            detectors.stdout.finish();
            detectors.stderr.finish();
            self.decide(pattern);
        }
    }

    /// Its next update, in the log's numbers. It gives all of one piece's before it reads another.
    pub fn next_update(&mut self, counts: &mut Counts) -> Option<Update> {
        let State::Following(follower) = &mut self.state else { return None };
        let mut update = loop {
            if let Some(update) = follower.next_update() {
                break update;
            }
            let piece = self.pieces.pop_front()?;
            self.held -= weight(&piece);
            follower.feed_piece(pipe_of(&piece), &piece);
        };
        match (&mut update, self.name.as_deref()) {
            (Update::Activity(activity), name) => self.numbering.apply(activity, name, counts),
            (Update::Finished(outcome), Some(name)) => {
                Arc::make_mut(outcome).source = Some(name.into());
            }
            _ => {}
        }
        Some(update)
    }

    /// Call once it has given every update.
    pub fn finish(&mut self, ending: Ending) {
        let State::Following(follower) = &mut self.state else { return };
        if let Some(json) = ending.thyme_storage {
            follower.set_thyme_storage(json);
        }
        // Only a follower that lacks a format can fail.
        if let Flow::Broken(error) = ending.flow {
            _ = follower.fail(Pipe::Stdout, error);
        }
        _ = follower.finish(ending.exit);
    }

    fn decide(&mut self, pattern: &Follower) {
        let State::Detecting(detectors) = &self.state else { return };
        let PerPipe { stdout, stderr } = &**detectors;
        let on_stderr = stderr.format().ok().filter(|format| format.stderr() == Stderr::Records);
        match (on_stderr.map_or_else(|| stdout.format(), Ok), pattern.format()) {
            (Ok(found), named) => self.follow_as(named.unwrap_or(found), pattern),
            (Err(tie), Some(named)) if !tie.candidates().is_empty() => {
                self.follow_as(named, pattern)
            }
            (Err(_), _) if stdout.wants_more() => {}
            (Err(undetected), _) => {
                self.state = State::PassedOver(undetected);
                self.pieces = VecDeque::new();
                self.held = 0;
            }
        }
    }

    /// Drops the oldest lines. It stops at one that is still open, which may be a long record.
    fn forget_lines(&mut self, room: usize) {
        let is_between_lines = self.pieces.back().is_some_and(|piece| piece.bytes.ends_with(b"\n"));
        while is_between_lines && self.held > room {
            while let Some(piece) = self.pieces.pop_front() {
                self.held -= weight(&piece);
                if piece.bytes.ends_with(b"\n") {
                    break;
                }
            }
        }
    }
}

/// A log that does not keep the pipes apart counts as stdout.
fn pipe_of(piece: &Piece) -> Pipe {
    if piece.pipe == Some(LogPipe::Stderr) { Pipe::Stderr } else { Pipe::Stdout }
}

fn weight(piece: &Piece) -> usize {
    size_of::<Piece>() + piece.bytes.len()
}
