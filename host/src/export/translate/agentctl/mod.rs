//! The lines of an agentctl adapter, with a session for each run.

mod from_activities;
mod from_pi;
mod lines;

pub use from_activities::ToAgentctl;
pub use from_pi::PiToAgentctl;
