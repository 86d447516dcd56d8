//! The follower that suits a recording: a stored log, or a guest's own pipes.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;

use guestwire_codecs::Undetected;
use guestwire_protocol::Format;

use super::follower::Follower;
use super::log::{LogFollower, LogSource};
use crate::model::{Activity, ExitFile, Pipe, Stop, Update};
use crate::runs::Detail;

#[doc(hidden)]
#[derive(Debug)]
pub enum Following {
    Log { follower: Box<LogFollower>, is_open: bool },
    Pipes(Box<Follower>),
}

/// What comes next.
#[doc(hidden)]
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every step is an update")]
pub enum Step {
    Update(Update),
    Read(Pipe),
    /// Every file has ended.
    Finish,
}

#[doc(hidden)]
impl Following {
    pub fn log(follower: LogFollower) -> Self {
        Self::Log { follower: Box::new(follower), is_open: true }
    }

    pub fn pipes(follower: Follower) -> Self {
        Self::Pipes(Box::new(follower))
    }

    /// `None` until it is known how the input is to be read.
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Log { follower, .. } => follower.format().filter(|_| !follower.is_sampling()),
            Self::Pipes(follower) => follower.format(),
        }
    }

    pub fn is_wrapped(&self) -> bool {
        matches!(self, Self::Log { follower, .. } if follower.wrapper().is_some())
    }

    #[inline]
    pub fn source(&self) -> Option<LogSource<'_>> {
        if let Self::Log { follower, .. } = self { follower.source() } else { None }
    }

    pub fn passed_over(&self) -> &[Arc<str>] {
        if let Self::Log { follower, .. } = self { follower.passed_over() } else { &[] }
    }

    /// Lets a log's sample end early, if `is_quiet` says that no more is coming for now.
    pub fn pause_if(&mut self, is_quiet: impl FnOnce() -> bool) -> Result<(), Undetected> {
        match self {
            Self::Log { follower, .. } if follower.is_sampling() && is_quiet() => follower.pause(),
            _ => Ok(()),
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
            Self::Pipes(follower) => match follower.needs() {
                Some(pipe) => Step::Read(pipe),
                None => follower.next_update().map_or(Step::Finish, Step::Update),
            },
        }
    }

    /// An update that can be had without the pipe that [`step`](Self::step) asks for, which is quiet.
    pub fn next_update(&mut self) -> Option<Update> {
        match self {
            Self::Log { follower, .. } => follower.next_update(),
            Self::Pipes(follower) => follower.next_update(),
        }
    }

    /// Takes the result of one read, which is empty at the end of a file.
    pub fn take(
        &mut self,
        pipe: Pipe,
        read: Result<&[u8], &dyn Display>,
    ) -> Result<(), Undetected> {
        match self {
            Self::Log { follower, is_open } => {
                *is_open = matches!(read, Ok([_, ..]));
                match read {
                    Ok([]) => follower.close(),
                    Ok(bytes) => follower.feed(bytes),
                    Err(error) => follower.fail(error),
                }
            }
            Self::Pipes(follower) => match read {
                Ok([]) => follower.close(pipe),
                Ok(bytes) => follower.feed(pipe, bytes),
                Err(error) => follower.fail(pipe, error),
            },
        }
    }

    pub fn idle(&mut self) {
        match self {
            Self::Log { follower, .. } => follower.idle(),
            Self::Pipes(follower) => follower.idle(),
        }
    }

    pub fn set_detail(&mut self, detail: Detail) {
        match self {
            Self::Log { follower, .. } => follower.set_detail(detail),
            Self::Pipes(follower) => follower.set_detail(detail),
        }
    }

    pub fn work_ahead(&mut self) {
        match self {
            Self::Log { follower, .. } => follower.work_ahead(),
            Self::Pipes(follower) => follower.work_ahead(),
        }
    }

    #[inline]
    pub fn waiting_activities(&mut self) -> Option<&mut VecDeque<Activity>> {
        match self {
            Self::Log { follower, .. } => follower.waiting_activities(),
            Self::Pipes(follower) => follower.waiting_activities(),
        }
    }

    pub fn replay(&mut self, ending: ExitFile) {
        match self {
            Self::Log { follower, .. } => follower.replay(ending),
            Self::Pipes(follower) => follower.replay(ending),
        }
    }

    pub fn finish(&mut self, ending: ExitFile, storage: Option<String>) -> Result<(), Undetected> {
        match (&mut *self, storage) {
            (Self::Log { follower, .. }, Some(json)) => follower.set_thyme_storage(json),
            (Self::Pipes(follower), Some(json)) => follower.set_thyme_storage(json),
            (_, None) => {}
        }
        if ending.was_stopped {
            match self {
                Self::Log { follower, .. } => follower.stop(Stop::Cancel),
                Self::Pipes(follower) => follower.stop(Stop::Cancel),
            }
        }
        match self {
            Self::Log { follower, .. } => follower.finish(ending.exit),
            Self::Pipes(follower) => follower.finish(ending.exit),
        }
    }
}
