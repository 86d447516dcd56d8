//! Every format: its name, its record type, and all else that is particular to it.

use std::time::SystemTime;

use super::custom::{CustomFormat, CustomRecord};
use super::declaration::Declaration;
use super::framing::{Framing, Lines};
use super::subject::{Stderr, Subject};
use super::{ReadRecord, Record, WireFormat, sealed};
use crate::wire::{Blank, Depth, DriftReport, Encode, Shape, overwrite_blank};
use crate::{
    DecodeError, Text, WireForm, acp, agentctl, agentskit, alineo, claude, codex, compose, gemini,
    guestwire, opencode, pi, thyme,
};

/// `$d` is a dollar sign, which the macro that this one defines needs.
macro_rules! formats {
    ($d:tt $($(#[$doc:meta])* $format:ident = $name:literal, $record:ty, $framing:expr, $subject:ident, $stderr:ident $(, takes $input:ident)? $({ $($key:ident: $value:expr),* })?;)*) => {
        /// Gives `$body` for a [`Format`], with `$F` naming that format's unit struct, or `$other` for a custom one.
        ///
        /// It is compiled for every format, so a trait that `$body` needs cannot be forgotten for one.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! with_format {
            ($d chosen:expr, $d F:ident => $d body:expr, $d custom:pat => $d other:expr) => {{
                let cases: &[&dyn Fn() -> _] = &[$(&|| {
                    type $d F = $crate::format::$format;
                    $d body
                }),*];
                match $d chosen {
                    $crate::Format::Custom($d custom) => $d other,
                    built_in => cases[$crate::internal::index_of(built_in)](),
                }
            }};
        }

        /// A format that is chosen at run time.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $format,)*
            /// A format that is defined outside guestwire, by a dialect of your own.
            Custom(CustomFormat),
        }

        /// A record of any format.
        ///
        /// With serde, it is `{"format": …, "marker": …, "value": …}`.
        #[derive(Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyRecord {
            $($(#[$doc])* $format($record),)*
            /// A format that is defined outside guestwire.
            Custom(CustomRecord),
        }

        // A derived `clone` is inlined, so each crate that called it would compile every record's again.
        impl Clone for AnyRecord {
            #[inline(never)]
            fn clone(&self) -> Self {
                match self {
                    $(Self::$format(record) => Self::$format(record.clone()),)*
                    Self::Custom(record) => Self::Custom(record.clone()),
                }
            }
        }

        impl Format {
            /// Every format of this release.
            pub const ALL: &'static [Self] = &[$(Self::$format),*];

            #[inline]
            pub(crate) fn declaration(self) -> &'static Declaration {
                match self {
                    $(Self::$format => &const {
                        Declaration {
                            subject: Subject::$subject,
                            stderr: Stderr::$stderr,
                            $($($key: $value,)*)?
                            ..Declaration::new($name, $framing)
                        }
                    },)*
                    Self::Custom(custom) => custom.declaration(),
                }
            }

            /// Its place in [`ALL`](Self::ALL), or the length of that for a custom format.
            #[inline]
            pub(crate) fn index(self) -> usize {
                enum Index { $($format,)* Custom }
                match self { $(Self::$format => Index::$format as usize,)* Self::Custom(_) => Index::Custom as usize }
            }

            /// The format of what a host writes to this format's guest, if that can hold a conversation.
            pub fn input_format(self) -> Option<Self> {
                match self { $($(Self::$format => Some(Self::$input),)?)* _ => None }
            }

            /// Each marker with the shape of the JSON behind it.
            #[doc(hidden)]
            pub fn shapes(self) -> Vec<(Option<&'static str>, Shape)> {
                match self {
                    $(Self::$format => <$record>::MARKERS.iter().copied().zip(<$record>::shapes()).collect(),)*
                    Self::Custom(_) => self.framing().markers().iter().map(|marker| (*marker, Shape::Any)).collect(),
                }
            }
        }

        impl WireFormat for Format {
            type Record = AnyRecord;

            fn format(&self) -> Format {
                *self
            }

            #[inline]
            fn blank_record(&self) -> AnyRecord {
                AnyRecord::Pi(Blank::blank())
            }

            fn decode_into(&self, blank: &mut AnyRecord, marker: Option<&str>, json: &str, depth: Depth) -> Result<(), DecodeError> {
                match self {
                    $(Self::$format => overwrite_blank(blank, AnyRecord::$format(Blank::blank())),)*
                    Self::Custom(custom) => *blank = AnyRecord::Custom(custom.decode(marker, json)?),
                }
                match blank {
                    $(AnyRecord::$format(blank) => $format.decode_into(blank, marker, json, depth),)*
                    AnyRecord::Custom(_) => Ok(()),
                }
            }

            fn holds(&self, record: &AnyRecord) -> bool {
                record.format() == *self
            }

            fn narrow<'a>(&self, record: &'a AnyRecord) -> Option<&'a AnyRecord> {
                self.holds(record).then_some(record)
            }
        }

        impl AnyRecord {
            /// The format that the record belongs to.
            pub fn format(&self) -> Format {
                match self { $(Self::$format(_) => Format::$format,)* Self::Custom(record) => Format::Custom(record.format()) }
            }

            fn inner(&self) -> &dyn Encode {
                match self { $(Self::$format(record) => record,)* Self::Custom(record) => record }
            }
        }

        impl Encode for AnyRecord {
            fn write(&self, out: &mut String) {
                self.inner().write(out);
            }

            fn report_drift(&self, report: &mut DriftReport) {
                self.inner().report_drift(report);
            }

            fn stamp(&mut self, now: SystemTime) {
                match self { $(Self::$format(record) => record.stamp(now),)* Self::Custom(_) => {} }
            }

            fn has_type(&self) -> bool {
                match self { $(Self::$format(record) => record.has_type(),)* Self::Custom(record) => record.has_type() }
            }
        }

        impl Record for AnyRecord {
            fn marker(&self) -> Option<&str> {
                match self { $(Self::$format(record) => record.marker(),)* Self::Custom(record) => record.marker() }
            }

            fn can_show_format(&self) -> bool {
                match self { $(Self::$format(record) => record.can_show_format(),)* Self::Custom(_) => true }
            }

            fn event_name(&self) -> &str {
                match self { $(Self::$format(record) => record.event_name(),)* Self::Custom(_) => "" }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
            pub struct $format;

            impl sealed::Sealed for $format {}

            impl WireFormat for $format {
                type Record = $record;

                fn format(&self) -> Format {
                    Format::$format
                }

                #[inline]
                fn blank_record(&self) -> $record {
                    Blank::blank()
                }

                #[inline(never)]
                fn decode_into(&self, blank: &mut $record, marker: Option<&str>, json: &str, depth: Depth) -> Result<(), DecodeError> {
                    if !Format::$format.framing().allows(marker) {
                        return Err(DecodeError::wrong_marker());
                    }
                    blank.read_record(marker, json, depth)
                }

                #[inline]
                fn narrow<'a>(&self, record: &'a AnyRecord) -> Option<&'a $record> {
                    if let AnyRecord::$format(record) = record { Some(record) } else { None }
                }
            }
        )*
    };
}

