//! Tokens as a dialect reports them, and what is added to each report: its identity and its estimate.

mod costs;
mod ids;
mod report;

pub use costs::{RunCosts, prompt_size};
pub use ids::UsageIds;
pub use report::{KnownBy, Spending};
