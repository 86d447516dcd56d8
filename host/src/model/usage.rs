//! Tokens and their price.

use std::ops::AddAssign;

/// Tokens and their price. What a format does not report is `None`, never 0.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// Input tokens, without the cached ones.
    pub input: Option<u64>,
    /// Output tokens, reasoning included.
    pub output: Option<u64>,
    /// Input tokens read from the cache.
    pub cache_read: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_write: Option<u64>,
    /// The price, as the guest reckons it.
    pub cost: Option<f64>,
}

/// A difference of prices below this is an error of rounding.
const NO_COST: f64 = 1e-12;

impl Usage {
    /// Usage with these input and output tokens. The cached tokens and the cost are `None`.
    pub fn new(input: u64, output: u64) -> Self {
        Self { input: Some(input), output: Some(output), ..Self::default() }
    }

    pub(crate) fn counts(&self) -> [Option<u64>; 4] {
        [self.input, self.output, self.cache_read, self.cache_write]
    }

    /// Every token, cached ones included.
    pub(crate) fn tokens(&self) -> u64 {
        self.counts().into_iter().flatten().fold(0, u64::saturating_add)
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.tokens() == 0 && self.cost.is_none_or(|cost| cost < NO_COST)
    }

    /// Subtracts `counted`. No count or cost goes below 0.
    pub(crate) fn beyond(self, counted: Self) -> Self {
        let less = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_sub(b.unwrap_or(0)));
        Self {
            input: less(self.input, counted.input),
            output: less(self.output, counted.output),
            cache_read: less(self.cache_read, counted.cache_read),
            cache_write: less(self.cache_write, counted.cache_write),
            cost: self.cost.map(|cost| (cost - counted.cost.unwrap_or(0.0)).max(0.0)),
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
        self.input = sum(self.input, other.input);
        self.output = sum(self.output, other.output);
        self.cache_read = sum(self.cache_read, other.cache_read);
        self.cache_write = sum(self.cache_write, other.cache_write);
        let costs = self.cost.into_iter().chain(other.cost);
        self.cost = costs.reduce(|a, b| (a + b).clamp(f64::MIN, f64::MAX));
    }
}
