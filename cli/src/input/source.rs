//! Opening a file or stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use guestwire_codecs::log::{Unwrapper, WrapperDetector};
use indicatif::ProgressBar;

use super::compression::unpack;
use super::growing::GrowingFile;

pub const READ_SIZE: usize = 128 << 10;

const QUIET: Duration = Duration::from_millis(100);
/// Long enough for what a guest writes just after its ending.
const IDLE: Duration = Duration::from_secs(1);

/// Bytes to read, unpacked and in UTF-8.
pub struct Source {
    /// What messages call it.
    pub name: String,
    pub bytes: Box<dyn Read>,
    writer: Writer,
}

/// Who may still be writing an input.
enum Writer {
    /// It is a plain file.
    Nobody,
    /// It was one, and nothing is left of it to read.
    Closed,
    OfStdin,
    OfPipe(File),
    OfGrowingFile(GrowingFile),
}

/// What the first lines of an input show.
pub enum Head {
    Empty,
    Plain,
    Wrapped(Box<Unwrapper>),
}

impl Source {
    /// Opens `path`, or stdin if it is absent or `-`. `progress` follows the reading of a file.
    pub fn open(path: Option<&Path>, progress: Option<&ProgressBar>) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        let name = path.map_or("<stdin>".into(), |path| path.to_string_lossy().into_owned());
        Self::of_raw(name, open_raw(path, progress))
    }

    /// Opens what is known to be a plain file.
    pub fn open_plain(path: &Path) -> Result<Self> {
        let opened = File::open(path).map(|file| (Box::new(file) as _, Writer::Nobody));
        Self::of_raw(path.to_string_lossy().into_owned(), opened)
    }

    /// Opens a file that never ends.
    pub fn open_growing(path: &Path) -> Result<Self> {
        let opened = GrowingFile::open(path)
            .map(|file| (Box::new(file.clone()) as _, Writer::OfGrowingFile(file)));
        Self::of_raw(path.display().to_string(), opened)
    }

    fn of_raw(name: String, opened: io::Result<(Box<dyn Read>, Writer)>) -> Result<Self> {
        let (bytes, writer) = opened
            .and_then(|(raw, writer)| Ok((to_utf8(unpack(raw)?), writer)))
            .with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, bytes, writer })
    }

    /// Reads what there is, which is nothing at the end of input. A plain file fills `chunk`, unless
    /// it ends, and is then closed at once.
    pub fn read<'a>(&mut self, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let mut length = read_some(&mut self.bytes, chunk)?.len();
        while matches!(self.writer, Writer::Nobody) && (1..chunk.len()).contains(&length) {
            match read_some(&mut self.bytes, &mut chunk[length..]) {
                Ok(more @ [_, ..]) => length += more.len(),
                end => {
                    self.bytes = Box::new(Ending(end.err()));
                    self.writer = Writer::Closed;
                }
            }
        }
        Ok(&chunk[..length])
    }

    /// Whether all of it has been read.
    pub fn is_spent(&self) -> bool {
        matches!(self.writer, Writer::Closed)
    }

    /// Whether its writer has paused, rather than merely fallen behind.
    pub fn is_quiet(&self) -> bool {
        match &self.writer {
            Writer::Nobody | Writer::Closed => false,
            Writer::OfStdin => stdin_is_quiet(),
            Writer::OfPipe(pipe) => is_quiet(pipe),
            Writer::OfGrowingFile(file) => file.stays_quiet(QUIET),
        }
    }

    /// Whether it is a file that never ends, and has stopped growing for now.
    pub fn is_idle(&self) -> bool {
        matches!(&self.writer, Writer::OfGrowingFile(file) if file.stays_quiet(IDLE))
    }

    /// Reads ahead until `detector` has decided, and loses nothing.
    pub fn peek(&mut self, mut detector: WrapperDetector) -> Head {
        let (mut sample, mut chunk) = (Vec::new(), vec![0; READ_SIZE]);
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
                    rest = Box::new(Ending(Some(error)));
                }
            }
            if detector.wants_more() && self.is_quiet() {
                detector.pause();
            }
        }
        let head = match detector.unwrapper() {
            Some(unwrapper) => Head::Wrapped(Box::new(unwrapper)),
            None if sample.is_empty() => Head::Empty,
            None => Head::Plain,
        };
        self.bytes = Box::new(io::Cursor::new(sample).chain(rest));
        head
    }
}

/// The end that was met in reading ahead, with its error if it had one.
struct Ending(Option<io::Error>);

impl Read for Ending {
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

fn open_raw(
    path: Option<&Path>,
    progress: Option<&ProgressBar>,
) -> io::Result<(Box<dyn Read>, Writer)> {
    let Some(path) = path else { return Ok((Box::new(io::stdin()), Writer::OfStdin)) };
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let writer =
        if metadata.is_file() { Writer::Nobody } else { Writer::OfPipe(file.try_clone()?) };
    let Some(progress) = progress else { return Ok((Box::new(file), writer)) };
    progress.set_length(metadata.len());
    Ok((Box::new(progress.wrap_read(file)), writer))
}

fn to_utf8(plain: Box<dyn Read>) -> Box<dyn Read> {
    // UTF-8 passes through untouched, its BOM included, so that offsets count the file's own bytes.
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain))
}

/// Whether stdin's writer has paused, rather than merely fallen behind.
pub fn stdin_is_quiet() -> bool {
    is_quiet(io::stdin())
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
