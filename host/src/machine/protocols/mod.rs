//! The agents that a session can drive.

mod claude;
mod pi;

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
        Format::Claude => (claude::ARGUMENTS, claude::RESUME),
        Format::Pi => (pi::ARGUMENTS, pi::RESUME),
        _ => return Err(no_session(Some(format))),
    };
    if let Some(id) = resume.filter(|id| id.is_empty() || id.starts_with('-')) {
        return Err(CallError::Unsupported(format!("`{id}` is no session's id")));
    }
    let resuming = resume.into_iter().flat_map(|id| [resume_option, id]);
    Ok(always.iter().copied().chain(resuming).map(Into::into).collect())
}

pub fn protocol_of(
    format: Option<Format>,
    options: SessionOptions,
) -> Result<Box<dyn Protocol>, CallError> {
    match format {
        Some(Format::Claude) => Ok(Box::new(claude::Claude(options))),
        Some(Format::Pi) => Ok(Box::new(pi::Pi)),
        _ => Err(no_session(format)),
    }
}

fn no_session(format: Option<Format>) -> CallError {
    let given = format.map_or("none is named".into(), |format| format!("this is `{format}`"));
    CallError::Unsupported(format!("a session needs the format `claude` or `pi`, and {given}"))
}
