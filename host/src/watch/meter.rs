//! Keeping the budget of a guest that a slow host does not hold back.

use crate::follow::Follower;
use crate::model::Budget;

/// A second engine, which takes stdout as it is read. The host's own reaches the same record later,
/// and gives the verdict.
#[derive(Debug, Clone)]
pub struct Meter(Box<Follower>);

impl Meter {
    /// `None` unless the guest has a budget, and is read far ahead of its host.
    pub fn new(follower: &Follower, budget: Budget) -> Option<Self> {
        let is_needed = budget != Budget::new() && follower.engine.drops_unread_output();
        is_needed.then(|| Self(Box::new(follower.clone())))
    }

    /// Gives whether the guest is past its budget.
    pub fn feed(&mut self, stdout: &[u8]) -> bool {
        self.0.pipes.stdout.feed(stdout);
        while self.0.next_update().is_some() {}
        self.0.engine.stop().is_some()
    }
}
