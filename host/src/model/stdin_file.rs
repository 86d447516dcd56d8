//! The `.stdin` file of a recording: what the host did, each act at its place in the guest's output.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use guestwire_protocol::Json;
use serde::{Deserialize, Serialize};

use super::outcome::Stop;
use super::per_pipe::PerPipe;

/// Something that a host does, and that bears on its guest's activities.
#[derive(Debug, Clone, PartialEq)]
pub enum HostAct {
    Write(Vec<u8>),
    CloseStdin,
    /// The host interrupts the run under way, for this reason.
    Interrupt(Stop, String),
    /// The host has found the guest idle.
    FindIdle,
    /// The time for this question has run out.
    Lapse(String),
    Hint(String),
    Warn(String),
    /// The host did nothing but read up to this place. A replay needs that to take the two pipes in
    /// the same order.
    Read,
}

/// One line of the file.
#[derive(Debug, Clone)]
pub struct PlacedAct {
    /// The offset in each pipe up to which the engine had processed items.
    pub place: PerPipe<u64>,
    pub act: HostAct,
}

#[derive(Serialize, Deserialize)]
struct Line {
    stdout: u64,
    stderr: u64,
    #[serde(flatten)]
    act: StoredAct,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum StoredAct {
    Write {
        text: String,
    },
    WriteBytes {
        base64: String,
    },
    Close,
    Interrupt {
        stop: String,
        reason: String,
    },
    Idle,
    Lapse {
        id: String,
    },
    Hint {
        message: String,
    },
    Warning {
        message: String,
    },
    #[serde(other)]
    Read,
}

impl PlacedAct {
    /// `None` if `line` is not a line of a `.stdin` file. An act that only a later release knows is
    /// parsed as `Read`, so its place is kept.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line: Line = Json::from_json(str::from_utf8(line).ok()?).ok()?.parse().ok()?;
        let act = match line.act {
            StoredAct::Write { text } => HostAct::Write(text.into()),
            StoredAct::WriteBytes { base64 } => {
                HostAct::Write(BASE64_STANDARD.decode(base64).ok()?)
            }
            StoredAct::Close => HostAct::CloseStdin,
            StoredAct::Interrupt { stop, reason } => {
                HostAct::Interrupt(Stop::named(&stop)?, reason)
            }
            StoredAct::Idle => HostAct::FindIdle,
            StoredAct::Lapse { id } => HostAct::Lapse(id),
            StoredAct::Hint { message } => HostAct::Hint(message),
            StoredAct::Warning { message } => HostAct::Warn(message),
            StoredAct::Read => HostAct::Read,
        };
        Some(Self { place: PerPipe { stdout: line.stdout, stderr: line.stderr }, act })
    }

    /// The act as a line of the file, with its newline.
    pub fn into_line(self) -> String {
        let act = match self.act {
            HostAct::Write(bytes) => match String::from_utf8(bytes) {
                Ok(text) => StoredAct::Write { text },
                Err(error) => {
                    StoredAct::WriteBytes { base64: BASE64_STANDARD.encode(error.as_bytes()) }
                }
            },
            HostAct::CloseStdin => StoredAct::Close,
            HostAct::Interrupt(stop, reason) => {
                StoredAct::Interrupt { stop: stop.name().into(), reason }
            }
            HostAct::FindIdle => StoredAct::Idle,
            HostAct::Lapse(id) => StoredAct::Lapse { id },
            HostAct::Hint(message) => StoredAct::Hint { message },
            HostAct::Warn(message) => StoredAct::Warning { message },
            HostAct::Read => StoredAct::Read,
        };
        let line = Line { stdout: self.place.stdout, stderr: self.place.stderr, act };
        format!("{}\n", Json::new(&line).expect("it holds only strings and integers"))
    }
}
