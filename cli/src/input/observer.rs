//! What a command is to the stream that it reads.

use std::sync::Arc;

use anyhow::Result;
use guestwire_codecs::Item;
use guestwire_host::{Activity, LogSource, Outcome, Pipe};
use guestwire_protocol::AnyRecord;

/// Is shown a stream as it is read.
pub trait Observer {
    /// In a wrapped log, who wrote what follows.
    fn turn_to(&mut self, _source: LogSource<'_>) -> Result<()> {
        Ok(())
    }

    /// An item, ahead of its activities.
    fn item(&mut self, _pipe: Pipe, _item: &Item<AnyRecord>) -> Result<()> {
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()>;

    /// The outcome of the run that began last, with all that followed its end.
    fn finished(&mut self, _outcome: Arc<Outcome>) -> Result<()> {
        Ok(())
    }

    /// Reading may now have to wait, so output must be flushed.
    fn pause(&mut self) -> Result<()>;
}

impl<O: Observer> Observer for &mut O {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        O::turn_to(self, source)
    }

    #[inline]
    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        O::item(self, pipe, item)
    }

    #[inline]
    fn activity(&mut self, activity: Activity) -> Result<()> {
        O::activity(self, activity)
    }

    fn finished(&mut self, outcome: Arc<Outcome>) -> Result<()> {
        O::finished(self, outcome)
    }

    fn pause(&mut self) -> Result<()> {
        O::pause(self)
    }
}
