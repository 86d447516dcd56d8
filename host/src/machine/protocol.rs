//! What a session needs to know of an agent's protocol.
//!
//! The format's dialect, not the protocol, tells the engine which run answers which prompt and
//! which questions are open.

use std::fmt::Debug;

use guestwire_codecs::Item;
use guestwire_protocol::AnyRecord;

use super::ask::{Answer, AskForm};
use super::calls::CallError;
use super::prompt::Prompt;
use crate::runs::Questions;

/// How a session begins.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SessionOptions {
    /// The id of an earlier session to resume.
    pub resume: Option<String>,
    /// The folder that the agent works in, as an absolute path on its own machine. An ACP agent needs it.
    pub folder: Option<String>,
    /// A random number, which the ids of prompts are made from. Claude Code ignores a prompt whose
    /// id its session has seen before.
    pub nonce: u128,
}

impl SessionOptions {
    /// A new session.
    pub fn new(nonce: u128) -> Self {
        Self { resume: None, folder: None, nonce }
    }
}

/// How to talk to one kind of agent. A method that builds a request uses `id` as the request's id.
pub trait Protocol: Debug + Send {
    /// The id on the wire of the session's request with this number.
    fn request_id(&self, number: u64) -> String {
        format!("guestwire-{number}")
    }

    /// The next step towards the first prompt. `response` answers the step before, and an error ends the session.
    fn handshake(&mut self, id: &str, response: Option<AnyRecord>) -> Result<Handshake, CallError>;

    fn prompt(&self, id: &str, prompt: &Prompt) -> AnyRecord;

    /// The record that interrupts a run, or `None` if the agent cannot be interrupted yet. The
    /// method is called again when the prompt's run has begun.
    fn interrupt(&self, id: &str) -> Option<AnyRecord>;

    fn set_model(&mut self, id: &str, model: &str) -> Result<AnyRecord, CallError>;

    /// Answers `request`, the record that asked under `id`, with one answer for each of its forms.
    /// The caller has checked that each form accepts its answer, and that none is an
    /// [`Answer::Record`].
    fn answer(&self, id: &str, request: &AnyRecord, answers: &[Answer]) -> AnyRecord;

    /// The record that closes the open question `id` at an interrupt. `None` if the agent withdraws
    /// it by itself.
    fn dismissal(&self, _id: &str) -> Option<AnyRecord> {
        None
    }

    /// Whether a command that the host calls is an interrupt. Open questions are then dismissed,
    /// since they would hold it up.
    fn is_interrupt(&self, _command: &AnyRecord) -> bool {
        false
    }

    /// A request that asks whether the agent is idle, for an agent that may not report when a
    /// prompt is over.
    fn idle_query(&self, _id: &str) -> Option<AnyRecord> {
        None
    }

    fn says_idle(&self, _response: &AnyRecord) -> bool {
        false
    }

    /// Classifies an item of stdout. The engine has already read it, so a request is among `questions`.
    fn read(&mut self, item: &Item<AnyRecord>, questions: &Questions) -> Message;
}

#[derive(Debug)]
pub enum Handshake {
    /// Send these, and wait for the response to the one that is a request.
    Send(Vec<AnyRecord>),
    /// Prompts can follow. The session has this id, if that is known yet.
    Done(Option<String>),
}

#[derive(Debug)]
pub enum Message {
    /// The response to the host's request with this id.
    Response(String, Result<(), CallError>),
    /// The agent waits for an answer under this id, to one form or to several questions.
    Request(String, Vec<AskForm>),
    /// The agent asks for what the session does not offer, and gets this refusal at once.
    Refused(Box<AnyRecord>),
    Event,
}
