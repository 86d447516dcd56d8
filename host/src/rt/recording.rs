//! A guest's raw output and its ending, as files.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::follow::PerPipe;
use crate::model::{Exit, ExitFile, Pipe};

/// It writes in the supervising task. A write to a local file is short, and must not be reordered or lost.
pub struct Recording {
    pipes: PerPipe<NamedFile>,
    exit: NamedFile,
}

impl Recording {
    pub fn create(prefix: &Path) -> io::Result<Self> {
        let file = |extension| NamedFile::create(prefix.with_added_extension(extension));
        Ok(Self {
            pipes: PerPipe { stdout: file("stdout")?, stderr: file("stderr")? },
            exit: file("exit")?,
        })
    }

    pub fn write(&mut self, pipe: Pipe, bytes: &[u8]) -> io::Result<()> {
        self.pipes.get_mut(pipe).write(bytes)
    }

    pub fn finish(mut self, exit: Option<Exit>, was_stopped: bool) -> io::Result<()> {
        self.exit.write(ExitFile { exit, was_stopped }.to_string().as_bytes())
    }
}

struct NamedFile {
    file: File,
    path: PathBuf,
}

impl NamedFile {
    fn create(path: PathBuf) -> io::Result<Self> {
        let file = File::create(&path).map_err(|error| cannot_write(&path, &error))?;
        Ok(Self { file, path })
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).map_err(|error| cannot_write(&self.path, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write the recording {}: {error}", path.display()))
}
