//! What a host writes to its guest. It holds no runs.

use std::marker::PhantomData;

use guestwire_protocol::Record;

use crate::runs::{Dialect, ExitContext, Input, Run, Verdict};

#[derive(Debug, Clone)]
pub struct HostInput<R>(PhantomData<R>);

impl<R> Default for HostInput<R> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<R: Record> Dialect for HostInput<R> {
    type Record = R;
    type Stream = ();

    fn read(&mut self, _: Input<'_, R>, (): &mut (), _: &mut Run) {}

    fn judge(self, (): &(), _: &ExitContext, _: &mut Run) -> Verdict {
        Verdict::untold("this format holds a host's input, which does not tell how a run ended")
    }
}
