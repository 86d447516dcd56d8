//! Byte order marks. Joining files puts one at the start of any line.

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Empty files that were joined give several in a row. More than this are text.
const MAX_IN_A_ROW: usize = 8;

/// The length of the marks that `bytes` starts with.
#[inline]
pub(crate) fn length(bytes: &[u8]) -> usize {
    if !bytes.starts_with(BOM) {
        return 0;
    }
    let marks = bytes.chunks(BOM.len()).take(MAX_IN_A_ROW).take_while(|&chunk| chunk == BOM);
    marks.count() * BOM.len()
}

/// What follows the marks that `bytes` starts with.
#[inline]
pub(crate) fn skip(bytes: &[u8]) -> &[u8] {
    &bytes[length(bytes)..]
}

/// Whether more bytes could make [`length`] greater.
#[inline]
pub(crate) fn may_go_on(bytes: &[u8]) -> bool {
    let rest = skip(bytes);
    rest.len() < BOM.len() && BOM.starts_with(rest)
}
