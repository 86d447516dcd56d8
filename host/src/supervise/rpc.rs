//! What Pi's responses tell a supervisor: whether its silence is a wait for commands or a hang.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::pi::Event;
use guestwire_protocol::pi::rpc::{Disposition, Response};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rpc {
    /// The guest has answered no command.
    Unseen,
    /// It owes nothing beyond any run that is under way.
    Ready,
    /// An old Pi accepted a prompt, which an extension may have taken. Its next response settles that.
    MayOweRun,
    /// It accepted a prompt whose run has not begun.
    OwesRun,
}

impl Rpc {
    /// The state after `record`, which leaves the guest inside a run or not.
    pub fn after(self, record: Option<&AnyRecord>, is_in_run: bool) -> Self {
        let next = match record {
            Some(AnyRecord::Pi(Event::Response(_))) if self == Self::OwesRun => self,
            Some(AnyRecord::Pi(Event::Response(Response::Prompt(reply)))) if reply.success => {
                match reply.data.as_ref().and_then(|data| data.disposition.as_ref()) {
                    Some(Disposition::Started) => Self::OwesRun,
                    Some(_) => Self::Ready,
                    None => Self::MayOweRun,
                }
            }
            Some(AnyRecord::Pi(Event::Response(_))) => Self::Ready,
            _ => self,
        };
        if is_in_run && next != Self::Unseen { Self::Ready } else { next }
    }

    pub fn may_owe_run(self) -> bool {
        matches!(self, Self::MayOweRun | Self::OwesRun)
    }
}
