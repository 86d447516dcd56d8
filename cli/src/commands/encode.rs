use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use guestwire_codecs::{Control, Encoder};
use guestwire_protocol::{Format, Json, Map, WireFormat};

use crate::input::{InputFile, format_parser};
use crate::output::{self, Output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The format to write
    #[arg(short, long, value_parser = format_parser(), hide_possible_values = true)]
    format: Format,

    /// The limit on one line of input
    #[arg(long, value_name = "N", default_value = "256M", value_parser = crate::sizes::parse_bytes::<u64>)]
    max_bytes: u64,

    /// Items as `decode` or `run --json` prints them [default: stdin]
    file: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let bytes = InputFile::open(args.file.as_deref().unwrap_or("-".as_ref()))?;
    let name = bytes.name.clone();
    let (mut input, mut out, mut all_written) =
        (BufReader::with_capacity(64 * 1024, bytes), Output::new(), true);
    for number in 1_u64.. {
        if !input.buffer().contains(&b'\n') {
            out.flush()?;
        }
        let Some(line) =
            read_line(&mut input, args.max_bytes).with_context(|| format!("cannot read {name}"))?
        else {
            break;
        };
        match line.and_then(|line| encode_item(args.format, line)) {
            Ok(wire) => out.wire(&wire)?,
            Err(cause) => {
                output::note(format_args!("{name}:{number}: skipped: {cause:#}"));
                all_written = false;
            }
        }
    }
    out.finish(all_written)
}

/// The next line, or why it is skipped. `None` at the end of input.
fn read_line(input: &mut impl BufRead, max_bytes: u64) -> std::io::Result<Option<Result<Vec<u8>>>> {
    let mut line = Vec::new();
    let length = input.take(max_bytes.saturating_add(1)).read_until(b'\n', &mut line)?;
    if length as u64 > max_bytes && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(anyhow::anyhow!(
            "the line is longer than {max_bytes} bytes; see --max-bytes"
        ))));
    }
    Ok((length > 0).then_some(Ok(line)))
}

fn encode_item(format: Format, line: Vec<u8>) -> Result<Vec<u8>> {
    let (encoder, mut wire) = (Encoder::new(format), Vec::new());
    if line.trim_ascii().is_empty() {
        return Ok(wire);
    }
    let item: Map<Json> = Json::from_json(&String::from_utf8_lossy(&line))
        .context("not an item")?
        .members()
        .collect();
    drop(line);
    // `run --json` prints each run's outcome among the items.
    if item.get("kind").is_none() && item.get("status").is_some() {
        return Ok(wire);
    }
    let string = |key| {
        item.get(key)
            .and_then(Json::to_text)
            .with_context(|| format!("the item needs the string `{key}`"))
    };
    match string("kind")?.as_str() {
        "record" => {
            let marker = item
                .get("marker")
                .filter(|marker| marker.as_str() != "null")
                .map(|_| string("marker"))
                .transpose()?;
            // An item that went through serde has its exact JSON here, if `value` is not exact.
            let exact = item.get("value_json").and_then(Json::to_text);
            let json = exact.as_deref().or(item.get("value").map(Json::as_str));
            let json = json.context("the item needs a `value`")?;
            encoder.encode(&format.decode(marker.as_deref(), json)?, &mut wire)?;
        }
        "text" => encoder.encode_text(&string("text")?, &mut wire)?,
        "control" => {
            let control = Control::from_name(&string("control")?)
                .context("`control` is not `done`, `comment` or `blank`")?;
            encoder.encode_control(control, &mut wire)?;
        }
        "fault" => bail!("a fault has no bytes to write"),
        _ => bail!("`kind` is not `record`, `text`, `control` or `fault`"),
    }
    Ok(wire)
}
