//! An agentctl adapter whose agent counts the words of its task.
//!
//! ```sh
//! cargo run --example agentctl_guest < fixtures/recordings/agentctl/pi-plain.spec.json
//! ```

use std::io;
use std::process::ExitCode;

use guestwire_codecs::Writer;
use guestwire_codecs::protocol::agentctl::{
    CompiledSpec, EndReason, Envelope, Failure, Message, Role, SessionEnded, SessionStarted,
    ToolCall, ToolResult,
};
use guestwire_codecs::protocol::format::Agentctl;

fn main() -> io::Result<ExitCode> {
    let (out, session) = (Writer::stdout(Agentctl), &format!("s_{}", std::process::id()));
    let spec = match CompiledSpec::from_json(&io::read_to_string(io::stdin())?) {
        Ok(spec) => spec,
        Err(error) => {
            out.write(
                Envelope::new(session, Failure::new(format!("unusable spec: {error}"))).into(),
            )?;
            out.write(Envelope::new(session, SessionEnded::new(EndReason::Error)).into())?;
            return Ok(ExitCode::FAILURE);
        }
    };

    let mut started = SessionStarted::new();
    started.agent_name = spec.metadata.map(|metadata| metadata.name);
    out.write(Envelope::new(session, started).into())?;

    let words = spec.task.split_whitespace().count().to_string();
    let call =
        ToolCall::new("count_words", "call_1").with_args(serde_json::json!({"text": spec.task}));
    out.write(Envelope::new(session, call).into())?;
    out.write(Envelope::new(session, ToolResult::new("call_1", false, words.as_str())).into())?;
    out.write(
        Envelope::new(
            session,
            Message::new(format!("The task has {words} words."), Role::Assistant),
        )
        .into(),
    )?;
    out.write(Envelope::new(session, SessionEnded::new(EndReason::Completed)).into())?;
    Ok(ExitCode::SUCCESS)
}
