//! An agent's output as other hosts rewrite it.

mod agentctl;
mod alineo;
mod members;

pub use agentctl::ToAgentctl;
pub use alineo::PiToAlineo;
