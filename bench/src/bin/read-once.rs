//! Reads one file with one contestant, for a profiler or for `time`.

use std::error::Error;
use std::fs::File;

use guestwire_bench::CONTESTANTS;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [name, format, path] = &arguments[..] else {
        return Err("usage: read-once CONTESTANT FORMAT FILE".into());
    };
    let (_, read) =
        CONTESTANTS.iter().find(|(known, _)| known == name).ok_or("no such contestant")?;
    let records =
        read(format.parse()?, &mut File::open(path)?).ok_or("it cannot read that format")?;
    println!("{records} records");
    Ok(())
}
