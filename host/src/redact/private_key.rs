//! The body of a private key, whatever stands around its lines: numbers, file names, quotes or a diff's signs.

use std::ops::Range;

use super::pattern::Pattern;

/// Headers such as `Proc-Type:` and blank lines can stand inside a key. After more lines than this with no base64, it has been cut off.
const MAX_OTHER_LINES: usize = 6;

static LAST_LINE: Pattern = Pattern::new(r"-{4,5} ?END [A-Z0-9 ]{0,24}PRIVATE KEY");

/// What follows a key's first line.
#[derive(Debug)]
pub struct Body {
    /// How many of the bytes belong to the key. It is 0 where the first line is only quoted, as in
    /// a parser's source.
    pub length: usize,
    /// Whether more text could make it longer.
    pub is_open: bool,
}

pub fn body_after(text: &str) -> Body {
    let (mut at, mut length, mut other_lines) = (0, 0, 0);
    for line in text.split_inclusive('\n') {
        // Another key begins only after this one was cut off.
        let line = line.find("-BEGIN ").map_or(line, |next| &line[..next]);
        if let Some(last) = line.contains("END ").then(|| LAST_LINE.find(line)).flatten() {
            let body = &text[..at + last.start];
            let is_bare = body.chars().all(|next| is_base64(next) || next.is_ascii_whitespace());
            let is_key = length > 0 || has_base64(body) || (is_bare && !body.trim().is_empty());
            return Body { length: if is_key { body.len() } else { 0 }, is_open: false };
        }
        at += line.len();
        let is_cut_short = length > 0 && other_lines == 0 && at == text.len();
        if has_base64(line)
            || (is_cut_short && line.trim_end().ends_with(is_base64) && !line.contains(' '))
        {
            (length, other_lines) = (text[..at].trim_end().len(), 0);
        } else if line.ends_with('\n') {
            other_lines += 1;
        }
        if other_lines > MAX_OTHER_LINES || text[at..].starts_with("-BEGIN ") {
            return Body { length, is_open: false };
        }
    }
    Body { length, is_open: true }
}

/// The lines of base64 that `text` ends with, ahead of a key's last line. The last of them can be short.
pub fn body_before(text: &str) -> Option<Range<usize>> {
    let end = text.rfind('\n')?;
    let mut lines = text[..end].rsplit('\n');
    let last = lines.next()?;
    let earlier: usize = lines.take_while(|line| has_base64(line)).map(|line| line.len() + 1).sum();
    (earlier > 0 || has_base64(last)).then(|| end - last.len() - earlier..end)
}

fn is_base64(next: char) -> bool {
    next.is_ascii_alphanumeric() || matches!(next, '+' | '/' | '=')
}

/// Whether `line` holds a stretch of base64. A long name or a path lacks digits, or one of the cases.
fn has_base64(line: &str) -> bool {
    line.split(|next| !is_base64(next)).any(|run| {
        let has = |class: fn(&u8) -> bool| run.bytes().any(|byte| class(&byte));
        let is_mixed =
            has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
        run.len() >= 60 || (run.len() >= 20 && is_mixed)
    })
}
