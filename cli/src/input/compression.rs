//! Unpacking a compressed input, which is known by its first bytes.

use std::io::{self, BufRead, BufReader, Read};

use flate2::read::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// No magic number below is longer.
const MAGIC: u64 = 4;

pub fn unpack(mut raw: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let mut start = Vec::new();
    raw.by_ref().take(MAGIC).read_to_end(&mut start)?;
    let raw = io::Cursor::new(start.clone()).chain(raw);
    let other = match start[..] {
        [0x1F, 0x8B, ..] => return Ok(Box::new(MultiGzDecoder::new(raw))),
        // The second is a skippable frame, with which `pzstd` starts.
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => {
            let (packed, frame) = (BufReader::new(raw), FrameDecoder::new());
            return Ok(Box::new(Zstd { packed, frame, place: Place::BetweenFrames }));
        }
        [0xFD, b'7', b'z', b'X'] => "xz",
        [b'B', b'Z', b'h', b'1'..=b'9'] => "bzip2",
        [0x04, 0x22, 0x4D, 0x18] => "lz4",
        [b'P', b'K', 3, 4] => "zip",
        [b'7', b'z', 0xBC, 0xAF] => "7z",
        [0x1F, 0x9D, ..] => "compress",
        _ => return Ok(Box::new(raw)),
    };
    let message = format!("it is packed with {other}; unpack it first, or use gzip or zstd");
    Err(io::Error::new(io::ErrorKind::Unsupported, message))
}

/// Every frame of a zstd file. The library's own reader stops after the first.
struct Zstd<R> {
    packed: BufReader<R>,
    frame: FrameDecoder,
    place: Place,
}

enum Place {
    BetweenFrames,
    InFrame,
    /// The error comes once what was unpacked ahead of it is out.
    Broken(String),
}

impl<R: Read> Zstd<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.init(&mut self.packed) {
            Ok(()) => self.place = Place::InFrame,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => _ = io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())?,
            Err(error) => return Err(damaged(&error.to_string())),
        }
        Ok(())
    }

    fn read_block(&mut self) {
        /// An empty last block, and room for a checksum.
        const END: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];
        let one = || BlockDecodingStrategy::UptoBlocks(1);
        if let Err(error) = self.frame.decode_blocks(&mut self.packed, one()) {
            self.place = Place::Broken(error.to_string());
            // The decoder keeps its window back until the frame ends.
            _ = self.frame.decode_blocks(&END[..], one());
        }
    }
}

impl<R: Read> Read for Zstd<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            match &self.place {
                Place::Broken(why) => return Err(damaged(why)),
                Place::BetweenFrames if self.packed.fill_buf()?.is_empty() => return Ok(0),
                Place::BetweenFrames => self.start_frame()?,
                Place::InFrame if !self.frame.is_finished() => self.read_block(),
                Place::InFrame => {
                    let stored = self.frame.get_checksum_from_data();
                    if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                        return Err(damaged("its checksum is wrong"));
                    }
                    self.place = Place::BetweenFrames;
                }
            }
        }
        self.frame.read(out)
    }
}

fn damaged(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the zstd data is cut or damaged: {why}"))
}
