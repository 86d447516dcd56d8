//! One pod, container or unit of a log.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use guestwire_codecs::Undetected;
use guestwire_codecs::log::{LogPipe, Piece};
use guestwire_protocol::{Format, FormatOption};

use super::numbering::{Counts, Numbering};
use crate::follow::detection::{Detection, detector_for};
use crate::follow::follower::Follower;
use crate::follow::pipe::Flow;
use crate::model::{ActivityKind, Exit, PerPipe, Pipe, RunId, Stop, Update, Usage};

/// One stream of a wrapped log: a pod's container, a container, a process of a unit, or a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogSource<'a> {
    /// A number that no other source of the log has.
    pub number: u64,
    /// What the log calls it, if anything. Two processes of one unit share a name.
    pub name: Option<&'a str>,
    /// The format of its records.
    pub format: Format,
}

#[derive(Debug, Clone)]
pub struct SourceFollower {
    name: Option<Arc<str>>,
    process: Option<u32>,
    state: State,
    /// The pieces that the follower has yet to be given. `held` is about how much memory they take.
    pieces: VecDeque<Piece>,
    held: usize,
    /// The unread part of a stderr that was stored apart. Its order relative to `pieces` is
    /// unknown.
    stderr_file: Option<VecDeque<Piece>>,
    numbering: Numbering,
    /// What the source has spent since its last run ended.
    trailing_usage: Usage,
}

#[derive(Debug, Clone)]
enum State {
    Detecting(Box<Detection>),
    Following(Box<Follower>),
    PassedOver(Undetected),
}

/// How a source ends.
#[derive(Debug, Clone, Default)]
pub struct SourceEnd {
    pub flows: PerPipe<Flow>,
    pub stop: Option<Stop>,
    pub exit: Option<Exit>,
    pub options: Vec<FormatOption>,
}

impl SourceFollower {
    /// The source that `piece` names.
    pub fn of(piece: &Piece, number: u64, custom_formats: &[Format]) -> Self {
        Self {
            name: piece.source.clone(),
            process: piece.process,
            state: State::Detecting(Box::new(Detection::new(detector_for(custom_formats)))),
            pieces: VecDeque::new(),
            held: 0,
            stderr_file: None,
            numbering: Numbering::new(number),
            trailing_usage: Usage::default(),
        }
    }

    pub fn wrote(&self, piece: &Piece) -> bool {
        (&self.name, self.process) == (&piece.source, piece.process)
    }

    pub fn name(&self) -> Option<&Arc<str>> {
        self.name.as_ref()
    }

    pub fn format(&self) -> Option<Format> {
        if let State::Following(follower) = &self.state { follower.format() } else { None }
    }

