//! Checking a log that holds several streams.

use guestwire_codecs::Item;
use guestwire_host::Pipe;
use guestwire_host::recent::{Key, Recent};
use guestwire_protocol::{AnyRecord, Format};

use crate::check::checker::Checker;
use crate::check::finding::Finding;

/// As many sources as a log's follower keeps.
const MAX_SOURCES: usize = 4096;

/// A [`Checker`] for each source of a log, and for each format that a source has in turn.
///
/// Give it the items of a [`LogFollower`](guestwire_host::LogFollower), then call [`finish`](Self::finish).
#[derive(Debug, Default)]
pub struct LogChecker {
    current: Option<Stream>,
    others: Recent<Stream, MAX_SOURCES>,
}

#[derive(Debug)]
struct Stream {
    source: u64,
    format: Format,
    checker: Checker,
}

impl LogChecker {
    /// A checker at the start of a log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Selects the stream that the next items belong to. `source` is the
    /// [number](guestwire_host::LogSource::number) of their source, or 0 in a log without a
    /// wrapper. Returns the findings of any stream that this ends, as when a source changes its
    /// format.
    #[must_use]
    pub fn select(&mut self, source: u64, format: Format) -> Vec<Finding> {
        let mut ended = Vec::new();
        if self.current.as_ref().is_none_or(|stream| stream.source != source) {
            let next = self.others.remove(Key::of(source));
            let last = std::mem::replace(&mut self.current, next);
            ended.extend(last.and_then(|last| self.others.insert(Key::of(last.source), last)));
        }
        ended.extend(self.current.take_if(|stream| stream.format != format));
        self.current.get_or_insert_with(|| Stream {
            source,
            format,
            checker: Checker::new(format),
        });
        ended.into_iter().flat_map(|stream| stream.checker.finish()).collect()
    }

    /// What is wrong with the next item of the selected source. Only the pipes that hold records have rules.
    #[must_use]
    pub fn check(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Vec<Finding> {
        match &mut self.current {
            Some(stream) if pipe == Pipe::Stdout || stream.format.has_records_on_stderr() => {
                stream.checker.check(item)
            }
            _ => Vec::new(),
        }
    }

    /// What is wrong with the log ending here.
    #[must_use]
    pub fn finish(mut self) -> Vec<Finding> {
        self.others.drain().chain(self.current).flat_map(|stream| stream.checker.finish()).collect()
    }
}
