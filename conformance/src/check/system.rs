//! What the checker needs to know of a format.

use std::fmt::Debug;

use guestwire_codecs::Item;
use guestwire_protocol::AnyRecord;

use crate::check::finding::Report;
use crate::check::framing::Consumer;

/// A format, with its rules. Every format must have them.
pub trait HasRules {
    fn rules() -> impl System + 'static;
}

/// The rules of one format, with what they remember: the grammar of its starts and ends, and the
/// habits of its real consumer. Unfinished runs are not its concern, since the host's engine finds
/// those.
pub trait System: Debug + Send + Sync {
    fn consumer(&self) -> Consumer {
        Consumer::default()
    }

    /// Whether input without a record is an error.
    fn holds_records_alone(&self) -> bool {
        self.consumer().on_text.is_some()
    }

    /// Called when the next item belongs to another run than the last item did, by the format's
    /// life cycle.
    fn leave_run(&mut self) {}

    /// Sees every item, ahead of [`record`](Self::record).
    fn item(&mut self, _item: &Item<AnyRecord>, _report: &mut Report) {}

    fn record(&mut self, _record: &AnyRecord, _report: &mut Report) {}

    fn finish(&mut self, _report: &mut Report) {}
}

/// A format with no order to check.
impl System for Consumer {
    fn consumer(&self) -> Consumer {
        *self
    }
}

/// The consumer of a stream that should hold nothing but records.
pub fn skips_text() -> Consumer {
    Consumer { on_text: Some("a reader skips it"), takes_documents: true, ..Consumer::default() }
}
