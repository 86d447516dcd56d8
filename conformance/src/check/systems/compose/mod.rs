//! agent-compose: marked records on a pipe, the order of a workflow, and stream frames.

mod frames;
mod pipe;
mod sdk;
mod workflow;

use guestwire_protocol::format;

use crate::check::system::{HasRules, System};

impl HasRules for format::Compose {
    fn rules() -> impl System {
        pipe::Pipe::default()
    }
}

impl HasRules for format::ComposeEvents {
    fn rules() -> impl System {
        workflow::Workflows::default()
    }
}

impl HasRules for format::ComposeFrames {
    fn rules() -> impl System {
        frames::Output::default()
    }
}

impl HasRules for format::ComposeInput {
    fn rules() -> impl System {
        frames::Input::default()
    }
}
