//! The `.stderr` and `.exit` files that stand beside a log.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

use crate::output;

const PACKED_EXTENSIONS: [&str; 2] = ["gz", "zst"];

/// A log that is named is read alone, although its exit could change its verdict. One note does for all.
pub fn note_unread_exit<'a>(logs: impl IntoIterator<Item = &'a Path>) {
    let logs = logs.into_iter().filter(|log| !is_companion(log));
    let mut exits = logs.map(|log| unpacked(log).with_extension("exit"));
    if let Some(exit) = exits.find(|exit| exit.is_file()) {
        output::note(format_args!(
            "{} is not read, and could change the verdict; `summary` reads it if you name its folder",
            exit.display()
        ));
    }
}

pub fn is_companion(path: &Path) -> bool {
    has_extension(path, "exit") || has_extension(&unpacked(path), "stderr")
}

/// The name that a file had before it was compressed.
pub fn unpacked(path: &Path) -> Cow<'_, Path> {
    let is_packed = PACKED_EXTENSIONS.iter().any(|packed| has_extension(path, packed));
    if is_packed { path.with_extension("").into() } else { path.into() }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    // Parsing each path for each extension would take as long as the walk.
    path.as_os_str().as_encoded_bytes().ends_with(extension.as_bytes())
        && path.extension() == Some(OsStr::new(extension))
}
