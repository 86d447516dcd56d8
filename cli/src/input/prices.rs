//! The argument that names a price file.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};
use guestwire_host::stats::Prices;

use super::file::InputFile;

#[derive(Debug, clap::Args)]
pub struct PricesArg {
    /// Estimate costs by this file, in the form of LiteLLM's, ahead of the built-in prices
    #[arg(long, value_name = "FILE")]
    #[allow(clippy::doc_markdown, reason = "this is help text")]
    prices: Option<PathBuf>,
}

impl PricesArg {
    pub fn read(&self) -> Result<Prices> {
        let Some(path) = &self.prices else { return Ok(Prices::default()) };
        let mut bytes = InputFile::open(path)?;
        let name = bytes.name.clone();
        let mut read = || {
            let mut text = String::new();
            bytes.read_to_string(&mut text)?;
            anyhow::Ok(text.parse()?)
        };
        read().with_context(|| format!("cannot read {name}"))
    }
}
