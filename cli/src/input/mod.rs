//! The stream that a command reads.

mod runs;
mod source;

use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use guestwire_codecs::{Decoder, Detector, Item, ItemKind, Reader};
use guestwire_protocol::{AnyRecord, Format};
use indicatif::ProgressBar;

use crate::output;
pub use runs::{Observer, PhaseArg, Recorded, RunArgs};
pub use source::{Source, stdin_is_quiet};

/// How much is read in search of a record before the user is asked for the format.
const MAX_SAMPLE: usize = 32 << 20;

/// How many lines of text are checked for a container's prefixes.
const PREFIX_CHECKS: u32 = 200;

const CONTAINER_HINT: &str =
    "this looks like the output of `docker logs` or `kubectl logs`; pass --container-log";

pub fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

/// How to decode a stream.
#[derive(Debug, Clone, clap::Args)]
pub struct DecodeOptions {
    /// The stream's format [default: detected from its content]
    #[arg(short, long, value_parser = format_parser())]
    pub format: Option<Format>,

    /// Remove the prefixes of `docker logs --timestamps` and `kubectl logs --prefix --timestamps`
    #[arg(long)]
    pub container_log: bool,

    /// The limit on one record [default: 64 MiB; thyme: 128 MiB]
    #[arg(long, value_name = "N")]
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
    pub fn read(&self, Source { name, mut bytes }: Source) -> Result<Stream> {
        let mut sample = Vec::new();
        let format = match self.format {
            Some(format) => format,
            None => self
                .detect(&mut bytes, &mut sample)
                .with_context(|| format!("cannot tell the format of {name}"))?,
        };
        let bytes: Box<dyn Read> = Box::new(io::Cursor::new(sample).chain(bytes));
        let prefix_checks = if self.container_log { 0 } else { PREFIX_CHECKS };
        Ok(Stream {
            name,
            format,
            reader: Reader::new(self.decoder(format), bytes),
            prefix_checks,
            error: None,
        })
    }

    pub fn without_limit(&self) -> Self {
        Self { max_bytes: Some(usize::MAX), ..self.clone() }
    }

    /// Reads no more than it takes, since the input may be live.
    fn detect(&self, bytes: &mut dyn Read, sample: &mut Vec<u8>) -> Result<Format> {
        let mut detector = Detector::new().with_container_log(self.container_log);
        let mut chunk = vec![0; 64 * 1024];
        let undetected = loop {
            let length = bytes.read(&mut chunk)?;
            sample.extend_from_slice(&chunk[..length]);
            detector.feed(&chunk[..length]);
            let is_all = length == 0 || sample.len() > MAX_SAMPLE;
            if is_all {
                detector.finish();
            }
            match detector.format() {
                Ok(format) => return Ok(format),
                Err(undetected) if is_all => break undetected,
                Err(_) => {}
            }
        };
        let mut unwrapped = Detector::new().with_container_log(true);
        unwrapped.feed(sample);
        unwrapped.finish();
        match (undetected.candidates(), unwrapped.format()) {
            ([], Ok(_)) => bail!("{CONTAINER_HINT}"),
            ([], _) => bail!(
                "{undetected}; pass --format with one of {}",
                Format::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ")
            ),
            _ => bail!("{undetected}; pass --format with one of them"),
        }
    }
}

/// The arguments of every command that reads a stream.
#[derive(Debug, clap::Args)]
pub struct InputArgs {
    #[command(flatten)]
    pub options: DecodeOptions,

    /// The file, which may be gzipped or UTF-16 [default: stdin]
    pub file: Option<PathBuf>,
}

impl InputArgs {
    pub fn open(&self) -> Result<Stream> {
        self.open_with_progress(None)
    }

    pub fn open_with_progress(&self, progress: Option<&ProgressBar>) -> Result<Stream> {
        self.options.read(Source::open(self.file.as_deref(), progress)?)
    }
}

/// An open stream.
pub struct Stream {
    /// What messages call it.
    pub name: String,
    pub format: Format,
    reader: Reader<Format, Box<dyn Read>>,
    prefix_checks: u32,
    /// Held back until the items that were read before it are out.
    error: Option<io::Error>,
}

impl Stream {
    /// The next item. `out` is flushed before any wait for input.
    pub fn next(&mut self, out: &mut impl Write) -> Result<Option<Item<AnyRecord>>> {
        self.next_or_pause(|| Ok(out.flush()?))
    }

    /// The next item. `pause` is called before any wait for input.
    #[inline(always)]
    fn next_or_pause(
        &mut self,
        mut pause: impl FnMut() -> Result<()>,
    ) -> Result<Option<Item<AnyRecord>>> {
        let mut item = self.reader.next_buffered();
        while item.is_none() {
            pause()?;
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
        if let Some(Item { kind: ItemKind::Text(_), bytes, .. }) = &item {
            self.hint_at_prefixes(bytes);
        }
        Ok(item)
    }

    fn hint_at_prefixes(&mut self, text: &[u8]) {
        if self.prefix_checks == 0 {
            return;
        }
        self.prefix_checks -= 1;
        let start = &text[..text.len().min(1024)];
        let mut unwrapped = Decoder::new(self.format).with_container_log(true).decode_all(start);
        if unwrapped.next().is_some_and(|item| {
            item.length > item.bytes.len() as u64 && !matches!(item.kind, ItemKind::Text(_))
        }) {
            output::note(format_args!("{}: {CONTAINER_HINT}", self.name));
            self.prefix_checks = 0;
        }
    }
}
