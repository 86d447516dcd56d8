//! agent-controller, protocol version 1: the [`Event`]s of its adapters and host, and the
//! [`CompiledSpec`] that the host writes to an adapter's stdin.
//!
//! The four adapters (Pi, opencode, codex, claude) give the same event different payloads. Each
//! payload here has the fields of them all, in the Pi adapter's order. Neither `session.started`
//! nor `session.ended` is guaranteed, and one `error` fails a run that then completes.

mod event;
mod payloads;
mod spec;
mod text;

pub use event::*;
pub use payloads::*;
pub use spec::*;
pub(crate) use text::TEXT_FRAMING;
pub use text::TextLine;

impl crate::Record for Event {
    fn event_name(&self) -> &str {
        self.tag()
    }
}
