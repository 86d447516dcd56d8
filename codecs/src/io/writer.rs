use std::fs::OpenOptions;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use guestwire_protocol::format::{Compose, Thyme};
use guestwire_protocol::{Json, Record, Text, WireFormat, compose, thyme};

use crate::{Control, Encoder};

/// Writes as a guest: each call is one write and a flush. Share it between threads by reference.
///
/// ```
/// use guestwire_codecs::{Writer, protocol::format::Compose};
///
/// let out = Writer::stdout(Compose);
/// out.log("build started", serde_json::json!({"target": "site"}))?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<F, W = io::Stdout> {
    encoder: Encoder<F>,
    sink: Mutex<W>,
}

impl<F: WireFormat> Writer<F> {
    /// Writes to stdout. A `println!` on another thread cannot get inside a record.
    pub fn stdout(format: F) -> Self {
        Self::new(format, io::stdout())
    }
}

impl<F: WireFormat> Writer<F, io::Stderr> {
    /// Writes to stderr, where agent-compose's workflow events and AgentsKit's flow events go.
    pub fn stderr(format: F) -> Self {
        Self::new(format, io::stderr())
    }
}

impl<F: WireFormat, W: Write> Writer<F, W> {
    /// Writes `format` to `sink`.
    pub fn new(format: F, sink: W) -> Self {
        Self { encoder: Encoder::new(format), sink: Mutex::new(sink) }
    }

    /// Starts every record with a newline. See [`Encoder::with_fresh_line`].
    #[must_use]
    pub fn with_fresh_line(self, fresh_line: bool) -> Self {
        Self { encoder: self.encoder.with_fresh_line(fresh_line), ..self }
    }

    /// Writes one record, with the current time if it has a field for that which is unset.
    ///
    /// # Errors
    ///
    /// The sink's error, or an [`EncodeError`](crate::EncodeError) inside an
    /// [`io::ErrorKind::InvalidInput`].
    pub fn write(&self, mut record: F::Record) -> io::Result<()> {
        record.fill_time(SystemTime::now());
        self.send(&self.encoder.frame_record(&record)?)
    }

    /// Writes plain text as a line of its own.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write). Text that would be read as a record is refused.
    pub fn write_text(&self, text: &str) -> io::Result<()> {
        self.send(&self.encoder.frame_text(text)?)
    }

    /// Writes a control line, such as an SSE ping.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn write_control(&self, control: Control) -> io::Result<()> {
        self.send(&self.encoder.frame_control(control)?)
    }

    /// The sink.
    pub fn into_inner(self) -> W {
        self.sink.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, frame: &str) -> io::Result<()> {
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        sink.write_all(frame.as_bytes())?;
        sink.flush()
    }
}

impl<W: Write> Writer<Compose, W> {
    /// Writes what the SDK's `runtime.log(message, payload)` does.
    ///
    /// # Errors
    ///
    /// If writing to the sink fails.
    pub fn log(&self, message: impl Into<Text>, payload: impl Into<Json>) -> io::Result<()> {
        self.write(compose::RuntimeLog::new(message).with_payload(payload).into())
    }
}

impl<W: Write> Writer<Thyme, W> {
    /// Writes what the cloud wrapper's logger does.
    ///
    /// # Errors
    ///
    /// If writing to the sink fails.
    pub fn log(&self, level: thyme::LogLevel, message: impl Into<Text>) -> io::Result<()> {
        self.write(thyme::Log::new(level, message).into())
    }
}

/// Appends one record to a file such as a step log or a session file, and creates the file if need be.
///
/// If an earlier writer died in mid-line, that line is closed first, so that it costs no further
/// record. Times are filled in as by [`Writer::write`]. It is one write, and is not synced to disk.
///
/// # Errors
///
/// As [`Writer::write`].
pub fn append<F: WireFormat>(
    format: F,
    path: impl AsRef<Path>,
    record: F::Record,
) -> io::Result<()> {
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let ending = Encoder::new(format).frame_ending().as_bytes();
    let mut tail = vec![0; file.metadata()?.len().min(ending.len() as u64) as usize];
    if !tail.is_empty() {
        file.seek(SeekFrom::End(-(tail.len() as i64)))?;
        file.read_exact(&mut tail)?;
    }
    Writer::new(format, file).with_fresh_line(!ending.ends_with(&tail)).write(record)
}
