//! Giving back the memory of a buffer that held a large frame.

use bytes::BytesMut;

const LARGE: usize = 1 << 20;

/// Swaps a buffer that grew large for a small one, once it is nearly empty.
///
/// A `BytesMut` does not tell the size of its allocation, so this watches its length.
#[derive(Debug, Clone, Default)]
pub(crate) struct Shrinker {
    is_large: bool,
}

impl Shrinker {
    /// Call before bytes are taken off the buffer.
    #[inline]
    pub fn note(&mut self, buffer: &BytesMut) {
        self.is_large |= buffer.len() > LARGE;
    }

    /// Call after bytes are taken off the buffer.
    #[inline]
    pub fn shrink(&mut self, buffer: &mut BytesMut) {
        if self.is_large && buffer.len() <= LARGE / 4 {
            *buffer = BytesMut::from(&buffer[..]);
            self.is_large = false;
        }
    }
}
