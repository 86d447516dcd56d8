//! A [`Dialect`] whose format is chosen at run time, so that the engine is compiled only once.

use std::any::Any;
use std::fmt::Debug;

use guestwire_protocol::internal::CustomDeclaration;
use guestwire_protocol::{AnyRecord, Format, Text, with_format};

use super::accounting::Accounting;
use super::dialect::{
    BetweenRuns, Binding, Dialect, ExitContext, Input, InputKind, Late, NestedRecords, Opening,
    Phase, Recurrence,
};
use super::run::Run;
use super::verdict::Verdict;
use crate::model::Measure;

/// An input of any format. A record in it must have the stream's format.
pub type AnyInput<'a> = Input<'a, AnyRecord>;

/// The constants of a format's [`Dialect`].
#[derive(Debug)]
pub struct Rules {
    pub accounting: Accounting,
    pub failures: &'static [&'static str],
    pub nested: Option<fn(&AnyRecord) -> NestedRecords<'_>>,
    pub drops_unread_output: bool,
    pub may_have_no_run: bool,
    pub key: fn(AnyInput<'_>) -> Option<Text>,
    pub opening: fn(AnyInput<'_>) -> Opening,
    pub new_stream: fn() -> Box<dyn AnyStream>,
}

impl Rules {
    /// The rules of `format`. A built-in format that has no dialect in `systems` is a compile error
    /// here.
    pub fn of(format: Format) -> &'static Self {
        with_format!(format, F => &const { Self::new::<F>() }, custom => {
            CustomDeclaration::dialect_of(custom).downcast_ref().expect("this crate declared it")
        })
    }

    pub const fn new<F: Binding>() -> Self {
        Self {
            accounting: F::Dialect::ACCOUNTING,
            failures: F::Dialect::FAILURES,
            nested: F::Dialect::NESTED,
            drops_unread_output: F::Dialect::DROPS_UNREAD_OUTPUT,
            may_have_no_run: F::Dialect::MAY_HAVE_NO_RUN,
            key: |input| F::Dialect::key(narrow::<F>(input)?),
            opening: |input| narrow::<F>(input).map_or(Opening::Undecided, F::Dialect::opening),
            new_stream: || Box::new(StreamOf::<F>(Default::default())),
        }
    }
}

/// A [`Dialect::Stream`], with the functions of its dialect that need no run.
pub trait AnyStream: Any + Debug + Send + Sync {
    fn new_run(&self, input_kind: InputKind) -> Box<dyn AnyDialect>;
    fn key(&self, input: AnyInput<'_>) -> Option<Text>;
    fn recurrence(&self, record: &AnyRecord) -> Recurrence;
    fn between_runs(&self) -> BetweenRuns;
    fn clone_box(&self) -> Box<dyn AnyStream>;
}

/// The methods of a [`Dialect`]. `stream` must be the stream that made the dialect, or a clone of
/// it.
pub trait AnyDialect: Debug + Send + Sync {
    fn begins_another(&self, input: AnyInput<'_>) -> bool;
    fn phase(&self) -> Phase;
    fn measures(&self) -> &'static [Measure];
    fn successor(&self) -> Option<Box<dyn AnyDialect>>;
    fn ends_at_next_run(&self) -> bool;
    fn read(&mut self, input: AnyInput<'_>, stream: &mut dyn AnyStream, run: &mut Run);
    fn read_late(&mut self, input: AnyInput<'_>) -> Late;
    fn judge(
        self: Box<Self>,
        stream: &dyn AnyStream,
        context: &ExitContext,
        run: &mut Run,
    ) -> Verdict;
    fn clone_box(&self) -> Box<dyn AnyDialect>;
}

impl Clone for Box<dyn AnyStream> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

impl Clone for Box<dyn AnyDialect> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

#[derive(Debug, Clone)]
struct StreamOf<F: Binding>(<F::Dialect as Dialect>::Stream);

#[derive(Debug, Clone)]
struct DialectOf<F: Binding>(F::Dialect);

impl<F: Binding> AnyStream for StreamOf<F> {
    fn new_run(&self, input_kind: InputKind) -> Box<dyn AnyDialect> {
        Box::new(DialectOf::<F>(F::Dialect::new(input_kind)))
    }

    fn key(&self, input: AnyInput<'_>) -> Option<Text> {
        F::Dialect::key_in(&self.0, narrow::<F>(input)?)
    }

    fn recurrence(&self, record: &AnyRecord) -> Recurrence {
        F::narrow(record).map_or(Recurrence::Possible, F::Dialect::recurrence)
    }

    fn between_runs(&self) -> BetweenRuns {
        F::Dialect::between_runs(&self.0)
    }

    fn clone_box(&self) -> Box<dyn AnyStream> {
        Box::new(self.clone())
    }
}

const ONE_FORMAT: &str = "a run has the format of its stream";

impl<F: Binding> AnyDialect for DialectOf<F> {
    fn begins_another(&self, input: AnyInput<'_>) -> bool {
        narrow::<F>(input).is_some_and(|input| self.0.begins_another(input))
    }

    fn phase(&self) -> Phase {
        self.0.phase()
    }

    fn measures(&self) -> &'static [Measure] {
        self.0.measures()
    }

    fn successor(&self) -> Option<Box<dyn AnyDialect>> {
        Some(Box::new(Self(self.0.successor()?)))
    }

    fn ends_at_next_run(&self) -> bool {
        self.0.ends_at_next_run()
    }

    fn read(&mut self, input: AnyInput<'_>, stream: &mut dyn AnyStream, run: &mut Run) {
        let StreamOf::<F>(stream) = <dyn Any>::downcast_mut(stream).expect(ONE_FORMAT);
        if let Some(input) = narrow::<F>(input) {
            self.0.read(input, stream, run);
        }
    }

    fn read_late(&mut self, input: AnyInput<'_>) -> Late {
        narrow::<F>(input).map_or(Late::Agrees, |input| self.0.read_late(input))
    }

    fn judge(
        self: Box<Self>,
        stream: &dyn AnyStream,
        context: &ExitContext,
        run: &mut Run,
    ) -> Verdict {
        let StreamOf::<F>(stream) = <dyn Any>::downcast_ref(stream).expect(ONE_FORMAT);
        self.0.judge(stream, context, run)
    }

    fn clone_box(&self) -> Box<dyn AnyDialect> {
        Box::new(self.clone())
    }
}

/// The name of the run that `record` belongs to, if the record gives one.
pub fn run_name(record: &AnyRecord) -> Option<Text> {
    (Rules::of(record.format()).key)(Input::Record(record))
}

/// What `record` would say about its run's start if a log began with it.
pub fn opening_of(record: &AnyRecord) -> Opening {
    (Rules::of(record.format()).opening)(Input::Record(record))
}

#[inline]
fn narrow<F: Binding>(input: AnyInput<'_>) -> Option<Input<'_, <F::Dialect as Dialect>::Record>> {
    Some(match input {
        Input::Record(record) => Input::Record(F::narrow(record)?),
        Input::Lost(lost) => Input::Lost(lost),
        Input::Text(text) => Input::Text(text),
        Input::Done => Input::Done,
        Input::Sent(record) => Input::Sent(record),
    })
}
