//! Our own decoder under test.

use std::error::Error;

use guestwire_codecs::Decoder;
use guestwire_host::{Follower, Pipe, Update};
use guestwire_protocol::Format;

use super::{Implementation, Options};

/// The sizes of the reads, each list in a cycle.
const CHUNKINGS: [&[usize]; 4] = [&[1], &[2, 3, 5, 7], &[61, 1, 251], &[4096]];

/// guestwire's decoder. It reads each input whole, bytewise and in several other chunkings, which must agree.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Reference {}

impl Reference {
    /// The decoder of this release.
    pub fn new() -> Self {
        Self {}
    }
}

impl Implementation for Reference {
    fn decode(
        &mut self,
        format: Format,
        options: &Options,
        input: &[u8],
    ) -> Result<String, Box<dyn Error + Send + Sync>> {
        let mut decoder = Decoder::new(format);
        if let Some(max_bytes) = options.max_bytes {
            decoder = decoder.with_max_bytes(max_bytes);
        }
        if let Some(recover) = options.recover {
            decoder = decoder.with_recovery(recover);
        }
        let follower = Follower::new(decoder).with_container_log(options.container_log);
        let whole = decode_in_chunks(follower.clone(), input, &[usize::MAX]);
        match CHUNKINGS
            .iter()
            .find(|sizes| decode_in_chunks(follower.clone(), input, sizes) != whole)
        {
            Some(sizes) => {
                Err(format!("reads of {sizes:?} bytes give other items than one read").into())
            }
            None => Ok(whole),
        }
    }

    fn is_guestwire(&self) -> bool {
        true
    }
}

fn decode_in_chunks(mut follower: Follower, mut input: &[u8], sizes: &[usize]) -> String {
    let mut items = String::new();
    for &size in sizes.iter().cycle() {
        let (chunk, rest) = input.split_at(size.min(input.len()));
        // Only a follower that detects its format can fail.
        _ = if chunk.is_empty() {
            follower.finish(None)
        } else {
            follower.feed(Pipe::Stdout, chunk)
        };
        for update in follower.updates() {
            if let Update::Item(_, item) = update {
                items.extend([&item.to_json(), "\n"]);
            }
        }
        input = rest;
        if chunk.is_empty() {
            break;
        }
    }
    items
}
