//! guestwire's sans-IO machines, for JavaScript. Bytes go in, and JSON or a response's body comes out.

mod options;
mod output;
mod reader;
mod session;

use guestwire_codecs::{Control, Encoder};
use guestwire_protocol::{Format, WireFormat};
use wasm_bindgen::prelude::*;

/// The bytes of one record.
#[wasm_bindgen]
pub fn encode(format: &str, marker: Option<String>, json: &str) -> Result<Vec<u8>, JsError> {
    let (format, mut wire) = (format.parse::<Format>()?, Vec::new());
    Encoder::new(format).encode(&format.decode(marker.as_deref(), json)?, &mut wire)?;
    Ok(wire)
}

/// The bytes of `[DONE]`, a comment or a blank line.
#[wasm_bindgen]
pub fn encode_control(format: &str, name: &str) -> Result<Vec<u8>, JsError> {
    let unknown = || JsError::new("the control is not `done`, `comment` or `blank`");
    let (control, mut wire) = (Control::from_name(name).ok_or_else(unknown)?, Vec::new());
    Encoder::new(format.parse::<Format>()?).encode_control(control, &mut wire)?;
    Ok(wire)
}
