//! The enums that are stored as one of a set of names.

use std::fmt;

use guestwire_protocol::guestwire as wire;

use crate::model::activity::{Decision, Level, Pipe, StepKind};
use crate::model::cause::Cause;
use crate::model::outcome::Status;
use crate::model::spending::UsageKind;
use crate::model::warning::WarningCode;

/// An enum that is written as one of a set of names.
pub trait Named: Sized {
    type Wire: 'static;

    fn name(&self) -> &'static str;

    fn to_wire(&self) -> Self::Wire;

    /// `None` for a name that this release does not know.
    fn from_wire(name: &Self::Wire) -> Option<Self>;
}

/// Each enum has a twin on the wire, with the same variants.
macro_rules! twins {
    ($($type:ident { $($variant:ident),* })*) => {$(
        impl Named for $type {
            type Wire = wire::$type;

            fn name(&self) -> &'static str {
                match self { $(Self::$variant => const { &wire::$type::$variant }.as_str(),)* }
            }

            fn to_wire(&self) -> wire::$type {
                match self { $(Self::$variant => wire::$type::$variant,)* }
            }

            fn from_wire(name: &wire::$type) -> Option<Self> {
                match name { $(wire::$type::$variant => Some(Self::$variant),)* _ => None }
            }
        }
    )*};
}

twins! {
    Status { Succeeded, Failed, Cancelled, TimedOut, Incomplete }
    Cause {
        RateLimit, Auth, Quota, ContextLength, Provider, Refused, Limit, Timeout, Cancelled, Crash,
        CutOff, Other
    }
    StepKind { Phase, Turn, Node, Agent, ModelCall, Compaction }
    WarningCode {
        Unreadable, StartMissing, OtherFormat, TokensMissing, CallsMissing, SubAgentMissing,
        CompactionMissing, IncludesPast, CountsDisagree, AnswerInDoubt, EndingInDoubt,
        PermissionDenied, Guest, Process, NoPrice, NoPrompt, Other
    }
    UsageKind { Call, Rest, Total, Inherited }
    Decision { Allow, AllowForSession, Deny }
    Level { Info, Warning, Error }
    Pipe { Stdout, Stderr }
}

/// An unknown code becomes `Other`, since a later release can have more codes.
pub fn warning_code(code: &wire::WarningCode) -> WarningCode {
    WarningCode::from_wire(code).unwrap_or(WarningCode::Other)
}

impl fmt::Display for Cause {
    /// The name that JSON has for it, such as `rate_limit`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for WarningCode {
    /// The name that JSON has for it, such as `tokens_missing`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
