//! A guest's raw output, its input and its ending, as files.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
#[cfg(unix)]
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::model::{ExitFile, Gap, PerPipe, Pipe};

/// Only the owner may read a recording, since it holds the guest's raw output with every secret in it.
#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

/// The files are written with blocking calls in the supervising task. A write to a local file is
/// short, and must not be reordered or lost.
pub struct Recording {
    pipes: PerPipe<NamedFile>,
    stdin: NamedFile,
    exit: NamedFile,
}

impl Recording {
    /// Makes sure that the files can be written. They stay as they were until
    /// [`begin`](Self::begin) is called.
    pub fn open(prefix: &Path) -> io::Result<Self> {
        let file = |extension| NamedFile::open(prefix.with_added_extension(extension));
        Ok(Self {
            pipes: PerPipe { stdout: file("stdout")?, stderr: file("stderr")? },
            stdin: file("stdin")?,
            exit: file("exit")?,
        })
    }

    /// Empties any earlier recording, and marks this one as unfinished in case the host dies before
    /// the guest ends.
    pub fn begin(&mut self) -> io::Result<()> {
        let unfinished = ExitFile { gap: Some(Gap::Unfinished), ..ExitFile::default() };
        self.exit.replace(&unfinished.to_string())?;
        self.stdin.replace("")?;
        self.pipes.stdout.replace("")?;
        self.pipes.stderr.replace("")
    }

    pub fn write(&mut self, pipe: Pipe, bytes: &[u8]) -> io::Result<()> {
        self.pipes.get_mut(pipe).append(bytes)
    }

    pub fn write_stdin(&mut self, lines: &str) -> io::Result<()> {
        self.stdin.append(lines.as_bytes())
    }

    pub fn finish(mut self, ending: ExitFile) -> io::Result<()> {
        self.exit.replace(&ending.to_string())
    }
}

struct NamedFile {
    file: File,
    path: PathBuf,
    /// Whether the file was created only to check that it can be written. If so, it is removed on drop.
    is_placeholder: bool,
}

impl NamedFile {
    fn open(path: PathBuf) -> io::Result<Self> {
        let is_placeholder = path.symlink_metadata().is_err();
        let mut options = File::options();
        #[cfg(unix)]
        options.mode(OWNER_ONLY);
        let file = options.write(true).create(true).truncate(false).open(&path);
        Ok(Self { file: file.map_err(|error| cannot_write(&path, &error))?, path, is_placeholder })
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).map_err(|error| cannot_write(&self.path, &error))
    }

    fn replace(&mut self, text: &str) -> io::Result<()> {
        self.is_placeholder = false;
        let mut replace = || {
            // A device or a named pipe cannot be truncated.
            if self.file.metadata()?.is_file() {
                // The file of an earlier recording may be readable by other users.
                #[cfg(unix)]
                self.file.set_permissions(fs::Permissions::from_mode(OWNER_ONLY))?;
                self.file.set_len(0)?;
                self.file.rewind()?;
            }
            self.file.write_all(text.as_bytes())
        };
        replace().map_err(|error| cannot_write(&self.path, &error))
    }
}

impl Drop for NamedFile {
    fn drop(&mut self) {
        if self.is_placeholder {
            _ = fs::remove_file(&self.path);
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write the recording {}: {error}", path.display()))
}
