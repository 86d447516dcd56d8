//! Gemini CLI: a run goes from `init` to `result`, which decides together with the record ahead of it.

mod stdout;
mod tokens;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::Gemini {
    type Dialect = stdout::Stdout;
}
