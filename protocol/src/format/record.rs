//! The trait of a stream's records.

use std::fmt;

use crate::WireForm;

/// What one line or event of a stream holds. Only this crate implements the trait.
pub trait Record:
    WireForm + fmt::Debug + Clone + PartialEq + Send + Sync + Unpin + 'static
{
    /// The text ahead of the JSON, such as `__WORKFLOW_EVENT__`.
    fn marker(&self) -> Option<&str> {
        None
    }

    /// Whether this release knows the record's type and could read it as such.
    fn is_typed(&self) -> bool {
        self.has_type()
    }

    /// Whether it is a sign of its format. Most responses are none, since all of JSON-RPC has their shape.
    fn can_show_format(&self) -> bool {
        true
    }

    /// Sets the time of writing, if the record has such a field and it is unset.
    fn fill_time(&mut self, now: std::time::SystemTime) {
        self.stamp(now);
    }

    /// Its name in a format whose server-sent events have names. Empty if it has none.
    #[doc(hidden)]
    fn event_name(&self) -> &str {
        ""
    }
}
