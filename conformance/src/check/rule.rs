//! The list of rules.

use std::fmt;

/// How bad a [`Finding`](crate::check::Finding) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The stream is readable, but a real consumer would lose or refuse it, it drifted, or it stops early.
    Warning,
    /// The stream breaks its format.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! rules {
    ($($(#[doc = $reason:literal])+ $rule:ident = $id:literal, $severity:ident;)*) => {
        /// Something that a stream can get wrong.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!(stringify!($severity), " `", $id, "`.")] $(#[doc = $reason])+ $rule,)*
        }

        impl Rule {
            /// Every rule of this release.
            pub const ALL: &'static [Self] = &[$(Self::$rule),*];

            /// The name that the command line prints. It never changes.
            pub fn id(self) -> &'static str {
                match self { $(Self::$rule => $id,)* }
            }

            /// How bad it is to break the rule.
            pub fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity,)* }
            }

            /// Why the rule exists, in a sentence or two.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$rule => concat!($($reason),+).trim_start(),)* }
            }
        }
    };
}

rules! {
    /// A line that starts like a record must be JSON, or the record is lost.
    Malformed = "malformed", Error;
    /// The last record is lost when the input ends inside it.
    Truncated = "truncated", Error;
    /// A line over the size limit is skipped unread.
    TooLong = "too-long", Error;
    /// A value of a known type means nothing without its required fields.
    WrongShape = "wrong-shape", Error;
    /// The envelope says how to read the rest: its version is 1, and a frame has a `seq` and a `type`.
    BadEnvelope = "bad-envelope", Error;
    /// A host pairs each end with a start, so a lone end means that a record was lost or made up.
    EndWithoutStart = "end-without-start", Error;
    /// An update belongs between its start and its end, Pi's messages never overlap, and a session
    /// file opens with its header.
    OutOfOrder = "out-of-order", Error;
    /// A guest numbers its frames one by one, so any other step means that one was lost or repeated.
    SeqGap = "seq-gap", Error;
    /// A workflow run has one terminal event and one result. The SDK refuses a second result, even
    /// an identical one.
    DuplicateResult = "duplicate-result", Error;
    /// A workflow's result repeats the status of its terminal event, and a host may trust either.
    ResultMismatch = "result-mismatch", Error;
    /// A Thyme result becomes a transaction, so each of its calls needs a hex address and hex data.
    InvalidResult = "invalid-result", Error;
    /// Thyme fails a run whose storage has a forbidden key, `-0`, an infinite number or over 100 MiB.
    InvalidStorage = "invalid-storage", Error;
    /// The agentctl host turns a line that it cannot decode into an `error` event, which fails the run.
    HostRejectsLine = "host-rejects-line", Error;
    /// At a line of over 1,048,575 bytes, the agentctl host discards the rest of the stream.
    HostLineLimit = "host-line-limit", Error;

    /// Most real consumers look for a record only at the start of a line. End other output with a
    /// newline first.
    GluedRecord = "glued-record", Warning;
    /// This stream is for records alone. Its real consumer drops other lines, or fails on them.
    StrayText = "stray-text", Warning;
    /// The real consumer does not skip a byte order mark, so it cannot read the first line.
    ByteOrderMark = "byte-order-mark", Warning;
    /// The real consumer drops a last line without LF, or glues its next record to it.
    NoFinalNewline = "no-final-newline", Warning;
    /// The line reader of Node 24 also splits at CR, U+2028 and U+2029, which loses the record.
    /// alineo's bridge and the agent-compose guest use it.
    LineSeparator = "line-separator", Warning;
    /// The producer is newer than this release, or the type is misspelled.
    UnknownType = "unknown-type", Warning;
    /// The producer is newer than this release, or the key is misspelled.
    UnknownField = "unknown-field", Warning;
    /// The producer is newer than this release, or the string is misspelled.
    UnknownValue = "unknown-value", Warning;
    /// A typed reader takes such a value for absent. Real producers write some, as they pass on what
    /// a script or a tool gives them.
    IllTyped = "ill-typed", Warning;
    /// A run has no ending that can be read, as when the guest is killed. A host cannot tell how it went.
    StopsEarly = "stops-early", Warning;
    /// Real producers can write this end without its start, but a host cannot pair it: opencode drops
    /// calls, and an alineo stream can open in the middle of a run.
    StartNotSeen = "start-not-seen", Warning;
    /// Consumers read only one record of this kind, and do not agree on which.
    RepeatedRecord = "repeated-record", Warning;
    /// The agent-compose SDK fails a whole workflow run, good result or not, over one record of an
    /// unknown type or shape.
    SdkRefusesRecord = "sdk-refuses-record", Warning;
    /// The consumers of agent and command results search stdout loosely, and would not find this one.
    ResultHidden = "result-hidden", Warning;
    /// The guest does not check the order of input frames, but its errors name them by `seq`.
    InputSeq = "input-seq", Warning;
    /// alineo's client throws at any event with a truthy `error`, and reads no further.
    ClientThrows = "client-throws", Warning;
    /// alineo's client is no full SSE parser. It reads one `data: ` line an event, ended by LF.
    ClientFraming = "client-framing", Warning;
    /// A conversation is the path from an entry to the root, so a missing parent cuts it short.
    UnknownParent = "unknown-parent", Warning;
    /// This stream is for records alone, so input without one is of another format, or its guest
    /// never started.
    NoRecords = "no-records", Error;
    /// The run succeeded, but a host shows this call as still running and never gets its result.
    CallLeftOpen = "call-left-open", Warning;
    /// Whoever sent the request waits for its response, and hangs without one. A process that was
    /// killed leaves some too.
    NoResponse = "no-response", Warning;
    /// A client has shown the turn as finished, so it drops the update or gives it to the next turn.
    UpdateAfterTurn = "update-after-turn", Warning;
    /// A turn that the client has cancelled must end with `cancelled`, or it passes for a success or a failure.
    CancelIgnored = "cancel-ignored", Error;
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
