//! The engine of a format that is chosen at run time.

use guestwire_codecs::Item;
use guestwire_protocol::internal::Stderr;
use guestwire_protocol::{AnyRecord, Format, with_format};

use crate::model::Pipe;
use crate::runs::{AnyEngine, Engine};

/// A format without a dialect in `systems` does not compile here.
pub fn engine_for(format: Format) -> Box<dyn AnyEngine> {
    with_format!(format, F => Box::new(Engine::<F>::default()) as Box<dyn AnyEngine>)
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
