//! The engine of a format that is chosen at run time.

use guestwire_codecs::Item;
use guestwire_protocol::internal::Stderr;
use guestwire_protocol::{AnyRecord, Format, WireFormat, with_format};

use crate::model::Pipe;
use crate::recent::Key;
use crate::runs::{Accounting, AnyEngine, Dialect, Engine, HasDialect, Input};

/// A format without a dialect in `systems` does not compile here.
pub fn engine_for(format: Format) -> Box<dyn AnyEngine> {
    with_format!(format, F => Box::new(Engine::<F>::default()) as Box<dyn AnyEngine>)
}

pub fn accounting_of(format: Format) -> Accounting {
    with_format!(format, F => <F as HasDialect>::Dialect::ACCOUNTING)
}

/// The run that `record` names, by its format's life cycle.
pub fn run_key(record: &AnyRecord) -> Option<Key> {
    let id = with_format!(record.format(), F => {
        <F as HasDialect>::Dialect::key(Input::Record(F::default().narrow(record)?))
    });
    id.map(|id| Key::of(id.as_str()))
}

/// Which of two waiting items comes first, so that a run's two pipes stay together.
#[inline]
pub fn next_pipe(
    engine: &dyn AnyEngine,
    stdout: Option<&Item<AnyRecord>>,
    stderr: Option<&Item<AnyRecord>>,
) -> Option<Pipe> {
    match (stdout, stderr) {
        (None, None) => None,
        (None, Some(_)) => Some(Pipe::Stderr),
        // Events on stderr lead up to the result on stdout. Plain stderr belongs to the last run.
        (Some(out), Some(err))
            if engine.format().stderr() == Stderr::Records
                && (!engine.leaves_run(err) || engine.leaves_run(out)) =>
        {
            Some(Pipe::Stderr)
        }
        (Some(_), _) => Some(Pipe::Stdout),
    }
}
