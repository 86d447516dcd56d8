//! The lines of an agentctl adapter, with a session for each run.

mod from_activities;
mod lines;

pub use from_activities::ToAgentctl;
