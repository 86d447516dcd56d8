//! The brackets that are open at a place in JSON text.

/// A stack with one bit for each level: 1 for an object, 0 for an array.
///
/// It allocates only past 63 levels.
#[derive(Debug)]
pub(super) struct Nesting {
    /// The innermost levels, below a leading 1.
    inner: u64,
    /// Words that are full, outermost first.
    outer: Vec<u64>,
}

const NO_LEVELS: u64 = 1;

impl Nesting {
    #[inline]
    pub fn new() -> Self {
        Self { inner: NO_LEVELS, outer: Vec::new() }
    }

    /// Enters the object or array that `closer` ends.
    #[inline]
    pub fn push(&mut self, closer: u8) {
        if self.inner.leading_zeros() == 0 {
            self.outer.push(std::mem::replace(&mut self.inner, NO_LEVELS));
        }
        self.inner = self.inner << 1 | u64::from(closer == b'}');
    }

    /// Leaves the innermost level, of which there must be one.
    #[inline]
    pub fn pop(&mut self) {
        self.inner >>= 1;
        if self.inner == NO_LEVELS {
            self.inner = self.outer.pop().unwrap_or(NO_LEVELS);
        }
    }

    /// The bracket that ends the innermost level.
    #[inline]
    pub fn closer(&self) -> Option<u8> {
        (self.inner != NO_LEVELS).then_some(if self.inner & 1 == 1 { b'}' } else { b']' })
    }
}

#[cfg(test)]
mod tests {
    use super::Nesting;

    #[test]
    fn levels_come_back_in_order_across_several_words() {
        let closers: Vec<u8> = (0..200).map(|level| b"}]]}}"[level % 5]).collect();
        let mut nesting = Nesting::new();
        closers.iter().for_each(|&closer| nesting.push(closer));
        for &closer in closers.iter().rev() {
            assert_eq!(nesting.closer(), Some(closer));
            nesting.pop();
        }
        assert_eq!(nesting.closer(), None);
    }
}
