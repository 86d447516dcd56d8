//! Opening a file or stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use guestwire_codecs::log::{Wrapper, WrapperDetector};
use indicatif::ProgressBar;

use super::compression::unpack;

pub const READ_SIZE: usize = 64 * 1024;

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
            .map(to_utf8)
            .with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, bytes })
    }

    /// Whether its lines start with the times of `docker logs`. It reads ahead, and loses nothing.
    pub fn has_timestamps(&mut self) -> bool {
        let (mut detector, mut sample) = (WrapperDetector::new(), Vec::new());
        let mut chunk = vec![0; READ_SIZE];
        let mut rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        while detector.wants_more() {
            match read_some(&mut rest, &mut chunk) {
                Ok([]) => detector.finish(),
                Ok(bytes) => {
                    detector.feed(bytes);
                    sample.extend_from_slice(bytes);
                }
                Err(error) => {
                    detector.finish();
                    rest = Box::new(Failing(Some(error)));
                }
            }
        }
        self.bytes = Box::new(io::Cursor::new(sample).chain(rest));
        detector.wrapper() == Some(Wrapper::Timestamps)
    }
}

/// An error that was met in reading ahead, kept for its turn.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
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

fn to_utf8(plain: Box<dyn Read>) -> Box<dyn Read> {
    // UTF-8 passes through untouched, its BOM included, so that offsets count the file's own bytes.
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain))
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
