//! The grammar of RFC 8259 on bytes: where a value ends, or where it goes wrong.
//!
//! Bytes above 0x7F pass inside strings, so input need not be valid UTF-8.

use wide::u8x16;

use super::nesting::Nesting;
use crate::DecodeError;

/// The offset just past what was scanned.
pub(super) type End = Result<usize, Unexpected>;

/// The byte at this offset cannot stand there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Unexpected(usize, &'static str);

/// The end of the JSON value that `bytes` starts with, after any white space.
///
/// # Errors
///
/// If no whole value starts there.
pub fn value_end(bytes: &[u8]) -> Result<usize, DecodeError> {
    value(bytes, 0).map_err(|Unexpected(at, expected)| match at < bytes.len() {
        true => DecodeError::syntax(at, expected),
        false => DecodeError::unfinished(bytes.len()),
    })
}

/// Checks that `bytes` is one JSON value, with only white space around it.
///
/// # Errors
///
/// With the first place where it is not.
pub fn validate(bytes: &[u8]) -> Result<(), DecodeError> {
    match whitespace(bytes, value_end(bytes)?) {
        end if end == bytes.len() => Ok(()),
        at => Err(DecodeError::syntax(at, "nothing after the value")),
    }
}

#[inline(always)]
pub(super) fn whitespace(bytes: &[u8], at: usize) -> usize {
    if bytes.get(at).is_some_and(|&byte| byte <= b' ') { some_whitespace(bytes, at) } else { at }
}

