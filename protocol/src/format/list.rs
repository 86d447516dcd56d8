//! Every format: its name, its record type, its framing and what its stream tells of.

use std::time::SystemTime;

use super::framing::{Framing, Lines};
use super::subject::{Stderr, Subject};
use super::{ReadRecord, Record, WireFormat, sealed};
use crate::wire::{Blank, Depth, DriftReport, Encode, Shape, overwrite_blank};
use crate::{
    DecodeError, WireForm, agentctl, agentskit, alineo, claude, codex, compose, gemini, opencode,
    pi, thyme,
};

/// `$d` is a dollar sign, which the macro that this one defines needs.
macro_rules! formats {
    ($d:tt $($(#[$doc:meta])* $format:ident = $name:literal, $record:ty, $framing:expr, $subject:ident, $stderr:ident;)*) => {
        /// Gives `$body` for a [`Format`], with `$F` naming that format's unit struct.
        ///
        /// It is compiled for every format, so a trait that `$body` needs cannot be forgotten for one.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! with_format {
            ($d chosen:expr, $d F:ident => $d body:expr) => {{
                let cases: &[&dyn Fn() -> _] = &[$(&|| {
                    type $d F = $crate::format::$format;
                    $d body
                }),*];
                cases[$d chosen as usize]()
            }};
        }

        /// A format that is chosen at run time.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $format,)*
        }

        /// A record of any format.
        ///
        /// With serde, it is `{"format": …, "marker": …, "value": …}`.
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub enum AnyRecord {
            $($(#[$doc])* $format($record),)*
        }

        impl Format {
            /// Every format of this release.
            pub const ALL: &'static [Self] = &[$(Self::$format),*];

            /// The name that the command line takes, such as `compose-events`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$format => $name,)* }
            }

            #[doc(hidden)]
            #[inline]
            pub fn framing(self) -> &'static Framing {
                match self { $(Self::$format => &const { $framing },)* }
            }

            /// What its stream tells of.
            pub fn subject(self) -> Subject {
                match self { $(Self::$format => Subject::$subject,)* }
            }

            /// Whether its guests write records to stderr too. Otherwise all that is there is plain text.
            #[inline]
            pub fn has_records_on_stderr(self) -> bool {
                match self { $(Self::$format => Stderr::$stderr == Stderr::Records,)* }
            }

            /// Each marker with the shape of the JSON behind it.
            #[doc(hidden)]
            pub fn shapes(self) -> Vec<(Option<&'static str>, Shape)> {
                match self {
                    $(Self::$format => <$record>::MARKERS.iter().copied().zip(<$record>::shapes()).collect(),)*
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
                match self { $(Self::$format => overwrite_blank(blank, AnyRecord::$format(Blank::blank())),)* }
                match blank { $(AnyRecord::$format(blank) => $format.decode_into(blank, marker, json, depth),)* }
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
                match self { $(Self::$format(_) => Format::$format,)* }
            }

            fn inner(&self) -> &dyn Encode {
                match self { $(Self::$format(record) => record,)* }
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
                match self { $(Self::$format(record) => record.stamp(now),)* }
            }

            fn has_type(&self) -> bool {
                match self { $(Self::$format(record) => record.has_type(),)* }
            }
        }

        impl Record for AnyRecord {
            fn marker(&self) -> Option<&str> {
                match self { $(Self::$format(record) => record.marker(),)* }
            }

            fn event_name(&self) -> &str {
                match self { $(Self::$format(record) => record.event_name(),)* }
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
    // Name, record, framing, subject, and what stderr holds.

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
    Pi = "pi", pi::Event, JSON_LINES, Agent, Text;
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
    Claude = "claude", claude::Event, JSON_LINES, Agent, Text;
    /// Claude Code: stdin with `--input-format stream-json`.
    ClaudeInput = "claude-input", claude::Input, JSON_LINES, HostInput, Text;
    /// Claude Code: a saved session, or a sub-agent's file.
    ClaudeSession = "claude-session", claude::Entry, JSON_LINES, Agent, Text;
    /// Codex: the stdout of `codex exec --json`.
    Codex = "codex", codex::Event, JSON_LINES, Agent, Text;
    /// Codex: a rollout file.
    CodexSession = "codex-session", codex::session::Entry, JSON_LINES, Agent, Text;
    /// OpenCode: stdout of `opencode run --format json`.
    Opencode = "opencode", opencode::Event, JSON_LINES, Agent, Text;
    /// Gemini CLI: stdout with `--output-format stream-json`.
    Gemini = "gemini", gemini::Event, gemini::FRAMING, Agent, Text;
    /// Gemini CLI: a saved chat.
    GeminiSession = "gemini-session", gemini::session::Entry, gemini::session::FRAMING, Agent, Text;
    /// agentctl: the `[type] {json}` lines that `agentctl run` and `agentctl chat` print by default.
    AgentctlText = "agentctl-text", agentctl::TextLine, agentctl::TEXT_FRAMING, Agent, Text;
}

impl sealed::Sealed for Format {}

impl WireForm for AnyRecord {}