const JSON_LINES: Framing = Framing::Lines(Lines::JSON);

formats! {$
    // Name, record, framing, subject, and what stderr holds. Then the format that its guest takes on
    // stdin, and any other field of its `Declaration`.

    /// agent-compose: `runtime.log` lines and the four markers, on either pipe.
    Compose = "compose", compose::Record, compose::FRAMING, Either, Records;
    /// agent-compose: a workflow's `events.jsonl`.
    ComposeEvents = "compose-events", compose::WorkflowEvent, JSON_LINES, Workflow, Text;
    /// agent-compose: stream frames from guest to host.
    ComposeFrames = "compose-frames", compose::OutputFrame, JSON_LINES, Agent, Text;
    /// agent-compose: stream frames from host to guest.
    ComposeInput = "compose-input", compose::InputFrame, JSON_LINES, HostInput, Text;
    /// alineo: the bridge's server-sent events.
    Alineo = "alineo", alineo::Event, Framing::Sse { named: false }, Agent, Text;
    /// Pi: stdout in JSON and RPC mode.
    Pi = "pi", pi::Event, JSON_LINES, Agent, Text, takes PiCommands { command_flag: Some(["--mode", "rpc"]), tools: pi::TOOLS };
    /// Pi: stdin in RPC mode.
    PiCommands = "pi-commands", pi::Command, JSON_LINES, HostInput, Text;
    /// Pi: a session file.
    PiSession = "pi-session", pi::Entry, JSON_LINES, Agent, Text;
    /// agentctl: NDJSON from an adapter or the host.
    Agentctl = "agentctl", agentctl::Event, JSON_LINES, Agent, Text;
    /// agentctl: the server-sent events of `agentctl serve`.
    AgentctlSse = "agentctl-sse", agentctl::Event, Framing::Sse { named: true }, Agent, Text;
    /// Thyme: the markers on a task's stdout.
    Thyme = "thyme", thyme::Record, thyme::FRAMING, Workflow, Text;
    /// AgentsKit: the step log of durable runs.
    AgentskitSteps = "agentskit-steps", agentskit::Step, JSON_LINES, Workflow, Text;
    /// AgentsKit: the JSON console logger.
    AgentskitEvents = "agentskit-events", agentskit::LogEvent, agentskit::LOGGER_FRAMING, Agent, Text;
    /// AgentsKit: the server-sent events of its devtools.
    AgentskitSse = "agentskit-sse", agentskit::DevtoolsFrame, Framing::Sse { named: false }, Agent, Text;
    /// AgentsKit: flow events on stderr.
    AgentskitFlow = "agentskit-flow", agentskit::FlowEvent, agentskit::FLOW_FRAMING, Workflow, Records;
    /// Claude Code: stdout with `--output-format stream-json` or `json`.
    Claude = "claude", claude::Event, JSON_LINES, Agent, Text, takes ClaudeInput { command_flag: Some(["--input-format", "stream-json"]), tools: claude::TOOLS };
    /// Claude Code: stdin with `--input-format stream-json`.
    ClaudeInput = "claude-input", claude::Input, JSON_LINES, HostInput, Text;
    /// Claude Code: a saved session, or a sub-agent's file.
    ClaudeSession = "claude-session", claude::Entry, JSON_LINES, Agent, Text;
    /// Codex: the stdout of `codex exec --json`.
    Codex = "codex", codex::Event, JSON_LINES, Agent, Text { tools: codex::TOOLS };
    /// Codex: a rollout file.
    CodexSession = "codex-session", codex::session::Entry, JSON_LINES, Agent, Text;
    /// OpenCode: stdout of `opencode run --format json`.
    Opencode = "opencode", opencode::Event, JSON_LINES, Agent, Text { tools: opencode::TOOLS };
    /// Gemini CLI: stdout with `--output-format stream-json`.
    Gemini = "gemini", gemini::Event, gemini::FRAMING, Agent, Text { tools: gemini::TOOLS };
    /// Gemini CLI: a saved chat.
    GeminiSession = "gemini-session", gemini::session::Entry, gemini::session::FRAMING, Agent, Text;
    /// agentctl: the `[type] {json}` lines that `agentctl run` and `agentctl chat` print by default.
    AgentctlText = "agentctl-text", agentctl::TextLine, agentctl::TEXT_FRAMING, Agent, Text;
    /// guestwire's own events, as `guestwire events` prints them or a guest writes them.
    Guestwire = "guestwire", guestwire::Event, JSON_LINES, Agent, Text { everyday_tags_need: Some("seq") };
    /// The Agent Client Protocol: the agent's side, the client's, or both in one stream.
    Acp = "acp", acp::Message, acp::FRAMING, Agent, Text, takes Acp { tag_key: "method", tools: acp::TOOLS };
    /// Codex: `codex app-server`'s side, its client's, or both in one stream.
    CodexApp = "codex-app", codex::app::Message, JSON_LINES, Agent, Text, takes CodexApp { tag_key: "method" };
}

impl Format {
    /// The name that the command line takes, such as `compose-events`.
    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    #[doc(hidden)]
    #[inline]
    pub fn framing(self) -> &'static Framing {
        &self.declaration().framing
    }

    /// What its stream tells of.
    pub fn subject(self) -> Subject {
        self.declaration().subject
    }

    /// Whether its guests write records to stderr too. Otherwise all that is there is plain text.
    #[inline]
    pub fn has_records_on_stderr(self) -> bool {
        self.declaration().stderr == Stderr::Records
    }

    /// The top-level key whose value is a record's type, which for most formats is `type`.
    pub fn tag_key(self) -> &'static str {
        self.declaration().tag_key
    }
}

impl AnyRecord {
    /// The string under its format's [`tag_key`](Format::tag_key), whether or not it is a known type.
    pub fn tag(&self) -> Option<Text> {
        self.get(self.format().tag_key())?.to_text()
    }
}

impl sealed::Sealed for Format {}

impl WireForm for AnyRecord {}
