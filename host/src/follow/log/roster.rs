//! The sources of a log that can still get pieces. Their number and their memory are bounded.

use guestwire_codecs::log::Piece;
use guestwire_protocol::Format;

use super::source::SourceFollower;
use crate::recent::{Key, Recent};

/// The most sources that wait beside the current one: those with a format, and those without.
const MAX_FOLLOWED: usize = 4096;
const MAX_UNKNOWN: usize = 256;
/// The most bytes that all waiting sources without a format can hold together.
const MAX_HELD: usize = 64 << 20;

#[derive(Debug, Clone, Default)]
pub struct Roster {
    /// The source of the last piece.
    current: Option<(Key, Box<SourceFollower>)>,
    followed: Recent<Box<SourceFollower>, MAX_FOLLOWED>,
    unknown: Recent<Box<SourceFollower>, MAX_UNKNOWN>,
    /// How many bytes the sources in `unknown` hold.
    held: usize,
    created: u64,
    /// The host's custom formats, which each source's detection also looks for.
    custom_formats: Vec<Format>,
}

impl Roster {
    pub fn new(custom_formats: &[Format]) -> Self {
        Self { custom_formats: custom_formats.into(), ..Self::default() }
    }

    pub fn current(&self) -> Option<&SourceFollower> {
        self.current.as_ref().map(|(_, source)| &**source)
    }

    pub fn current_mut(&mut self) -> Option<&mut SourceFollower> {
        self.current.as_mut().map(|(_, source)| &mut **source)
    }

    /// Makes the source of `piece` the current one. Sources that are dropped to make room are added
    /// to `evicted`.
    pub fn select(
        &mut self,
        piece: &Piece,
        evicted: &mut Vec<SourceFollower>,
    ) -> &mut SourceFollower {
        let current = match self.current.take() {
            Some(current) if current.1.wrote(piece) => current,
            other => {
                let key = Key::of((&piece.source, piece.process));
                let source = self.take_or_create(key, piece);
                if let Some((key, source)) = other {
                    self.set_aside(key, source, evicted);
                }
                (key, source)
            }
        };
        &mut self.current.insert(current).1
    }

    pub fn for_each(&mut self, mut visit: impl FnMut(&mut SourceFollower)) {
        self.followed.for_each(|source| visit(source));
        self.unknown.for_each(|source| visit(source));
        if let Some(source) = self.current_mut() {
            visit(source);
        }
    }

    pub fn take_all(&mut self) -> Vec<SourceFollower> {
        self.held = 0;
        let current = self.current.take().map(|(_, source)| source);
        let sources = self.followed.drain().chain(self.unknown.drain()).chain(current);
        sources.map(|source| *source).collect()
    }

    /// Creates a source without adding it to the roster.
    pub fn create(&mut self, piece: &Piece) -> SourceFollower {
        self.created += 1;
        SourceFollower::of(piece, self.created, &self.custom_formats)
    }

    fn take_or_create(&mut self, key: Key, piece: &Piece) -> Box<SourceFollower> {
        let unknown = self.unknown.remove(key).inspect(|source| self.held -= source.held());
        let known = unknown.or_else(|| self.followed.remove(key));
        known.unwrap_or_else(|| Box::new(self.create(piece)))
    }

    fn set_aside(
        &mut self,
        key: Key,
        source: Box<SourceFollower>,
        evicted: &mut Vec<SourceFollower>,
    ) {
        if source.is_followed() {
            return evicted.extend(self.followed.insert(key, source).map(|oldest| *oldest));
        }
        self.held += source.held();
        let mut oldest = self.unknown.insert(key, source);
        while let Some(source) =
            oldest.take().or_else(|| self.unknown.pop_oldest_if(|_| self.held > MAX_HELD))
        {
            self.held -= source.held();
            evicted.push(*source);
        }
    }
}
