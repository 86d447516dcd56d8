//! Our own decoder under test.

use std::error::Error;

use bytes::BytesMut;
use guestwire_codecs::Decoder;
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
        let mut decoder = Decoder::new(format).with_container_log(options.container_log);
        if let Some(max_bytes) = options.max_bytes {
            decoder = decoder.with_max_bytes(max_bytes);
        }
        if let Some(recover) = options.recover {
            decoder = decoder.with_recovery(recover);
        }
        let whole = decode_in_chunks(decoder.clone(), input, &[usize::MAX]);
        match CHUNKINGS
            .iter()
            .find(|sizes| decode_in_chunks(decoder.clone(), input, sizes) != whole)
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

fn decode_in_chunks(mut decoder: Decoder<Format>, mut input: &[u8], sizes: &[usize]) -> String {
    let (mut buffer, mut items) = (BytesMut::new(), Vec::new());
    for &size in sizes.iter().cycle() {
        let (chunk, rest) = input.split_at(size.min(input.len()));
        buffer.extend_from_slice(chunk);
        items.extend(std::iter::from_fn(|| decoder.decode(&mut buffer)));
        input = rest;
        if input.is_empty() {
            break;
        }
    }
    items.extend(std::iter::from_fn(|| decoder.decode_eof(&mut buffer)));
    items.iter().map(|item| item.to_json() + "\n").collect()
}
