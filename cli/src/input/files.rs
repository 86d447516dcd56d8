//! The one or two files of a recorded run, read as their follower asks.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use guestwire_codecs::Undetected;
use guestwire_codecs::log::{Unwrapper, WrapperDetector};
use guestwire_host::Pipe;
use guestwire_host::internal::{Following, Step};
use guestwire_protocol::Format;
use indicatif::ProgressBar;

use super::hints::{HINT_SAMPLE, Unwrapping, explain_undetected};
use super::source::{Head, READ_SIZE, Source};

thread_local! {
    /// To clear a buffer for each of many small files would cost more than to read them.
    static CHUNK: RefCell<Vec<u8>> = RefCell::new(vec![0; READ_SIZE]);
}

pub struct Files {
    stdout: Source,
    stderr: Option<Source>,
    /// How many bytes have been read.
    length: u64,
    /// The start of stdout, to explain why it has no format.
    head: Vec<u8>,
    /// Held back until all that was read before it is out.
    error: Option<anyhow::Error>,
}

impl Files {
    pub fn new(stdout: Source, stderr: Option<Source>) -> Self {
        Self { stdout, stderr, length: 0, head: Vec::new(), error: None }
    }

    pub fn open(
        stdout: Option<&Path>,
        stderr: Option<&Path>,
        progress: Option<&ProgressBar>,
    ) -> Result<Self> {
        let stdout = Source::open(stdout, progress)?;
        Ok(Self::new(stdout, stderr.map(|path| Source::open(Some(path), None)).transpose()?))
    }

    pub fn name(&self) -> &str {
        &self.stdout.name
    }

    pub fn is_idle(&self) -> bool {
        self.stdout.is_idle()
    }

    pub fn has_stderr(&self) -> bool {
        self.stderr.is_some()
    }

    /// A guest may stamp its own stderr, so that counts only if stdout is empty.
    pub fn unwrapper(&mut self, detector: WrapperDetector) -> Option<Unwrapper> {
        let head = match self.stdout.peek(detector.clone()) {
            Head::Empty => self.stderr.as_mut()?.peek(detector),
            head => head,
        };
        if let Head::Wrapped(unwrapper) = head { Some(*unwrapper) } else { None }
    }

    /// All of stderr, up to `limit` bytes.
    pub fn take_stderr(&mut self, limit: usize) -> Vec<u8> {
        let mut stderr = Vec::new();
        if let Some(Source { name, bytes, .. }) = self.stderr.take()
            && let Err(error) = bytes.take(limit as u64).read_to_end(&mut stderr)
        {
            self.error = Some(cannot_read(&name, error));
        }
        stderr
    }

    /// Reads no more than it takes, since the input may be live.
    pub fn read_to_format(
        &mut self,
        follower: &mut Following,
        unwrapping: Unwrapping,
    ) -> Result<Format> {
        loop {
            if let Some(format) = follower.format() {
                return Ok(format);
            }
            let pipe = if let Step::Read(pipe) = follower.step() { pipe } else { Pipe::Stdout };
            let read = self.read(pipe, follower);
            if let Err(undetected) =
                read.and_then(|()| follower.pause_if(|| self.stdout.is_quiet()))
            {
                let explain = || explain_undetected(&undetected, &self.head, unwrapping);
                let cause = self.error.take().unwrap_or_else(explain);
                return Err(cause.context(format!("cannot tell the format of {}", self.name())));
            }
        }
    }

    /// Reads one pipe's file once.
    pub fn read(&mut self, pipe: Pipe, follower: &mut Following) -> Result<(), Undetected> {
        let source = match (pipe, &mut self.stderr) {
            (Pipe::Stderr, Some(stderr)) => stderr,
            _ => &mut self.stdout,
        };
        CHUNK.with_borrow_mut(|chunk| match source.read(chunk) {
            Ok(bytes) => {
                self.length += bytes.len() as u64;
                let result = follower.take(pipe, Ok(bytes));
                if follower.format().is_none()
                    && pipe == Pipe::Stdout
                    && self.head.len() < HINT_SAMPLE
                {
                    self.head.extend_from_slice(bytes);
                }
                result
            }
            Err(error) => {
                let result = follower.take(pipe, Err(&error));
                self.error = Some(cannot_read(&source.name, error));
                result
            }
        })
    }

    /// How long they are, if they have been read to their ends.
    pub fn spent_length(&self) -> Option<u64> {
        (self.stdout.is_spent() && self.stderr.is_none()).then_some(self.length)
    }

    /// Whether they could be read to their ends.
    pub fn into_result(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)
    }
}

fn cannot_read(name: &str, error: io::Error) -> anyhow::Error {
    anyhow::Error::new(error).context(format!("cannot read {name}"))
}
