//! The Agent Client Protocol: a run is one turn of a session.
//!
//! `connection` and `responses` find each message's turn, and `turn` reports it. What agents do
//! apart from the protocol's rules is in `agents`, and what they add under `_meta` is in `extensions`.

mod agents;
mod calls;
mod connection;
mod dialect;
mod extensions;
mod permissions;
mod responses;
mod tokens;
mod turn;
mod verdict;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::Acp {
    type Dialect = dialect::Acp;
}
