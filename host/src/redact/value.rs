//! The value that is assigned to a name: where it ends, and whether it is a secret or ordinary code.

use std::ops::Range;

use super::pattern::{Pattern, first_bytes};

/// A value is judged by this much of its start.
pub const JUDGED: usize = 128;

/// How much a value must look like a secret to be taken for one, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Anything but code or a placeholder.
    Any,
    /// One word of 8 characters or more, with both letters and digits.
    Mixed,
    /// One word of 16 characters or more that looks random.
    Random,
    /// Like `Random`, and neither a hash nor a UUID.
    NoId,
}

/// How a value is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spelling {
    /// In quotes, or where nothing but a literal can stand.
    Literal,
    /// After `NAME=` or a flag, where a word is a literal.
    Shell,
    /// The last word of its line, as in YAML. In code it would be a variable.
    LastWord,
    /// A word with more after it on its line.
    Word,
}

#[derive(Debug, Clone)]
pub struct Value {
    pub range: Range<usize>,
    pub spelling: Spelling,
    /// Whether the text ends before the value's end is seen.
    pub is_open: bool,
}

/// Where a value is assigned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// After `NAME=` or a flag. There, quotes can hold several lines.
    Shell,
    Elsewhere,
}

static OPENING_QUOTE: Pattern = Pattern::new(r#"^(?:[bru@\[]|\[\]byte\()?("""|'''|["'`])"#);

/// White space, the next pair of a query or a connection string, or the end of what holds the assignment.
static WORD_END: Pattern =
    Pattern::new(r#"[\s\x00]|[;&,][A-Za-z_]{3,24}=|["'`][,:;)}\]>]|\\[nrt"]|</"#);

/// The value that `text` starts with.
pub fn read_value(text: &str, place: Place) -> Value {
    if let Some(quote) = OPENING_QUOTE.find_group(text) {
        return read_quoted(text, quote, place);
    }
    let end = WORD_END.find(text).map_or(text.len(), |end| end.start);
    let word = text[..end].trim_end_matches([',', ';', '"', '\'', '`']);
    let is_last = || {
        text[word.len()..]
            .trim_start_matches([' ', '\t', '\r'])
            .chars()
            .next()
            .is_none_or(|next| matches!(next, '\n' | '#' | '<'))
    };
    let spelling = match place {
        Place::Shell => Spelling::Shell,
        Place::Elsewhere if is_last() => Spelling::LastWord,
        Place::Elsewhere => Spelling::Word,
    };
    Value { range: 0..word.len(), spelling, is_open: end == text.len() }
}

/// A value whose closing quote is missing ends with its line.
fn read_quoted(text: &str, quote: Range<usize>, place: Place) -> Value {
    let (start, quote) = (quote.end, &text[quote]);
    let spans_lines = place == Place::Shell || quote.len() > 1;
    let (mut line_end, mut is_escaped) = (None, false);
    for (at, next) in text[start..].char_indices().map(|(at, next)| (start + at, next)) {
        if next == '\n' {
            line_end.get_or_insert(at);
        }
        // YAML and SQL write a quote in a string twice.
        let is_doubled = !is_escaped && at > start && quote == "'" && text[at..].starts_with("''");
        let is_closed = !is_escaped && !is_doubled && text[at..].starts_with(quote);
        if is_closed || (next == '\n' && !spans_lines) {
            return Value { range: start..at, spelling: Spelling::Literal, is_open: false };
        }
        is_escaped = is_doubled || (next == '\\' && !is_escaped);
    }
    Value {
        range: start..line_end.unwrap_or(text.len()),
        spelling: Spelling::Literal,
        is_open: true,
    }
}

/// What stands in for a secret, or says where it is kept.
#[rustfmt::skip]
static PLACEHOLDER: Pattern = Pattern::new(concat!(
    // What follows a string that ends in `password=`, a path in code, and a value that is masked already
    r"^(?:[ \t]|[,;)\]}]+(?:\s|$)|:\w|\[redacted\]$|[^A-Za-z0-9]*$|(?i:x+)$",
    // A redirection, a version, an address in memory, or another variable's assignment
    r"|\d?>|v\d+\.\d|0x[\da-f]{1,16}\)?$|[A-Z]+_[A-Z_]+=",
    // A variable, a template or a format
    r"|\\?\$(?:[{(]|[A-Z_][A-Z_\d]*(?:$|/)|[a-z_][A-Za-z_]*(?:$|[-\[.]))|\{\{|#?\{[\w.\[\]'!:()]*\}$|<(?:[\w .|/-]*>|[a-z_-]*)$|<%|%[\w(]+[)%]s?$|%[-+#\d.]*[a-z](?:$|\\n)",
    // A path or an address. Base64 can start with a slash too, but has no word after it.
    r"|(?:~|\.\.?)?/(?:/|[a-z._-]{2,}\d?(?:/|$)|Users/)|[A-Za-z]:\\|[a-z][a-z\d+]*://",
    // The name of a variable, an example, a label or a keyword
    r"|[A-Z][A-Z\d]*(?:_[A-Z\d]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$|[\w-]{0,16}(?:\.\.\.|…)$",
    r"|(?i:(?:your|my)[_ -][a-z_ -]*$|(?:[a-z]+[ _-])*(?:password|secret)s?(?:[ _-][a-z]+)*[.:!?]?$",
    r"|(?:true|false|null|nil|none|undefined|yes|off|str|string|text|bytes|bool|boolean|int|number|any|required|optional|option|flag|argument|and|for|the|await|new|inherit|redacted)$))",
));

/// A call, an index or a field, as in `lexer.next()`, `env["KEY"]` and `self.token`.
static CODE: Pattern = Pattern::new(
    r"^[&*!(\[{]*(?:[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+[(\[<{!]|[A-Za-z_$]+(?:(?:\??\.|::|->)[A-Za-z_$]+)+[)\]}!?.]*$)",
);

/// What else is code outside a shell: a plain call, a generic type, a reference, a list or an object.
static MORE_CODE: Pattern = Pattern::new(
    r"^(?:[A-Za-z_$]+!?[(\[<{]|[&*!(\[{|]|[A-Za-z_$]+[)\]}>:?.]+$|[A-Za-z_]+=|\d{1,3}[)\]}]*$)",
);

static HASH_OR_UUID: Pattern = Pattern::new(r"^(?:\w{1,12}[:_-])?[a-fA-F\d-]+$");

pub fn is_secret(value: &str, spelling: Spelling, evidence: Evidence) -> bool {
    let value = first_bytes(value, JUDGED);
    let has = |class: fn(&u8) -> bool| value.bytes().any(|byte| class(&byte));
    let is_word = |least| value.len() >= least && !has(u8::is_ascii_whitespace);
    let is_random_word = || {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.~+/=%:|-".contains(&byte);
        is_word(16) && value.bytes().all(is_plain) && is_random(value)
    };
    let is_mixed = || has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    let fits = match (evidence, spelling) {
        (_, _) if value.len() < 3 => false,
        (Evidence::Any, Spelling::Literal | Spelling::Shell) => true,
        (Evidence::Any, Spelling::LastWord) => !is_variable(value) || is_random_word(),
        (Evidence::Any, Spelling::Word) => is_word(6) && !is_words(value) || is_random_word(),
        (Evidence::Mixed, Spelling::Shell) => is_word(8) && has(u8::is_ascii_alphabetic),
        (Evidence::Mixed, Spelling::Literal) => is_word(8) && is_mixed() || is_random_word(),
        (Evidence::Mixed, _) => is_word(8) && is_mixed() && !is_words(value) || is_random_word(),
        (Evidence::Random, _) => is_random_word(),
        (Evidence::NoId, _) => is_random_word() && !HASH_OR_UUID.is_match(value),
    };
    fits && !PLACEHOLDER.is_match(value) && !is_code(value, spelling)
}

fn is_code(value: &str, spelling: Spelling) -> bool {
    let looks_like_code = match spelling {
        Spelling::Literal => false,
        Spelling::Shell => CODE.is_match(value),
        Spelling::LastWord | Spelling::Word => CODE.is_match(value) || MORE_CODE.is_match(value),
    };
    // A password can hold a dot or a bracket, but code seldom holds a long random name.
    let mut names = value.split(|next: char| !next.is_ascii_alphanumeric());
    looks_like_code && !names.any(|name| name.len() >= 16 && is_random(name))
}

/// As in `new_password` and `userInput`. A single word in lower case is as likely a weak password.
fn is_variable(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
        && !value.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether `text` is words and short numbers, as `task-list-2` is. A word has letters alone.
pub fn is_words(text: &str) -> bool {
    text.split(['-', '_', '.', '/']).all(|part| {
        let is_word = part.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_random(part);
        is_word || (part.len() <= 4 && part.bytes().all(|byte| byte.is_ascii_digit()))
    })
}

/// Whether `text` changes between letters, capitals and digits more often than names do, or is one endless word.
fn is_random(text: &str) -> bool {
    let (mut changes, mut digit_runs, mut longest) = (0, 0, 0);
    for part in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        let runs = part.chunk_by(|left, right| match right {
            b'a'..=b'z' => left.is_ascii_alphabetic(),
            b'A'..=b'Z' => left.is_ascii_uppercase(),
            _ => left.is_ascii_digit(),
        });
        for (index, run) in runs.enumerate() {
            changes += usize::from(index > 0);
            digit_runs += usize::from(run[0].is_ascii_digit() && run.len() < part.len());
            longest = longest.max(run.len());
        }
    }
    digit_runs >= 3
        || longest >= 20
        || (digit_runs > 0 && longest >= 12)
        || (text.len() >= 12 && changes * 5 >= text.len() + 4)
}
