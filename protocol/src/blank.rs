//! Placeholder values, which a record is read into.

/// A type that has a placeholder value to read into.
pub trait Blank {
    /// The value need mean nothing, and no user ever sees it.
    fn blank() -> Self;
}

/// Assigns to a blank enum or string without dropping it. It owns nothing, and dropping it would
/// cost a call.
#[inline]
pub(crate) fn overwrite_blank<T>(blank: &mut T, value: T) {
    std::mem::forget(std::mem::replace(blank, value));
}