    pub fn describe(&self) -> Option<LogSource<'_>> {
        let (number, name) = (self.numbering.source(), self.name.as_deref());
        Some(LogSource { number, name, format: self.format()? })
    }

    /// Why the source has been passed over, if it has.
    pub fn undetected(&self) -> Option<&Undetected> {
        if let State::PassedOver(undetected) = &self.state { Some(undetected) } else { None }
    }

    pub fn held(&self) -> usize {
        self.held
    }

    pub fn last_run(&self) -> Option<RunId> {
        self.numbering.last_run()
    }

    pub fn trailing_usage(&self) -> Usage {
        self.trailing_usage
    }

    pub fn is_followed(&self) -> bool {
        matches!(self.state, State::Following(_))
    }

    pub fn has_records(&self) -> bool {
        matches!(&self.state, State::Following(follower) if follower.has_records())
    }

    /// Starts following the source with a copy of `pattern`, which must not have been fed.
    pub fn follow_as(&mut self, format: Option<Format>, pattern: &Follower) {
        let mut follower = Box::new(pattern.clone());
        follower.begin(format);
        self.state = State::Following(follower);
    }

    /// Adds a piece. While the source's format is unknown, only the last `room` bytes of whole
    /// lines are kept.
    pub fn push(&mut self, mut piece: Piece, pattern: &Follower, room: usize) {
        self.detect(&piece, pattern);
        match self.state {
            State::Following(_) => {}
            State::Detecting(_) => {
                // The bytes are copied, so that the piece does not keep the whole read buffer
                // alive.
                piece.bytes = Bytes::copy_from_slice(&piece.bytes);
                self.forget_lines(room);
            }
            State::PassedOver(_) => {
                self.pieces = VecDeque::new();
                self.held = 0;
                return;
            }
        }
        // If the log has stderr of its own, the separate file is queued ahead of it, to keep that
        // pipe in order.
        let stderr_file = self.stderr_file.take_if(|_| pipe_of(&piece) == Pipe::Stderr);
        for piece in stderr_file.into_iter().flatten().chain([piece]) {
            self.held += weight(&piece);
            self.pieces.push_back(piece);
        }
    }

    /// Takes a piece of a stderr that was stored apart.
    pub fn push_stderr(&mut self, piece: Piece, pattern: &Follower) {
        self.detect(&piece, pattern);
        self.stderr_file.get_or_insert_default().push_back(piece);
    }

    /// Decides the format from what has come, since no more will.
    pub fn end_detection(&mut self, pattern: &Follower) {
        if let State::Detecting(detection) = &mut self.state {
            detection.close(Pipe::Stdout);
            detection.close(Pipe::Stderr);
            self.decide(pattern);
        }
    }

    /// The source's next update, renumbered for the log.
    pub fn next_update(&mut self, counts: &mut Counts) -> Option<Update> {
        let mut update = self.next_own_update()?;
        match (&mut update, self.name.as_deref()) {
            (Update::Activity(activity), name) => {
                match (&activity.kind, activity.run) {
                    (ActivityKind::Usage { usage, .. }, None) => self.trailing_usage += *usage,
                    (ActivityKind::RunEnd(_), _) => self.trailing_usage = Usage::default(),
                    _ => {}
                }
                self.numbering.apply(activity, name, counts);
            }
            (Update::Finished(outcome), Some(name)) => {
                Arc::make_mut(outcome).source = Some(name.into());
            }
            _ => {}
        }
        Some(update)
    }

    pub fn stop(&mut self, stop: Stop) {
        if let State::Following(follower) = &mut self.state {
            follower.stop(stop);
        }
    }

    pub fn is_detecting(&self) -> bool {
        match &self.state {
            State::Detecting(_) => true,
            State::Following(follower) => follower.is_detecting(),
            State::PassedOver(_) => false,
        }
    }

    pub fn pause(&mut self, pattern: &Follower) {
        match &mut self.state {
            State::Detecting(detection) => detection.pause(),
            State::Following(follower) => follower.pause(),
            State::PassedOver(_) => {}
        }
        self.decide(pattern);
    }

    pub fn idle(&mut self) {
        if let State::Following(follower) = &mut self.state {
            follower.idle();
        }
    }

    /// An empty piece that names this source, by which the roster can find it again.
    pub fn label(&self) -> Piece {
        let mut piece = Piece::default();
        (piece.source, piece.process) = (self.name.clone(), self.process);
        piece
    }

    /// Ends a pipe. Call it once the source has given every update.
    pub fn close(&mut self, pipe: Pipe, flow: Flow) {
        if let State::Following(follower) = &mut self.state {
            // Only a follower that is still detecting can fail.
            _ = follower.end(pipe, flow);
        }
    }

    /// Finishes the source's follower. Call it once both pipes are closed and the source has given
    /// every update.
    pub fn finish(&mut self, ending: SourceEnd) {
        let State::Following(follower) = &mut self.state else { return };
        if let Some(stop) = ending.stop {
            follower.stop(stop);
        }
        ending.options.into_iter().for_each(|option| follower.set_option(option));
        _ = follower.finish(ending.exit);
    }

    /// The follower's next update. A pipe is fed its next piece only when the items of the last
    /// piece are taken.
    fn next_own_update(&mut self) -> Option<Update> {
        let State::Following(follower) = &mut self.state else { return None };
        loop {
            // The follower merges two files by their records, and so must see the next item of each.
            let needed = self.stderr_file.as_ref().and_then(|_| follower.needs());
            if needed == Some(Pipe::Stderr)
                && let Some(piece) = self.stderr_file.as_mut().and_then(VecDeque::pop_front)
            {
                follower.feed_piece(Pipe::Stderr, &piece);
                continue;
            }
            if needed != Some(Pipe::Stdout)
                && let Some(update) = follower.next_update()
            {
                return Some(update);
            }
            let piece = self.pieces.pop_front()?;
            self.held -= weight(&piece);
            follower.feed_piece(pipe_of(&piece), &piece);
        }
    }

    fn detect(&mut self, piece: &Piece, pattern: &Follower) {
        if let State::Detecting(detection) = &mut self.state
            && !piece.is_stdin
        {
            detection.feed(pipe_of(piece), &piece.bytes);
            self.decide(pattern);
        }
    }

    /// Follows the source or passes it over, if detection has an answer. If the host named a
    /// format, a record of any format shows that the source is a guest.
    fn decide(&mut self, pattern: &Follower) {
        let State::Detecting(detection) = &self.state else { return };
        match (detection.format(), pattern.format()) {
            (Ok(found), named) => self.follow_as(named.or(Some(found)), pattern),
            (Err(tie), named @ Some(_)) if !tie.candidates().is_empty() => {
                self.follow_as(named, pattern);
            }
            (Err(_), _) if detection.wants_more(Pipe::Stdout) => {}
            (Err(undetected), _) => self.state = State::PassedOver(undetected),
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

pub fn weight(piece: &Piece) -> usize {
    size_of::<Piece>() + piece.bytes.len()
}
