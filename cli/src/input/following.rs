//! The follower that suits a recording: one log, or a process's two pipes.

use std::io;

use guestwire_codecs::Undetected;
use guestwire_host::internal::ExitFile;
use guestwire_host::{Follower, LogFollower, Pipe, Stop, Update};
use guestwire_protocol::Format;

pub enum Following {
    Log { follower: LogFollower, is_open: bool },
    Process(Follower),
}

/// What comes next.
pub enum Step {
    Update(Update),
    Read(Pipe),
    /// Every file has ended.
    Finish,
}

impl Following {
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Log { follower, .. } => follower.format(),
            Self::Process(follower) => follower.format(),
        }
    }

    #[inline]
    pub fn step(&mut self) -> Step {
        match self {
            Self::Log { follower, is_open } => match follower.next_update() {
                Some(update) => Step::Update(update),
                None if *is_open => Step::Read(Pipe::Stdout),
                None => Step::Finish,
            },
            Self::Process(follower) => match follower.needs() {
                Some(pipe) => Step::Read(pipe),
                None => follower.next_update().map_or(Step::Finish, Step::Update),
            },
        }
    }

    /// Takes the result of one read, which is empty at the end of a file.
    pub fn take(&mut self, pipe: Pipe, read: Result<&[u8], &io::Error>) -> Result<(), Undetected> {
        match self {
            Self::Log { follower, is_open } => {
                *is_open = matches!(read, Ok([_, ..]));
                match read {
                    Ok([]) => follower.close(),
                    Ok(bytes) => follower.feed(bytes),
                    Err(error) => follower.fail(error),
                }
            }
            Self::Process(follower) => match read {
                Ok([]) => follower.close(pipe),
                Ok(bytes) => follower.feed(pipe, bytes),
                Err(error) => follower.fail(pipe, error),
            },
        }
    }

    pub fn replay(&mut self, ending: ExitFile) {
        match self {
            Self::Log { follower, .. } => follower.replay(ending),
            Self::Process(follower) => follower.replay(ending),
        }
    }

    pub fn finish(&mut self, ending: ExitFile, storage: Option<String>) -> Result<(), Undetected> {
        match (&mut *self, storage) {
            (Self::Log { follower, .. }, Some(json)) => follower.set_thyme_storage(json),
            (Self::Process(follower), Some(json)) => follower.set_thyme_storage(json),
            (_, None) => {}
        }
        match &mut *self {
            _ if !ending.was_stopped => {}
            Self::Log { follower, .. } => follower.stop(Stop::Cancel),
            Self::Process(follower) => follower.stop(Stop::Cancel),
        }
        match self {
            Self::Log { follower, .. } => follower.finish(ending.exit),
            Self::Process(follower) => follower.finish(ending.exit),
        }
    }
}
