//! The stream that a command reads.

pub mod companions;
mod compression;
mod files;
mod growing;
mod hints;
mod observer;
mod redacted;
mod runs;
mod source;

use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use guestwire_codecs::log::WrapperDetector;
use guestwire_codecs::{Decoder, Detector, Item, Reader};
use guestwire_host::Follower;
use guestwire_protocol::{AnyRecord, Format};

use crate::sizes::parse_bytes;
pub use files::Files;
pub use hints::{Ambiguous, NotALog};
use hints::{LineHint, Unwrapping, explain_undetected};
pub use observer::Observer;
pub use redacted::{RedactArgs, Redacted};
pub use runs::{PhaseArg, Recorded, RunArgs};
use source::{Head, READ_SIZE, read_some};
pub use source::{Source, stdin_is_quiet};

pub fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

/// How to decode a stream.
#[derive(Debug, Clone, clap::Args)]
pub struct DecodeOptions {
    /// The stream's format, of those in `guestwire --help` [default: detected from its content]
    #[arg(short, long, value_parser = format_parser(), hide_possible_values = true)]
    pub format: Option<Format>,

    /// Remove the prefixes of `docker logs --timestamps` and `kubectl logs --prefix --timestamps`, also where other lines lack them
    #[arg(long)]
    pub container_log: bool,

    /// The limit on one record [default: 64M; thyme: 128M]
    #[arg(long, value_name = "N", value_parser = parse_bytes::<usize>)]
    max_bytes: Option<usize>,

    /// Take a record that starts in mid-line, whatever comes before it
    #[arg(long, overrides_with = "no_recover")]
    recover: bool,

    /// Never take a record that starts in mid-line
    #[arg(long)]
    no_recover: bool,
}

impl DecodeOptions {
    pub fn decoder(&self, format: Format) -> Decoder<Format> {
        let mut decoder = Decoder::new(format).with_container_log(self.container_log);
        if let Some(max_bytes) = self.max_bytes {
            decoder = decoder.with_max_bytes(max_bytes);
        }
        if self.recover || self.no_recover { decoder.with_recovery(self.recover) } else { decoder }
    }

    /// The stream in `source`.
    fn read(
        &self,
        Source { name, mut bytes, .. }: Source,
        unwrapping: Unwrapping,
    ) -> Result<Stream> {
        let mut sample = Vec::new();
        let format = match self.format {
            Some(format) => format,
            None => self
                .detect(&mut bytes, &mut sample, unwrapping)
                .with_context(|| format!("cannot tell the format of {name}"))?,
        };
        let bytes: Box<dyn Read> = Box::new(io::Cursor::new(sample).chain(bytes));
        let reader = Reader::new(self.decoder(format), bytes);
        let hint = LineHint::new(unwrapping, self.container_log);
        Ok(Stream { name, format, reader, hint, error: None })
    }

    pub fn follower(&self) -> Follower {
        let options = self.clone();
        match self.format {
            Some(format) => Follower::new(self.decoder(format)),
            None => {
                Follower::detecting_with(self.detector(), move |format| options.decoder(format))
            }
        }
    }

    pub fn without_limit(&self) -> Self {
        Self { max_bytes: Some(usize::MAX), ..self.clone() }
    }

    fn detector(&self) -> Detector {
        Detector::new().with_container_log(self.container_log)
    }

    fn wrapper_detector(&self) -> WrapperDetector {
        if self.container_log { WrapperDetector::expecting() } else { WrapperDetector::new() }
    }

    /// Reads no more than it takes, since the input may be live.
    fn detect(
        &self,
        bytes: &mut dyn Read,
        sample: &mut Vec<u8>,
        unwrapping: Unwrapping,
    ) -> Result<Format> {
        let (mut detector, mut chunk) = (self.detector(), vec![0; READ_SIZE]);
        while detector.wants_more() {
            match read_some(bytes, &mut chunk)? {
                [] => detector.finish(),
                bytes => {
                    sample.extend_from_slice(bytes);
                    detector.feed(bytes);
                }
            }
        }
        detector.format().map_err(|undetected| explain_undetected(&undetected, sample, unwrapping))
    }
}

/// The arguments of every command that reads a stream.
#[derive(Debug, clap::Args)]
pub struct InputArgs {
    #[command(flatten)]
    pub options: DecodeOptions,

    /// The file, which may be gzip, zstd or UTF-16 [default: stdin]
    pub file: Option<PathBuf>,
}

impl InputArgs {
    /// The input as one stream, which is unwrapped only by `--container-log`.
    pub fn open(&self) -> Result<Stream> {
        self.options.read(Source::open(self.file.as_deref(), None)?, Unwrapping::WhenAsked)
    }

    /// The same, unless it is a wrapped log.
    pub fn open_unwrapped(&self) -> Result<Streams> {
        let mut source = Source::open(self.file.as_deref(), None)?;
        Ok(match source.peek(self.options.wrapper_detector()) {
            Head::Wrapped(_) => {
                Streams::Wrapped(Box::new(Recorded::of_log(source, &self.options)?))
            }
            _ => Streams::Plain(Box::new(self.options.read(source, Unwrapping::Any)?)),
        })
    }
}

/// What an input holds.
pub enum Streams {
    Plain(Box<Stream>),
    /// One for each source of the log.
    Wrapped(Box<Recorded>),
}

/// An open stream.
pub struct Stream {
    /// What messages call it.
    pub name: String,
    pub format: Format,
    reader: Reader<Format, Box<dyn Read>>,
    hint: LineHint,
    /// Held back until the items that were read before it are out.
    error: Option<io::Error>,
}

impl Stream {
    /// The next item. `out` is flushed before any wait for input.
    pub fn next(&mut self, out: &mut impl Write) -> Result<Option<Item<AnyRecord>>> {
        let mut item = self.reader.next_buffered();
        while item.is_none() {
            out.flush()?;
            match self.reader.next() {
                Some(Ok(next)) => item = Some(next),
                Some(Err(error)) => self.error = Some(error),
                None => {
                    return self
                        .error
                        .take()
                        .map_or(Ok(None), Err)
                        .with_context(|| format!("cannot read {}", self.name));
                }
            }
        }
        if let Some(item) = &item {
            self.hint.check(item, self.format, &self.name);
        }
        Ok(item)
    }
}
