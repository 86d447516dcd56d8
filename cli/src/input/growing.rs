//! A file that is still being written, and may be rotated.

use std::cell::RefCell;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use same_file::Handle;

const POLL: Duration = Duration::from_millis(100);

/// A reader that never ends: at the end of the file, a read waits for more. Clones share their
/// position.
#[derive(Clone)]
pub struct GrowingFile(Rc<RefCell<Tail>>);

struct Tail {
    path: PathBuf,
    open: Handle,
    line: Line,
}

/// The line that was read last.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Whole,
    Open,
    /// The file was truncated in mid-line, so what comes next must not be joined to that line.
    Torn,
}

impl GrowingFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let tail = Tail { path: path.into(), open: Handle::from_path(path)?, line: Line::Whole };
        Ok(Self(Rc::new(RefCell::new(tail))))
    }

    /// Whether nothing comes for this long. An error is left for the next read.
    pub fn stays_quiet(&self, time: Duration) -> bool {
        let start = Instant::now();
        while matches!(self.0.borrow_mut().has_more(), Ok(false)) {
            if start.elapsed() >= time {
                return true;
            }
            thread::sleep(POLL);
        }
        false
    }
}

impl Tail {
    fn has_more(&mut self) -> io::Result<bool> {
        // A writer keeps using the old file until it writes to a new one. Looking for the new file
        // first ensures that the old one's length is final.
        let successor = self.successor();
        let mut file = self.open.as_file();
        let (length, position) = (file.metadata()?.len(), file.stream_position()?);
        if length < position {
            file.rewind()?;
            self.line = if self.line == Line::Whole { Line::Whole } else { Line::Torn };
            return Ok(length > 0);
        }
        if let Some(successor) = successor.filter(|_| length == position) {
            self.open = successor;
            return Ok(true);
        }
        Ok(length > position)
    }

    /// Another file that has taken this one's name, and is not empty.
    fn successor(&self) -> Option<Handle> {
        self.path.metadata().ok().filter(|found| found.is_file() && found.len() > 0)?;
        Handle::from_path(&self.path).ok().filter(|next| *next != self.open)
    }
}

impl Read for GrowingFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut tail = self.0.borrow_mut();
        while !out.is_empty() {
            let length = match (tail.has_more()?, tail.line) {
                (false, _) => 0,
                (true, Line::Torn) => b"\n".as_slice().read(out)?,
                (true, _) => tail.open.as_file().read(out)?,
            };
            if let Some(last) = out[..length].last() {
                tail.line = if *last == b'\n' { Line::Whole } else { Line::Open };
                return Ok(length);
            }
            thread::sleep(POLL);
        }
        Ok(0)
    }
}
