//! Unpacking a compressed input.

use std::io::{self, Read};

/// How many bytes niffler looks at. It refuses a shorter input, and hides an error in reading them,
/// so they are read here first.
const MAGIC: usize = 5;

/// Unpacks gzip and zstd, and passes on what is not packed.
pub fn unpack(mut raw: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let mut start = Vec::new();
    // A live guest can pause after a very short line.
    while start.len() < MAGIC && !start.ends_with(b"\n") {
        if raw.by_ref().take(1).read_to_end(&mut start)? == 0 {
            break;
        }
    }
    if let Some(packer) = other_packer(&start) {
        let message = format!("it is packed with {packer}; unpack it first, or use gzip or zstd");
        return Err(io::Error::new(io::ErrorKind::Unsupported, message));
    }
    // niffler takes any text that starts with `BZ` for bzip2.
    let is_text = start.len() < MAGIC || start.starts_with(b"BZ");
    let raw = Box::new(io::Cursor::new(start).chain(raw));
    if is_text {
        return Ok(raw);
    }
    Ok(match niffler::get_reader(raw).map_err(io::Error::other)? {
        (plain, niffler::Format::No) => plain,
        (unpacked, _) => Box::new(Unpacked(unpacked)),
    })
}

/// The name of an unsupported compression that `start` shows, for the error message.
fn other_packer(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [0xFD, b'7', b'z', b'X', ..] => "xz",
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => "bzip2",
        [0x04, 0x22, 0x4D, 0x18, ..] => "lz4",
        [0x50, 0x2A, 0x4D, 0x18, ..] => "pzstd",
        [b'P', b'K', 3, 4, ..] => "zip",
        [b'7', b'z', 0xBC, 0xAF, ..] => "7z",
        [0x1F, 0x9D, ..] => "compress",
        _ => return None,
    })
}

/// A decompressor whose errors say what went wrong. Its own, such as "incomplete frame", do not
/// mention compression.
struct Unpacked(Box<dyn Read>);

impl Read for Unpacked {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::new(
                error.kind(),
                format!("the compressed data is cut or damaged: {error}"),
            ),
        })
    }
}
