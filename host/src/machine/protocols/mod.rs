//! The agents that a session can drive.

mod acp;
mod claude;
mod codex;
mod pi;
mod rpc;

use guestwire_protocol::Format;

use super::calls::CallError;
use super::protocol::{Protocol, SessionOptions};

/// The arguments that an agent of this format must be started with for a session. Put them after your own.
///
/// # Errors
///
/// If no session can drive the format, or the id to resume could be taken for an option.
pub fn session_arguments(format: Format, resume: Option<&str>) -> Result<Vec<String>, CallError> {
    let (always, resume_option) = match format {
        Format::Claude => (claude::ARGUMENTS, Some(claude::RESUME)),
        Format::Pi => (pi::ARGUMENTS, Some(pi::RESUME)),
        // Each ACP agent has its own way to be started. ACP agents and Codex resume a session in
        // their handshake, so they need no option for that.
        Format::Acp => (&[][..], None),
        Format::CodexApp => (&[codex::SUBCOMMAND][..], None),
        _ => return Err(no_session(Some(format))),
    };
    if let Some(id) = resume.filter(|id| id.is_empty() || id.starts_with('-')) {
        return Err(CallError::Unsupported(format!("`{id}` is no session's id")));
    }
    let resuming = resume_option.zip(resume).into_iter().flat_map(<[_; 2]>::from);
    Ok(always.iter().copied().chain(resuming).map(Into::into).collect())
}

pub fn protocol_of(
    format: Option<Format>,
    options: SessionOptions,
) -> Result<Box<dyn Protocol>, CallError> {
    match format {
        Some(Format::Claude) => Ok(Box::new(claude::Claude(options))),
        Some(Format::Acp) => Ok(Box::new(acp::Acp::new(options))),
        Some(Format::CodexApp) => Ok(Box::new(codex::Codex::new(options))),
        Some(Format::Pi) => Ok(Box::new(pi::Pi)),
        _ => Err(no_session(format)),
    }
}

fn no_session(format: Option<Format>) -> CallError {
    let given = format.map_or("none is named".into(), |format| format!("this is `{format}`"));
    CallError::Unsupported(format!(
        "a session needs the format `claude`, `pi`, `acp` or `codex-app`, and {given}"
    ))
}
