//! alineo: a run is one stream, up to `[DONE]` or an error frame.

mod harness;
mod stream;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::Alineo {
    type Dialect = stream::Alineo;
}
