//! What the fuzz targets share.

pub mod activities;
pub mod exports;
pub mod generate;
pub mod laws;
mod moves;
pub mod recipe;

use guestwire_codecs::Decoder;
use guestwire_protocol::Format;
pub use moves::{Move, SESSION_FORMATS};

/// A stream and how to read it. As bytes it is the format's index, options, a seed, and the stream.
#[derive(Debug, Clone, Copy)]
pub struct Case<'a> {
    pub format: Format,
    /// Which of its checks a target makes. It is what the first byte holds beyond the format.
    pub check: usize,
    pub recovery: Option<bool>,
    pub container_log: bool,
    pub max_bytes: Option<usize>,
    /// For choices that a target makes itself.
    pub seed: u8,
    pub stream: &'a [u8],
}

impl<'a> Case<'a> {
    pub const CONTAINER_LOG: u8 = 0b100;

    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (&[format, options, seed], stream) = bytes.split_first_chunk()?;
        Some(Self {
            format: Format::ALL[usize::from(format) % Format::ALL.len()],
            check: usize::from(format) / Format::ALL.len(),
            recovery: (options & 0b10 != 0).then_some(options & 1 != 0),
            container_log: options & Self::CONTAINER_LOG != 0,
            max_bytes: usize::from(options >> 3).checked_sub(1).map(|root| root * root),
            seed,
            stream,
        })
    }

    pub fn decoder(&self) -> Decoder<Format> {
        let mut decoder = Decoder::new(self.format);
        if let Some(recovery) = self.recovery {
            decoder = decoder.with_recovery(recovery);
        }
        if let Some(max_bytes) = self.max_bytes {
            decoder = decoder.with_max_bytes(max_bytes);
        }
        decoder
    }
}
