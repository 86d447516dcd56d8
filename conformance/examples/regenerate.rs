//! Rewrites the expected items of the repository's golden cases from what the decoder gives today.

use std::error::Error;
use std::fs;
use std::path::Path;

use guestwire_conformance::suite::{Implementation, Reference, read_cases};

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/cases");
    for case in read_cases(&folder)? {
        let items = Reference::new().decode(case.format.parse()?, &case.options, &case.input)?;
        if items != case.expected {
            fs::write(folder.join(format!("{}.expected", case.name)), items)?;
            println!("rewrote {}", case.name);
        }
    }
    Ok(())
}
