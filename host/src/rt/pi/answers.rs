//! What became of a prompt, and the answers to Pi's dialogs.

use std::sync::Arc;

use guestwire_protocol::AnyRecord;
use guestwire_protocol::pi::{Event, ui};

use crate::model::Outcome;
use crate::rt::session::Request;

/// What became of a prompt.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Prompted {
    /// The prompt started or joined a run, which had this outcome.
    Ran(Arc<Outcome>),
    /// An extension handled the prompt, as with a slash command, and no run followed.
    Handled,
}

/// The host's answer to an extension's dialog.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DialogAnswer {
    /// For `select`, `input` and `editor`.
    Value(String),
    /// For `confirm`.
    Confirmed(bool),
    /// For any dialog: the user gives no answer.
    Cancel,
}

/// Answers `request` in a task of its own, so that a handler which panics only cancels its dialog.
pub fn answer_in_task<F>(request: Request, handler: &mut impl FnMut(ui::Request) -> F)
where
    F: Future<Output = DialogAnswer> + Send + 'static,
{
    let AnyRecord::Pi(Event::ExtensionUiRequest(dialog)) = request.record() else { return };
    let answer = handler(ui::Request::clone(dialog));
    tokio::spawn(async move {
        let reply = ui::Answer::new(request.id());
        let reply = tokio::select! {
            () = request.withdrawn() => return,
            answer = answer => match answer {
                DialogAnswer::Value(value) => reply.with_value(value),
                DialogAnswer::Confirmed(confirmed) => reply.with_confirmed(confirmed),
                DialogAnswer::Cancel => return,
            },
        };
        _ = request.respond(AnyRecord::PiCommands(reply.into()));
    });
}
