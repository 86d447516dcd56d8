//! A user's [`Dialect`] as one of the engine's, so that it takes the path of every other format.

use std::any::Any;

use guestwire_protocol::format::CustomRecord;
use guestwire_protocol::internal::{self, CustomDeclaration, Declaration, Lines, Markers};
use guestwire_protocol::{AnyRecord, Format, Text, WireForm};

use super::definition::{Dialect, Framing, Position, StreamEnd};
use super::report::{Report, Reported};
use crate::model::{Measure, Status, WarningCode};
use crate::runs::{self, Binding, ExitContext, Input, Opening, Phase, Rules, Run, Verdict};

/// The format that `D` reads. It goes wherever a built-in [`Format`] does.
///
/// Only a [`Detector`](crate::codecs::Detector) has to be [told](crate::codecs::Detector::with_format)
/// of it. Since its name alone does not lead back to `D`, an outcome that is read from JSON has no
/// format, and its items cannot be read from JSON.
pub const fn format<D: Dialect>() -> Format {
    Format::Custom(Adapter::<D>::DECLARATION.format())
}

#[derive(Debug, Clone, Default)]
struct Adapter<D> {
    dialect: D,
    reported: Reported,
    /// Whether a record has shown that there is a run.
    has_run: bool,
}

impl<D: Dialect> Adapter<D> {
    const MARKER: Option<&'static str> = match D::FRAMING {
        Framing::Marker(marker) => {
            assert!(!marker.is_empty(), "a marker cannot be empty");
            Some(marker)
        }
        Framing::Lines | Framing::Sse => None,
    };

    const FRAMING: internal::Framing = match D::FRAMING {
        Framing::Lines => internal::Framing::Lines(Lines::JSON),
        Framing::Marker(_) => internal::Framing::Lines(Lines {
            markers: Markers { listed: &[Self::MARKER], namespace: None },
            openings: &[],
            ..Lines::JSON
        }),
        Framing::Sse => internal::Framing::Sse { named: false },
    };

    const DECLARATION: &'static CustomDeclaration = &CustomDeclaration::new::<D::Record>(
        Declaration { tag_key: D::TAG_KEY, ..Declaration::new(D::NAME, Self::FRAMING) },
        |record| record.downcast_ref().is_some_and(D::recognises),
        || -> &'static dyn Any { &const { Rules::new::<Self>() } },
    );

    fn typed(input: Input<'_, CustomRecord>) -> Option<&D::Record> {
        if let Input::Record(record) = input { record.downcast_ref() } else { None }
    }

    fn on_unreadable(tag: &str, run: &mut Run) {
        if D::FAILURES.contains(&tag) {
            run.doubt(run.unreadable(&format!("a record of the type `{tag}`")));
        }
    }

    /// Handles a marker in mid-line. It may be an echo, so its record is not read, but the run gets
    /// a warning, and cannot succeed if the record's type reports failures.
    fn on_text(text: &str, run: &mut Run) {
        let json = Self::MARKER.and_then(|marker| text.split_once(marker)).map(|(_, json)| json);
        if let Some(json) = json.map(str::trim_start).filter(|json| json.starts_with('{')) {
            run.warn(
                WarningCode::Unreadable,
                "a record in mid-line is plain text; the output before it lacks a newline",
            );
            Self::on_unreadable(
                &internal::leading_string(json, D::TAG_KEY).unwrap_or_default(),
                run,
            );
        }
    }

    fn close(&mut self, run: &mut Run) {
        let verdict = self.dialect.verdict_at(StreamEnd::Done).unwrap_or_else(|| {
            super::verdict::Verdict::new(
                Status::Incomplete,
                "the stream was closed without an ending",
            )
        });
        Report { run, reported: &mut self.reported }.end(verdict);
    }
}

impl<D: Dialect> Binding for Adapter<D> {
    type Dialect = Self;

    fn narrow(record: &AnyRecord) -> Option<&CustomRecord> {
        if let AnyRecord::Custom(record) = record { Some(record) } else { None }
    }
}

impl<D: Dialect> runs::Dialect for Adapter<D> {
    type Record = CustomRecord;
    type Stream = ();

    const MEASURES: &'static [Measure] = D::MEASURES;
    const FAILURES: &'static [&'static str] = D::FAILURES;

    fn key(input: Input<'_, CustomRecord>) -> Option<Text> {
        D::run_name(Self::typed(input)?).map(Into::into)
    }

    fn opening(input: Input<'_, CustomRecord>) -> Opening {
        match Self::typed(input).map(D::position) {
            Some(Position::Start) => Opening::Start,
            Some(Position::Inside) => Opening::AfterStart,
            Some(Position::Anywhere) | None => Opening::Undecided,
        }
    }

    fn begins_another(&self, input: Input<'_, CustomRecord>) -> bool {
        self.reported.verdict.is_some() || Self::opening(input) == Opening::Start
    }

    fn phase(&self) -> Phase {
        if self.reported.verdict.is_some() { Phase::Closed } else { Phase::Working }
    }

    fn read(&mut self, input: Input<'_, CustomRecord>, (): &mut (), run: &mut Run) {
        match (input, Self::typed(input)) {
            (_, Some(record)) => {
                self.dialect.read(record, &mut Report { run, reported: &mut self.reported });
                if D::position(record) != Position::Anywhere {
                    run.expect();
                }
                self.has_run |= run.has_begun() || D::position(record) != Position::Anywhere;
            }
            (Input::Record(untyped), None) => {
                let tag = untyped.get(D::TAG_KEY).and_then(|tag| tag.to_text());
                Self::on_unreadable(&tag.unwrap_or_default(), run);
            }
            (Input::Lost(lost), None) => Self::on_unreadable(lost.tag, run),
            (Input::Text(text), None) => Self::on_text(text, run),
            (Input::Done, None) if self.has_run => self.close(run),
            (Input::Done | Input::Sent(_), None) => {}
        }
    }

    fn judge(mut self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        self.reported.replay.end_messages(run);
        if D::MEASURES.contains(&Measure::ToolCalls) {
            run.count_tools();
        }
        let end = context.exit.map_or(StreamEnd::Unknown, StreamEnd::Exit);
        let verdict =
            self.reported.verdict.or_else(|| Some(self.dialect.verdict_at(end)?.apply(run)));
        verdict.unwrap_or_else(|| Verdict::no_ending("the run's ending"))
    }
}
