//! Opening a file or stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use indicatif::ProgressBar;

pub const READ_SIZE: usize = 64 * 1024;

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// Bytes to read, unpacked and in UTF-8.
pub struct Source {
    /// What messages call it.
    pub name: String,
    pub bytes: Box<dyn Read>,
}

impl Source {
    /// Opens `path`, or stdin if it is absent or `-`. `progress` follows the reading of a file.
    pub fn open(path: Option<&Path>, progress: Option<&ProgressBar>) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
        let bytes = open_raw(path, progress)
            .and_then(unpack)
            .with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, bytes })
    }
}

/// Reads once. The result is empty at the end of input.
pub fn read_some<'a>(source: &mut dyn Read, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    loop {
        match source.read(chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            length => return Ok(&chunk[..length?]),
        }
    }
}

fn open_raw(path: Option<&Path>, progress: Option<&ProgressBar>) -> io::Result<Box<dyn Read>> {
    Ok(match (path.map(File::open).transpose()?, progress) {
        (None, _) => Box::new(io::stdin()),
        (Some(file), None) => Box::new(file),
        (Some(file), Some(progress)) => {
            progress.set_length(file.metadata()?.len());
            Box::new(progress.wrap_read(file))
        }
    })
}

fn unpack(mut raw: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let mut start = Vec::new();
    raw.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_gzip = start == GZIP_MAGIC;
    let raw = io::Cursor::new(start).chain(raw);
    let plain: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(raw)) } else { Box::new(raw) };
    // UTF-8 passes through untouched, its BOM included, so that offsets count the file's own bytes.
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain)))
}

/// Whether stdin's writer has paused, rather than merely fallen behind.
pub fn stdin_is_quiet() -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        poll(
            &mut [PollFd::new(&io::stdin(), PollFlags::IN)],
            Some(&Timespec { tv_sec: 0, tv_nsec: 100_000_000 }),
        ) == Ok(0)
    }
    #[cfg(not(unix))]
    true
}
