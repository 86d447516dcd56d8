//! Streams of well-typed records. Mutated bytes seldom make those, so half the inputs are recipes for one.

use std::borrow::Cow;

use arbitrary::{Result, Unstructured};
use guestwire_codecs::{Control, Encoder};
use guestwire_protocol::Format;

use crate::{Case, generate};

/// The case's own stream, or the one that it is a recipe for.
pub fn stream<'a>(case: &Case<'a>) -> Cow<'a, [u8]> {
    if case.seed < 128 {
        return case.stream.into();
    }
    let mut generated = Vec::new();
    _ = generate_stream(case.format, &mut Unstructured::new(case.stream), &mut generated);
    generated.into()
}

fn generate_stream(format: Format, input: &mut Unstructured<'_>, wire: &mut Vec<u8>) -> Result<()> {
    let encoder = Encoder::new(format);
    while !input.is_empty() && wire.len() < 2048 {
        match input.int_in_range(0..=15)? {
            0 => _ = encoder.encode_control(Control::Done, wire),
            1 => wire.truncate(wire.len().saturating_sub(input.int_in_range(1..=8)?)),
            // Generated ids seldom repeat, so an earlier line brings back its run among the others.
            2..=4 => {
                let lines: Vec<_> = wire.split_inclusive(|&byte| byte == b'\n').collect();
                let earlier = input.choose(&lines).map(|line| line.to_vec());
                wire.extend(earlier.unwrap_or_default());
            }
            _ => _ = encoder.encode(&generate::record(format, input)?, wire),
        }
    }
    Ok(())
}
