//! Whether the real host, which decodes with Go's `encoding/json`, accepts a line.

use guestwire_protocol::Json;
use guestwire_protocol::internal::validate;

const MAX_DEPTH: usize = 10_000;
const STRING_KEYS: [&str; 4] = ["type", "sessionId", "apiVersion", "traceparent"];

/// Gives the reason if the host rejects `line`.
pub fn judge(line: &[u8]) -> Result<(), String> {
    if line.trim_ascii().is_empty() {
        return Err("the line is blank".into());
    }
    let envelope = validate(line)
        .and_then(|()| Json::from_json(&String::from_utf8_lossy(line)))
        .map_err(|_| "the line is not one JSON value")?;
    if depth(line) > MAX_DEPTH {
        return Err(format!("the line is nested more than {MAX_DEPTH} levels deep"));
    }
    let mut version = 0;
    // Every repeat of a key must have the right type, and `null` leaves the earlier value.
    for (key, value) in envelope.members().filter(|(_, value)| value.as_str() != "null") {
        let value = value.as_str();
        if is_key(&key, "v") {
            version = value.parse::<i64>().map_err(|_| "`v` is not spelled as an integer")?;
        } else if is_key(&key, "ts") && read_time(value).is_none() {
            return Err("`ts` is not a time such as \"2026-03-04T05:06:07.089Z\"".into());
        } else if let Some(name) = STRING_KEYS.iter().find(|name| is_key(&key, name))
            && !value.starts_with('"')
        {
            return Err(format!("`{name}` is not a string"));
        }
    }
    if version == 1 { Ok(()) } else { Err("the line is no object whose `v` is 1".into()) }
}

/// Go folds case by Unicode's simple rules. Beyond ASCII, only U+017F folds to a letter of these keys.
fn is_key(key: &str, name: &str) -> bool {
    let fold = |letter: char| if letter == 'ſ' { 's' } else { letter.to_ascii_lowercase() };
    key.chars().map(fold).eq(name.chars().map(fold))
}

/// `json` must be valid.
fn depth(json: &[u8]) -> usize {
    let (mut bytes, mut in_string, mut depth, mut deepest) = (json.iter(), false, 0, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Go's reading of RFC 3339, on the string as it is spelled. No date library has the same quirks.
fn read_time(spelled: &str) -> Option<()> {
    let (date, time) = spelled.strip_prefix('"')?.strip_suffix('"')?.split_once('T')?;
    let (clock, zone) = time.split_at(time.find(['Z', '+', '-'])?);
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
    let [year, month, day] = numbers(date, '-', [4, 2, 2])?;
    let [hour, minute, second] =
        numbers(clock, ':', [2, 2, 2]).or_else(|| numbers(clock, ':', [1, 2, 2]))?;
    let [zone_hour, zone_minute] = match zone {
        "Z" => [0, 0],
        _ => numbers(zone.strip_prefix(['+', '-'])?, ':', [2, 2])?,
    };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    let is_clock = hour <= 23 && minute <= 59 && second <= 59 && is_digits(fraction);
    ((1..=days).contains(&day) && is_clock && zone_hour <= 24 && zone_minute <= 60).then_some(())
}

/// Numbers of exactly these widths, and nothing else.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[u32; N]> {
    let (mut parts, mut numbers) = (text.splitn(N, separator), [0; N]);
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number =
            parts.next().filter(|part| part.len() == width && is_digits(part))?.parse().ok()?;
    }
    Some(numbers)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
