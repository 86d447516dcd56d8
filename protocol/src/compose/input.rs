//! Stream frames from host to guest.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Provider;
use crate::wire::{family, wire};
use crate::{Map, Text};

/// One line of a streaming guest's stdin. The guest handles one at a time, and never checks `seq`'s order.
#[wire(tag = "type", shared(v: u64, seq: u64))]
pub enum InputFrame {
    /// Opens a session, or runs a command if its mode says so.
    #[wire("start")]
    Start(Box<StartFrame>),
    /// Runs a command.
    #[wire("command")]
    Command(Box<CommandFrame>),
    /// Starts a turn.
    #[wire("human_message")]
    HumanMessage(HumanMessageFrame),
    /// Ends the session.
    #[wire("eof")]
    Eof(EofFrame),
    /// Ends the session as cancelled, once the running turn is over.
    #[wire("cancel")]
    Cancel(CancelFrame),
}

family! {
    first {
        /// The protocol's version, 1.
        #[wire(before = "type", init = 1)]
        pub v: Option<u64>,
        /// The frame's number, from 0.
        #[wire(before = "type", new)]
        pub seq: Option<u64>,
    }

    /// Opens a session, or runs a command if its mode says so. Set a provider, or the mode and a request.
    pub struct StartFrame {
        /// Present for a command.
        pub mode: Option<StartMode>,
        /// The session's provider.
        pub provider: Option<Provider>,
        /// The command to run.
        pub request: Option<CommandRequest>,
        /// Where the command's output is saved.
        pub artifact_dir: Option<Text>,
        /// Where the guest keeps its state.
        pub state_root: Option<Text>,
        /// The working directory.
        pub workspace: Option<Text>,
        /// The home directory.
        pub home: Option<Text>,
        /// The model to use.
        pub model: Option<Text>,
        /// A file with the JSON Schema that answers must fit.
        pub output_schema_file: Option<Text>,
        /// How hard the model thinks. After 0.9.0.
        pub effort: Option<Text>,
        /// The names of the skills to load. After 0.9.0.
        pub skills: Option<Vec<Text>>,
    }

    /// Runs a command.
    pub struct CommandFrame {
        /// The command to run.
        pub request: CommandRequest,
        /// Where its output is saved.
        pub artifact_dir: Option<Text>,
        /// Where the guest keeps its state.
        pub state_root: Option<Text>,
        /// The working directory.
        pub workspace: Option<Text>,
        /// The home directory.
        pub home: Option<Text>,
    }

    /// Starts a turn.
    pub struct HumanMessageFrame {
        /// The prompt.
        #[wire(new)]
        pub message: Option<Text>,
        /// The prompt, if `message` is absent.
        pub text: Option<Text>,
    }

    /// Ends the session.
    pub struct EofFrame {}

    /// Ends the session as cancelled, once the running turn is over.
    pub struct CancelFrame {
        /// The host's reason, which the guest ignores.
        pub message: Option<Text>,
    }
}

/// What a stream does other than hold a session.
#[wire]
pub enum StartMode {
    /// It runs one command.
    #[wire("command")]
    Command,
}

/// A command for the guest to run.
#[wire]
pub struct CommandRequest {
    /// Whether it is a program or a script.
    pub mode: CommandMode,
    /// The program, for `exec`.
    pub command: Option<Text>,
    /// The script, for `shell`.
    pub script: Option<Text>,
    /// The program's arguments.
    pub args: Option<Vec<Text>>,
    /// Its working directory.
    pub cwd: Option<Text>,
    /// Further environment variables.
    pub env: Option<Map<Text>>,
    /// How long it may run.
    pub timeout_ms: Option<u64>,
    /// How much of each output the result keeps; 1 MiB by default.
    pub max_output_bytes: Option<u64>,
    /// Where its output is saved.
    pub artifact_dir: Option<Text>,
    /// The home directory.
    pub home: Option<Text>,
    /// Where the guest keeps its state.
    pub state_root: Option<Text>,
    /// Where the guest's runtime is.
    pub runtime_root: Option<Text>,
}

/// How a command is given.
#[wire]
pub enum CommandMode {
    /// As a program and its arguments.
    #[wire("exec")]
    Exec,
    /// As a shell script.
    #[wire("shell")]
    Shell,
}

/// Bytes in a frame. The frame codec defines this field, but no frame type uses it.
///
/// ```
/// use guestwire_protocol::compose::{Base64Field, InputFrame};
/// use guestwire_protocol::WireForm;
///
/// let frame = InputFrame::from_json(r#"{"v":1,"seq":5,"type":"stdin","data":{"encoding":"base64","data":"aGk="}}"#)?;
/// let field: Base64Field = frame.get("data").unwrap().parse()?;
/// assert_eq!(field.to_bytes().unwrap(), b"hi");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[wire("base64", tag = "encoding")]
pub struct Base64Field {
    /// The bytes in the standard alphabet, padded.
    pub data: Text,
}

impl Base64Field {
    /// The field that holds `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(STANDARD.encode(bytes))
    }

    /// The bytes, or `None` if `data` is not padded standard base64.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        STANDARD.decode(self.data.as_str()).ok()
    }
}
