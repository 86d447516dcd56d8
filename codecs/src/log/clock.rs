//! The times that `ts`, Jenkins and `aws logs tail` put ahead of each line.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use guestwire_protocol::Timestamp;

use super::prefix::{MAX_PREFIX, MAX_STAMP, Parsed, Prefix, word};
use crate::escapes;

/// `ts`, in its default forms or with a format for seconds or an ISO time, in brackets or not.
/// `aws logs tail --format short` writes one of these.
pub(super) fn ts(head: &[u8]) -> Parsed<'_> {
    let head = if head.starts_with(b"\x1B") { escapes::skip_all(head) } else { head };
    let (time, rest) = match head.strip_prefix(b"[") {
        Some(inside) => {
            time(inside).and_then(|(time, rest)| Some((time, rest.strip_prefix(b"]")?)))?
        }
        None => time(head)?,
    };
    let may_be_cut = time.is_none() && head.get("2026-12-26".len()) == Some(&b'T');
    Some((Prefix { time, may_be_cut, ..Prefix::default() }, after_space(uncolored(rest))?))
}

/// A pipeline's `[2026-12-26T10:00:00.000Z] `, or a time and the two spaces of the `timestamps` page.
pub(super) fn jenkins(head: &[u8]) -> Parsed<'_> {
    let (time, rest) = match head.strip_prefix(b"[") {
        Some(inside) => {
            let rest = after(inside, "0000-00-00T00:00:00.000Z]")?;
            (time(inside)?.0, after_space(rest)?)
        }
        None => {
            let (time, rest) =
                time(head).or_else(|| Some((None, after(after_digits(head)?, ".000")?)))?;
            (time, after_space(after_space(rest)?)?)
        }
    };
    Some((Prefix { time, ..Prefix::default() }, rest))
}

/// `2026-12-26T10:00:00.123000+00:00 STREAM `. AWS keeps milliseconds, and allows no colon in a name.
pub(super) fn aws(head: &[u8]) -> Parsed<'_> {
    let head = escapes::skip_all(head);
    let rest = after(head, "0000-00-00T00:00:00")?;
    let zone = after(rest, ".000").and_then(|rest| rest.strip_prefix(b"000")).unwrap_or(rest);
    let rest = uncolored(zone.strip_prefix(b"+00:00")?).strip_prefix(b" ")?;
    let (name, rest) = word(escapes::skip_all(rest), MAX_PREFIX)?;
    let name = str::from_utf8(name.strip_suffix(RESET).unwrap_or(name)).ok()?;
    if name.is_empty() || name.starts_with(['{', '}', '[', ']', '"']) || name.contains(':') {
        return None;
    }
    Some((
        Prefix { source: Some(name), time: time(head)?.0, may_be_cut: true, ..Prefix::default() },
        rest,
    ))
}

const RESET: &[u8] = b"\x1B[0m";

fn uncolored(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(RESET).unwrap_or(bytes)
}

/// An editor may have trimmed the space that ends a line.
fn after_space(bytes: &[u8]) -> Option<&[u8]> {
    word(bytes, " ".len()).map(|(_, rest)| rest)
}

/// The time that `bytes` starts with, as an instant if it has a date and a zone, and what follows it.
fn time(bytes: &[u8]) -> Option<(Option<SystemTime>, &[u8])> {
    if let Some(rest) = after_clock(bytes).or_else(|| after_clock(after_day(bytes)?)) {
        return Some((None, rest));
    }
    iso_time(bytes).or_else(|| seconds(bytes))
}

fn iso_time(bytes: &[u8]) -> Option<(Option<SystemTime>, &[u8])> {
    let [b'T' | b' ', clock @ ..] = after(bytes, "0000-00-00")? else { return None };
    let zone = after_clock(clock)?;
    let (offset, rest) = match zone {
        [b'Z', rest @ ..] => (b"Z".to_vec(), rest),
        [b'+' | b'-', digits @ ..] => match after(digits, "00:00") {
            Some(rest) => (zone[..6].to_vec(), rest),
            None => after(digits, "0000")
                .map(|rest| ([&zone[..3], b":", &zone[3..5]].concat(), rest))?,
        },
        _ => return Some((None, zone)),
    };
    let text =
        [&bytes[.."2026-12-26".len()], b"T", &clock[..clock.len() - zone.len()], &offset].concat();
    Some((Timestamp::from(str::from_utf8(&text).ok()?).instant(), rest))
}

/// `%s` or `%.s`: since 1970, or with `-s` and `-i` since the start or the last line.
fn seconds(bytes: &[u8]) -> Option<(Option<SystemTime>, &[u8])> {
    let fraction = after_digits(bytes)?;
    let is_since_1970 = bytes.len() - fraction.len() == "1798279200".len();
    let rest = after(fraction, ".000000").or(is_since_1970.then_some(fraction))?;
    let number = |digits: &[u8]| str::from_utf8(digits).ok()?.parse().ok();
    let micros = fraction.get(1..fraction.len() - rest.len()).and_then(number).unwrap_or(0);
    let seconds = number(&bytes[..bytes.len() - fraction.len()]).filter(|_| is_since_1970);
    let since = seconds.map(|seconds| Duration::from_secs(seconds) + Duration::from_micros(micros));
    Some((since.and_then(|since| UNIX_EPOCH.checked_add(since)), rest))
}

/// What follows `Dec 26 `, in any language.
fn after_day(bytes: &[u8]) -> Option<&[u8]> {
    let (month, rest) = word(bytes, MAX_STAMP)?;
    str::from_utf8(month).ok()?.starts_with(char::is_alphabetic).then_some(())?;
    after(rest, "00 ").or_else(|| after(rest, " 0 "))
}

/// What follows `10:00:00` and its fraction.
fn after_clock(bytes: &[u8]) -> Option<&[u8]> {
    let rest = after(bytes, "00:00:00")?;
    Some(rest.strip_prefix(b".").and_then(after_digits).unwrap_or(rest))
}

fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &bytes[digits..])
}

/// What follows `pattern`, in which a zero stands for any digit.
fn after<'a>(bytes: &'a [u8], pattern: &str) -> Option<&'a [u8]> {
    let (start, rest) = bytes.split_at_checked(pattern.len())?;
    let fits =
        |(&byte, wanted): (&u8, u8)| byte == wanted || (wanted == b'0' && byte.is_ascii_digit());
    start.iter().zip(pattern.bytes()).all(fits).then_some(rest)
}
