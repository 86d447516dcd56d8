//! What a file's name says of its place in a log.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const PACKED_EXTENSIONS: [&str; 2] = ["gz", "zst"];

/// Of several files with one stem, the log is the first with one of these endings.
const LOG_EXTENSIONS: [&str; 6] = ["stdout", "jsonl", "ndjson", "sse", "log", "out"];

/// A file that a recording has beside its stdout.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Companion {
    Stderr,
    Stdin,
    Exit,
}

impl Companion {
    /// Which companion `path` is, and the path that its log has without an extension.
    pub fn of(path: &Path) -> Option<(Self, PathBuf)> {
        let name = unpacked(path);
        let companion = match name.extension()?.to_str()? {
            "stderr" => Self::Stderr,
            "stdin" => Self::Stdin,
            "exit" => Self::Exit,
            _ => return None,
        };
        Some((companion, name.with_extension("")))
    }
}

/// When a part of a log was rotated. Older parts sort first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rotation {
    /// The kubelet's `0.log.20261226-100000`.
    At(String),
    /// Docker's `ID-json.log.2`, where a higher number is older.
    Number(Reverse<u16>),
}

impl Rotation {
    /// When `path` was rotated, and the name of the log's current file.
    pub fn of(path: &Path) -> Option<(Self, PathBuf)> {
        let name = unpacked(path);
        let suffix = name.extension()?.to_str()?;
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let rotation = match suffix.split_once('-') {
            Some((day, time)) if (day.len(), time.len()) == (8, 6) => {
                (is_number(day) && is_number(time)).then(|| Self::At(suffix.into()))?
            }
            _ => Self::Number(Reverse(suffix.parse().ok().filter(|_| is_number(suffix))?)),
        };
        let current = name.with_extension("");
        (rank(&current) < LOG_EXTENSIONS.len()).then_some((rotation, current))
    }
}

/// How well a name suits a log. The lowest is the best.
pub fn rank(path: &Path) -> usize {
    let known = LOG_EXTENSIONS.iter().position(|known| path.extension() == Some(OsStr::new(known)));
    known.unwrap_or(LOG_EXTENSIONS.len())
}

/// The name that a file had before it was compressed.
pub fn unpacked(path: &Path) -> Cow<'_, Path> {
    let is_packed =
        path.extension().is_some_and(|it| PACKED_EXTENSIONS.iter().any(|packed| it == *packed));
    if is_packed { path.with_extension("").into() } else { path.into() }
}
