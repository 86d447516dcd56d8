//! Writing a recording's `.stdin` file, and reading it back in step with the guest's output.
//!
//! A replay reads stdout before stderr between any two lines of the file. So the writer adds a line
//! wherever the host went back from stderr to stdout, and the replay has exactly the live order.

use bytes::{Buf, Bytes};

use super::pipe::ItemPipe;
use crate::model::{HostAct, PerPipe, Pipe, PlacedAct};

#[derive(Debug, Clone, Default)]
pub struct JournalWriter {
    /// The lines that the host has yet to store.
    lines: String,
    last_place: PerPipe<u64>,
}

impl JournalWriter {
    pub fn add(&mut self, place: PerPipe<u64>, act: HostAct) {
        self.last_place = place;
        self.lines += &PlacedAct { place, act }.into_line();
    }

    pub fn take_lines(&mut self) -> String {
        std::mem::take(&mut self.lines)
    }

    /// Adds a line if stderr was read since the last one. Call it before each item of stdout, and
    /// at the end.
    pub fn fix_order(&mut self, place: PerPipe<u64>) {
        if place.stderr > self.last_place.stderr {
            self.add(place, HostAct::Read);
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct JournalReader {
    rest: Bytes,
    next: Option<PlacedAct>,
}

/// What comes next in a replay.
#[derive(Debug)]
pub enum Due {
    Act(HostAct),
    Item(Pipe),
    /// An item is due that has not been fed yet.
    MoreBytes,
}

impl JournalReader {
    /// Reads a recording's `.stdin` file. A file in another format, such as a plain copy of stdin,
    /// gives no order and is ignored.
    pub fn new(file: Bytes) -> Self {
        let mut reader = Self { rest: file, next: None };
        reader.next = reader.next_line().and_then(|line| PlacedAct::parse(&line));
        reader
    }

    /// What comes next in the replay, or `None` once the file is used up. `pipes` are the
    /// follower's.
    #[inline]
    pub fn due(&mut self, pipes: &mut PerPipe<ItemPipe>, has_stderr: bool) -> Option<Due> {
        let place = self.next.as_ref()?.place;
        for name in [Pipe::Stdout, Pipe::Stderr].into_iter().take(1 + usize::from(has_stderr)) {
            let (pipe, end) = (pipes.get_mut(name), *place.get(name));
            match pipe.next_end() {
                Some(next_end) if next_end <= end => return Some(Due::Item(name)),
                None if pipe.is_open() && pipe.taken() < end => return Some(Due::MoreBytes),
                _ => {}
            }
        }
        let following = self.next_line().map(|line| {
            let warning =
                "a line of the recording's `.stdin` could not be read, so a prompt may be missing";
            PlacedAct::parse(&line)
                .unwrap_or(PlacedAct { place, act: HostAct::Warn(warning.into()) })
        });
        std::mem::replace(&mut self.next, following).map(|placed| Due::Act(placed.act))
    }

    fn next_line(&mut self) -> Option<Bytes> {
        self.rest.advance(self.rest.len() - self.rest.trim_ascii_start().len());
        let length = memchr::memchr(b'\n', &self.rest).unwrap_or(self.rest.len());
        (length > 0).then(|| self.rest.split_to(length))
    }
}
