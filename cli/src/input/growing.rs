//! A file that is still being written, and may be rotated.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use same_file::Handle;

const POLL: Duration = Duration::from_millis(100);

/// It never ends: at the end of the file, a read waits for more.
pub struct GrowingFile {
    path: PathBuf,
    open: Handle,
    is_mid_line: bool,
}

impl GrowingFile {
    pub fn new(path: &Path, file: File) -> io::Result<Self> {
        Ok(Self { path: path.into(), open: Handle::from_file(file)?, is_mid_line: false })
    }

    /// The file that has taken its name. The writer keeps the old one until it writes to that.
    fn successor(&self) -> Option<Handle> {
        let is_written = self.path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        is_written.then(|| Handle::from_path(&self.path).ok())?.filter(|next| *next != self.open)
    }
}

impl Read for GrowingFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut successor = None;
        while let [first, ..] = out {
            let mut file = self.open.as_file();
            if file.metadata()?.len() < file.stream_position()? {
                file.rewind()?;
                // The rest of a torn line went with the truncation.
                if std::mem::take(&mut self.is_mid_line) {
                    *first = b'\n';
                    return Ok(1);
                }
            }
            if let length @ 1.. = file.read(out)? {
                self.is_mid_line = out[length - 1] != b'\n';
                return Ok(length);
            }
            // The old file is read once more after its successor is seen, so its last lines are kept.
            match successor.take() {
                Some(next) => self.open = next,
                None => {
                    thread::sleep(POLL);
                    successor = self.successor();
                }
            }
        }
        Ok(0)
    }
}
