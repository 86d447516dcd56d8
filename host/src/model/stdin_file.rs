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
    act: Spelled,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Spelled {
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
            Spelled::Write { text } => HostAct::Write(text.into()),
            Spelled::WriteBytes { base64 } => HostAct::Write(BASE64_STANDARD.decode(base64).ok()?),
            Spelled::Close => HostAct::CloseStdin,
            Spelled::Interrupt { stop, reason } => HostAct::Interrupt(Stop::named(&stop)?, reason),
            Spelled::Idle => HostAct::FindIdle,
            Spelled::Lapse { id } => HostAct::Lapse(id),
            Spelled::Hint { message } => HostAct::Hint(message),
            Spelled::Warning { message } => HostAct::Warn(message),
            Spelled::Read => HostAct::Read,
        };
        Some(Self { place: PerPipe { stdout: line.stdout, stderr: line.stderr }, act })
    }

    /// The act as a line of the file, with its newline.
    pub fn into_line(self) -> String {
        let act = match self.act {
            HostAct::Write(bytes) => match String::from_utf8(bytes) {
                Ok(text) => Spelled::Write { text },
                Err(error) => {
                    Spelled::WriteBytes { base64: BASE64_STANDARD.encode(error.as_bytes()) }
                }
            },
            HostAct::CloseStdin => Spelled::Close,
            HostAct::Interrupt(stop, reason) => {
                Spelled::Interrupt { stop: stop.name().into(), reason }
            }
            HostAct::FindIdle => Spelled::Idle,
            HostAct::Lapse(id) => Spelled::Lapse { id },
            HostAct::Hint(message) => Spelled::Hint { message },
            HostAct::Warn(message) => Spelled::Warning { message },
            HostAct::Read => Spelled::Read,
        };
        let line = Line { stdout: self.place.stdout, stderr: self.place.stderr, act };
        format!("{}\n", Json::new(&line).expect("it holds only strings and integers"))
    }
}
