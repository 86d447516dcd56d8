//! Prints the stream of a saved input, which can be a recipe, and names its format on stderr.

use std::io::{self, Write};
use std::{env, fs};

use guestwire_fuzz::{Case, recipe};

fn main() -> io::Result<()> {
    let bytes = fs::read(env::args_os().nth(1).expect("usage: show FILE"))?;
    let case = Case::parse(&bytes).expect("an input has at least three bytes");
    eprintln!("{:?}", Case { stream: &[], ..case });
    io::stdout().write_all(&recipe::stream(&case))
}
