//! OpenCode: a run is all the records of one session, and its last step or error decides.

mod calls;
mod stdout;
mod tokens;
mod verdicts;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::Opencode {
    type Dialect = stdout::Stdout;
}