#[cold]
#[inline(never)]
fn some_whitespace(bytes: &[u8], mut at: usize) -> usize {
    while matches!(bytes.get(at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
        at += 1;
    }
    at
}

pub(super) fn value(bytes: &[u8], mut at: usize) -> End {
    let mut nesting = Nesting::new();
    loop {
        at = whitespace(bytes, at);
        at = match bytes.get(at) {
            Some(b'"') => string(bytes, at + 1)?,
            Some(&opener @ (b'{' | b'[')) => {
                let closer = if opener == b'{' { b'}' } else { b']' };
                at = whitespace(bytes, at + 1);
                if bytes.get(at) != Some(&closer) {
                    nesting.push(closer);
                    at = if closer == b'}' { key(bytes, at)? } else { at };
                    continue;
                }
                at + 1
            }
            Some(b't') => literal(bytes, at, b"true")?,
            Some(b'f') => literal(bytes, at, b"false")?,
            Some(b'n') => literal(bytes, at, b"null")?,
            Some(b'-' | b'0'..=b'9') => number(bytes, at)?,
            _ => return Err(Unexpected(at, "a value")),
        };
        loop {
            let Some(closer) = nesting.closer() else { return Ok(at) };
            at = whitespace(bytes, at);
            match bytes.get(at) {
                Some(b',') => {
                    at = if closer == b'}' { key(bytes, at + 1)? } else { at + 1 };
                    break;
                }
                Some(&byte) if byte == closer => {
                    nesting.pop();
                    at += 1;
                }
                _ => {
                    return Err(Unexpected(
                        at,
                        if closer == b'}' { "`,` or `}`" } else { "`,` or `]`" },
                    ));
                }
            }
        }
    }
}

/// A key and its colon.
#[inline(always)]
fn key(bytes: &[u8], at: usize) -> End {
    let at = whitespace(bytes, at);
    if bytes.get(at) != Some(&b'"') {
        return Err(Unexpected(at, "a key in double quotes"));
    }
    let at = whitespace(bytes, string(bytes, at + 1)?);
    if bytes.get(at) == Some(&b':') { Ok(at + 1) } else { Err(Unexpected(at, "`:`")) }
}

#[inline]
fn literal(bytes: &[u8], at: usize, word: &[u8]) -> End {
    if bytes[at..].starts_with(word) {
        return Ok(at + word.len());
    }
    let matched = bytes[at..].iter().zip(word).take_while(|(a, b)| a == b).count();
    Err(Unexpected(at + matched, "`true`, `false` or `null`"))
}

#[inline]
pub(super) fn number(bytes: &[u8], mut at: usize) -> End {
    at += usize::from(bytes.get(at) == Some(&b'-'));
    at = if bytes.get(at) == Some(&b'0') { at + 1 } else { digits(bytes, at)? };
    if bytes.get(at) == Some(&b'.') {
        at = digits(bytes, at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        let sign = usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-')));
        at = digits(bytes, at + 1 + sign)?;
    }
    Ok(at)
}

#[inline]
fn digits(bytes: &[u8], start: usize) -> End {
    let mut at = start;
    while bytes.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    if at > start { Ok(at) } else { Err(Unexpected(at, "a digit")) }
}

/// The rest of a string, from inside it to past its closing quote.
#[inline(always)]
pub(super) fn string(bytes: &[u8], at: usize) -> End {
    let at = plain_run(bytes, at);
    if bytes.get(at) == Some(&b'"') { Ok(at + 1) } else { string_with_escapes(bytes, at) }
}

#[inline(never)]
pub(super) fn string_with_escapes(bytes: &[u8], mut at: usize) -> End {
    loop {
        at = plain_run(bytes, skip_strides(bytes, at));
        match (bytes.get(at), bytes.get(at + 1)) {
            (Some(b'"'), _) => return Ok(at + 1),
            (Some(b'\\'), Some(&letter)) if unescaped(letter).is_some() => at += 2,
            (Some(b'\\'), Some(b'u')) => {
                let hex =
                    bytes[at + 2..].iter().take(4).take_while(|it| it.is_ascii_hexdigit()).count();
                at += 2 + hex;
                if hex < 4 {
                    return Err(Unexpected(at, "a hex digit"));
                }
            }
            (Some(b'\\'), _) => return Err(Unexpected(at + 1, "an escape")),
            _ => return Err(Unexpected(at, "an escape in place of a control character")),
        }
    }
}

/// Passes plain text and escapes of one letter, for as long as a whole stride of input is left.
///
/// Each byte is judged by the one ahead of it, so the commonest escapes cost no branch.
#[inline]
fn skip_strides(bytes: &[u8], at: usize) -> usize {
    // The last byte that has been judged. If it is a backslash, it opens an escape.
    let mut last = plain_run(bytes, at);
    if bytes.get(last) != Some(&b'\\') {
        return last;
    }
    while let Some(window) = bytes[last..].first_chunk::<{ STRIDE + 2 }>()
        && let Some(mut doubts) = doubtful_pairs(window)
    {
        let mut past = STRIDE;
        while doubts != 0 {
            let pair = doubts.trailing_zeros() as usize;
            match window[pair..pair + 3] {
                // The second backslash escapes nothing, so what follows it was misjudged.
                [b'\\', b'\\', ..0x20 | b'"'] => return last + pair + 2,
                [b'\\', b'\\', _] => {
                    (doubts, past) = (doubts & !(0b11 << pair), past.max(pair + 2))
                }
                [b'\\', letter, _] if unescaped(letter).is_some() => doubts &= doubts - 1,
                [b'\\', ..] => return last + pair,
                _ => return last + pair + 1,
            }
        }
        last += past;
    }
    last + usize::from(bytes[last] != b'\\')
}

/// One bit for each of the first [`STRIDE`] bytes that is followed by a string's end, or by the letter
/// of any escape but `\"`, `\n` and `\t`. `None` if one is followed by a control character.
#[inline(always)]
fn doubtful_pairs(window: &[u8; STRIDE + 2]) -> Option<u64> {
    let (firsts, seconds) = (window.as_chunks().0, window[1..].as_chunks().0);
    let mut least = u8x16::splat(u8::MAX);
    let doubts: [u8x16; STRIDE / BLOCK] = std::array::from_fn(|index| {
        let (first, second) = (u8x16::new(firsts[index]), u8x16::new(seconds[index]));
        let is = |bytes: u8x16, byte| bytes.cmp_eq(u8x16::splat(byte));
        least = least.min(second);
        let escapes = is(first, b'\\') & !(is(second, b'n') | is(second, b't'));
        escapes ^ is(second, b'"')
    });
    // Most strides have neither, which one test shows.
    if doubts.iter().fold(controls(least), |any, block| any | *block).move_mask() == 0 {
        return Some(0);
    }
    let bits = |block: &u8x16| u64::from(block.move_mask().cast_unsigned());
    (bits(&controls(least)) == 0).then(|| doubts.iter().rfold(0, |all, it| all << BLOCK | bits(it)))
}

#[inline(always)]
fn controls(bytes: u8x16) -> u8x16 {
    bytes.min(u8x16::splat(0x1F)).cmp_eq(bytes)
}

/// What `letter` stands for after a backslash, unless it is `u` or makes no escape.
#[inline(always)]
pub(super) fn unescaped(letter: u8) -> Option<u8> {
    // A table, since which letter comes next is hard to predict.
    const ESCAPES: [u8; 256] = {
        let (letters, meanings) = (b"\"\\/bfnrt", b"\"\\/\x08\x0C\n\r\t");
        let (mut table, mut index) = ([0; 256], 0);
        while index < letters.len() {
            table[letters[index] as usize] = meanings[index];
            index += 1;
        }
        table
    };
    Some(ESCAPES[usize::from(letter)]).filter(|&meaning| meaning != 0)
}

/// The offset of the next quote, backslash or control character, or else the end of `bytes`.
#[inline(always)]
pub(super) fn plain_run(bytes: &[u8], mut at: usize) -> usize {
    for block in bytes[at..].as_chunks().0 {
        match run_ends(block) {
            0 => at += BLOCK,
            ends => return at + ends.trailing_zeros() as usize,
        }
    }
    at + plain_tail(bytes, bytes.len() - at)
}

/// How many of the last `length` bytes are plain, which are fewer than a block.
#[inline(never)]
fn plain_tail(bytes: &[u8], length: usize) -> usize {
    match bytes.last_chunk() {
        // The last block overlaps what was already seen. The extra bit stands for the end.
        Some(block) => {
            ((run_ends(block) | 1 << BLOCK) >> (BLOCK - length)).trailing_zeros() as usize
        }
        None => {
            let tail = bytes[bytes.len() - length..].iter();
            tail.take_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\')).count()
        }
    }
}

/// The width of the vectors that every x86-64 and ARM64 processor has.
pub(super) const BLOCK: usize = 16;

/// How many bytes are searched at once in a string that has escapes.
pub(super) const STRIDE: usize = u64::BITS as usize;

/// One bit for each quote, backslash or control character in `block`, the first byte's lowest.
#[inline(always)]
pub(super) fn run_ends(block: &[u8; BLOCK]) -> u32 {
    let bytes = u8x16::new(*block);
    let ends =
        controls(bytes) | bytes.cmp_eq(u8x16::splat(b'"')) | bytes.cmp_eq(u8x16::splat(b'\\'));
    ends.move_mask().cast_unsigned()
}

/// The bits that `search` gives for each block in the first [`STRIDE`] bytes of `window`, as one word.
#[inline(always)]
pub(super) fn search_stride(window: &[u8], search: impl Fn(&[u8; BLOCK]) -> u32) -> u64 {
    let blocks = window[..STRIDE].as_chunks().0.iter();
    blocks.rfold(0, |found, block| found << BLOCK | u64::from(search(block)))
}

/// One bit for each quote in the first [`STRIDE`] bytes, up to an opening brace. None if there are fewer.
#[inline(always)]
pub(super) fn quotes_ahead_of_brace(bytes: &[u8]) -> u64 {
    let Some(window) = bytes.first_chunk::<STRIDE>() else { return 0 };
    let places = |byte| {
        search_stride(window, |block| {
            u8x16::new(*block).cmp_eq(u8x16::splat(byte)).move_mask().cast_unsigned()
        })
    };
    let braces = places(b'{');
    places(b'"') & (braces ^ braces.wrapping_sub(1))
}
