//! agent-compose. Its pipes and its stream frames carry the same results of prompts and commands.

mod frames;
mod neutral;
mod pipes;
mod results;
mod workflow;

use guestwire_protocol::{compose, format};

use super::shared::host_input::HostInput;
use crate::runs::HasDialect;

impl HasDialect for format::Compose {
    type Dialect = pipes::Pipes;
}

impl HasDialect for format::ComposeEvents {
    type Dialect = pipes::EventsFile;
}

impl HasDialect for format::ComposeFrames {
    type Dialect = frames::Frames;
}

impl HasDialect for format::ComposeInput {
    type Dialect = HostInput<compose::InputFrame>;
}
