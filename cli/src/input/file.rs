//! The bytes of a log: its files in order, or stdin, unpacked and in UTF-8.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::ProgressBar;

use super::compression::unpack;
use super::growing::GrowingFile;

/// How much of an input without a format is searched for the cause.
const HEAD_LENGTH: usize = 64 << 10;

const QUIET: Duration = Duration::from_millis(100);
/// Long enough for what a guest writes just after its ending.
const IDLE: Duration = Duration::from_secs(1);

pub struct InputFile {
    /// The input's name in messages.
    pub name: String,
    bytes: Box<dyn Read>,
    writer: Writer,
    head: Vec<u8>,
}

/// Who may still be writing an input.
enum Writer {
    /// The input is a plain file.
    Nobody,
    OfStdin,
    OfPipe(File),
    OfGrowingFile(GrowingFile),
}

impl InputFile {
    /// Opens `path`, or stdin if that is `-`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_parts(&[path.into()], None)
    }

    /// Opens a log's parts as one, the oldest first. `progress` follows the reading of the newest.
    pub fn open_parts(parts: &[PathBuf], progress: Option<&ProgressBar>) -> Result<Self> {
        Self::join(parts, |newest| open_raw(newest, progress))
    }

    /// Like [`open_parts`](Self::open_parts), but the end of the newest part is only a pause.
    pub fn open_growing(parts: &[PathBuf]) -> Result<Self> {
        Self::join(parts, |newest| {
            let file = GrowingFile::open(newest)?;
            Ok((Box::new(file.clone()), Writer::OfGrowingFile(file)))
        })
    }

    fn join(
        parts: &[PathBuf],
        open_newest: impl FnOnce(&Path) -> io::Result<(Box<dyn Read>, Writer)>,
    ) -> Result<Self> {
        let (newest, older) = parts.split_last().context("a log needs a file")?;
        let name = if is_stdin(newest) { "<stdin>".into() } else { newest.display().to_string() };
        let (newest, writer) = open_newest(newest)
            .and_then(|(raw, writer)| Ok((unpack(raw)?, writer)))
            .with_context(|| format!("cannot read {name}"))?;
        let older = OlderParts { open: None, unopened: Vec::from(older).into_iter() };
        // UTF-8 passes through untouched, its BOM included, so that offsets count the file's own bytes.
        let bytes = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(older.chain(newest));
        Ok(Self { name, bytes: Box::new(bytes), writer, head: Vec::new() })
    }

    /// The first of the bytes that have been read.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.writer, Writer::OfStdin)
    }

    /// Whether its writer has paused, rather than merely fallen behind.
    pub fn is_quiet(&self) -> bool {
        match &self.writer {
            Writer::Nobody => false,
            Writer::OfStdin => is_quiet(io::stdin()),
            Writer::OfPipe(pipe) => is_quiet(pipe),
            Writer::OfGrowingFile(file) => file.stays_quiet(QUIET),
        }
    }

    /// Whether it is a file that never ends, and has stopped growing for now.
    pub fn is_idle(&self) -> bool {
        matches!(&self.writer, Writer::OfGrowingFile(file) if file.stays_quiet(IDLE))
    }
}

impl Read for InputFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(out)?;
        self.head.extend_from_slice(&out[..length.min(HEAD_LENGTH - self.head.len())]);
        Ok(length)
    }
}

/// The rotated parts of a log. Only one is open at a time.
struct OlderParts {
    open: Option<(PathBuf, Box<dyn Read>)>,
    unopened: std::vec::IntoIter<PathBuf>,
}

impl Read for OlderParts {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let name_part = |path: &Path, error: io::Error| {
            io::Error::new(error.kind(), format!("its part {}: {error}", path.display()))
        };
        loop {
            if let Some((path, part)) = &mut self.open {
                match part.read(out).map_err(|error| name_part(path, error))? {
                    0 => {}
                    length => return Ok(length),
                }
            }
            let Some(path) = self.unopened.next() else { return Ok(0) };
            let part = File::open(&path).and_then(|file| unpack(Box::new(file)));
            self.open = Some((path.clone(), part.map_err(|error| name_part(&path, error))?));
        }
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn open_raw(path: &Path, progress: Option<&ProgressBar>) -> io::Result<(Box<dyn Read>, Writer)> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), Writer::OfStdin));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let writer =
        if metadata.is_file() { Writer::Nobody } else { Writer::OfPipe(file.try_clone()?) };
    let Some(progress) = progress else { return Ok((Box::new(file), writer)) };
    progress.set_length(metadata.len());
    Ok((Box::new(progress.wrap_read(file)), writer))
}

#[cfg(unix)]
fn is_quiet(pipe: impl std::os::fd::AsFd) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let wait = Timespec { tv_sec: 0, tv_nsec: QUIET.subsec_nanos().into() };
    poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&wait)) == Ok(0)
}

#[cfg(not(unix))]
fn is_quiet<T>(_pipe: T) -> bool {
    true
}
