//! The flags that say how a stream is decoded.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use guestwire_codecs::{Decoder, Detector};
use guestwire_host::Follower;
use guestwire_protocol::Format;
use guestwire_protocol::thyme;

use crate::sizes::parse_bytes;

pub fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

/// How to decode a stream.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct DecodeOptions {
    /// The stream's format, of those in `guestwire --help` [default: detected from its content]
    #[arg(short, long, value_parser = format_parser(), hide_possible_values = true)]
    pub format: Option<Format>,

    /// Remove the prefixes of `docker logs --timestamps` and `kubectl logs --prefix --timestamps`, also where other lines lack them
    #[arg(long)]
    pub container_log: bool,

    /// The limit on one record [default: 64M; thyme: 128M]
    #[arg(long, value_name = "N", value_parser = parse_bytes::<usize>)]
    pub max_bytes: Option<usize>,

    /// Take a record that starts in mid-line, whatever comes before it
    #[arg(long, overrides_with = "no_recover")]
    recover: bool,

    /// Never take a record that starts in mid-line
    #[arg(long)]
    no_recover: bool,
}

impl DecodeOptions {
    pub fn follower(self) -> Follower {
        match self.format {
            Some(format) => Follower::new(self.decoder(format)),
            None => Follower::detecting_with(Detector::new(), move |format| self.decoder(format)),
        }
    }

    fn decoder(self, format: Format) -> Decoder<Format> {
        let mut decoder = Decoder::new(format);
        if let Some(max_bytes) = self.max_bytes {
            decoder = decoder.with_max_bytes(max_bytes);
        }
        if self.recover || self.no_recover { decoder.with_recovery(self.recover) } else { decoder }
    }
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum PhaseArg {
    #[default]
    Run,
    Callback,
}

impl PhaseArg {
    pub fn setting(self) -> Option<thyme::Setting> {
        matches!(self, PhaseArg::Callback).then_some(thyme::Setting::Callback)
    }
}

/// What a command does about a log's wrapper.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wrappers {
    /// The command removes any wrapper that the whole sample has.
    Removed,
    /// The command's items keep their bytes. Only `--container-log` removes prefixes.
    Kept,
}
