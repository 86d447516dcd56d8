//! Writes a module's JavaScript glue. Usage: guestwire-glue WASM FOLDER

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let (wasm, folder) =
        args.next().zip(args.next()).context("usage: guestwire-glue WASM FOLDER")?;
    Bindgen::new()
        .input_path(wasm)
        .out_name("glue")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)
}
