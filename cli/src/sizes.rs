//! Numbers on the command line that can have a unit.

use parse_size::Config;

const EXPECTED: &str = "expected a number, or one with a unit, such as 64K or 1M";

/// Bytes, where `1M` is 1 MiB.
pub fn parse_bytes<T: TryFrom<usize>>(text: &str) -> Result<T, &'static str> {
    let size = Config::new().with_binary().parse_size(text).map_err(|_| EXPECTED)?;
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    size.try_into().map_err(|_| "that size is out of range")
}

/// A count, where `1M` is a million.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    Config::new().with_decimal().parse_size(text).map_err(|_| EXPECTED)
}
