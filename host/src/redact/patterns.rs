//! What a secret looks like. Each pattern decides within a bounded look ahead.

use std::sync::LazyLock;

use super::cursor::{Cursor, MAX_ESCAPING, Miss};

/// A secret's start, and enough of it to be sure.
#[derive(Debug, Clone, Copy)]
pub struct Found {
    pub start: usize,
    pub end: usize,
    /// What the rest of it is made of, if it can go on.
    pub rest: Option<Alphabet>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alphabet {
    Alphanumeric,
    Token,
    DottedToken,
    /// What follows a label such as `password=`.
    Value,
    /// The lines of a PEM block, up to its closing dashes.
    Pem,
}

impl Alphabet {
    fn has(self, next: char) -> bool {
        match self {
            Self::Value => {
                !next.is_whitespace() && !next.is_control() && !"\"'`,;&()[]{}<>".contains(next)
            }
            _ if next.is_ascii_alphanumeric() => true,
            Self::Alphanumeric => false,
            Self::Token => "_-".contains(next),
            Self::DottedToken => "_-.".contains(next),
            Self::Pem => next.is_ascii_whitespace() || "+/=:,.-".contains(next),
        }
    }

    /// Reads one more character of a secret.
    pub fn read(self, cursor: &mut Cursor<'_>) -> Result<(), Miss> {
        if self == Self::Pem && cursor.attempt(|rest| rest.expect_str("--"))?.is_some() {
            return Err(Miss::No);
        }
        cursor.expect(|next| self.has(next)).map(drop)
    }
}

/// Tokens that their issuers mark: the prefix, the least that follows it, and in which alphabet.
const PREFIXES: &[(&str, usize, Alphabet)] = {
    use Alphabet::{Alphanumeric, DottedToken, Token};
    &[
        // Providers of models
        ("sk-ant-", 8, Token),
        ("sk-proj-", 8, Token),
        ("sk-", 16, Token),
        ("AIza", 30, Token),
        ("ya29.", 20, DottedToken),
        ("gsk_", 20, Alphanumeric),
        ("xai-", 20, Alphanumeric),
        ("hf_", 30, Alphanumeric),
        // AWS
        ("AKIA", 16, Alphanumeric),
        ("ASIA", 16, Alphanumeric),
        // GitHub, GitLab, npm and PyPI
        ("ghp_", 20, Token),
        ("gho_", 20, Token),
        ("ghu_", 20, Token),
        ("ghs_", 20, Token),
        ("ghr_", 20, Token),
        ("github_pat_", 20, Token),
        ("glpat-", 20, DottedToken),
        ("npm_", 30, Alphanumeric),
        ("pypi-AgE", 20, Token),
        // Slack and Stripe
        ("xoxa-", 10, Token),
        ("xoxb-", 10, Token),
        ("xoxp-", 10, Token),
        ("xoxr-", 10, Token),
        ("xoxs-", 10, Token),
        ("xapp-", 10, Token),
        ("sk_live_", 16, Alphanumeric),
        ("sk_test_", 16, Alphanumeric),
        ("rk_live_", 16, Alphanumeric),
        // A JSON Web Token
        ("eyJ", 30, DottedToken),
    ]
};

/// How the names end under which a secret is assigned.
const LABELS: &[&str] = &[
    "access_key",
    "api-key",
    "api_key",
    "apikey",
    "authorization",
    "passwd",
    "password",
    "private_key",
    "secret",
    "secret_key",
    "token",
];

#[derive(Debug, Clone)]
pub enum Patterns {
    /// These exact values, the longest first.
    Values(Vec<String>),
    Credentials,
}

impl Patterns {
    /// The secret that starts at `at`, or whose label does.
    pub fn find(&self, text: &str, at: usize) -> Result<Found, Miss> {
        let cursor = Cursor { text, at, escaping: MAX_ESCAPING };
        match self {
            Self::Values(values) => first(values.iter().map(|value| find_value(value, cursor))),
            Self::Credentials => find_credential(cursor),
        }
    }
}

/// The first that is not a plain miss. One that is undecided must be waited for.
fn first(results: impl IntoIterator<Item = Result<Found, Miss>>) -> Result<Found, Miss> {
    results.into_iter().find(|result| !matches!(result, Err(Miss::No))).unwrap_or(Err(Miss::No))
}

fn find_value(value: &str, start: Cursor<'_>) -> Result<Found, Miss> {
    let byte = start.text.as_bytes()[start.at];
    if byte != b'\\' && value.as_bytes().first() != Some(&byte) {
        return Err(Miss::No);
    }
    first((0..=MAX_ESCAPING).map(|escaping| {
        let mut cursor = Cursor { escaping, ..start };
        cursor.expect_str(value)?;
        Ok(Found { start: start.at, end: cursor.at, rest: None })
    }))
}

/// For each byte, the bytes that follow it at the start of some pattern, both in lower case.
static STARTS: LazyLock<[[bool; 256]; 256]> = LazyLock::new(|| {
    let prefixes = PREFIXES.iter().map(|(prefix, ..)| prefix);
    let mut starts = [[false; 256]; 256];
    for start in prefixes.chain(LABELS).chain(&["://", "-----", "bearer"]) {
        if let [first, second, ..] = *start.to_ascii_lowercase().as_bytes() {
            starts[usize::from(first)][usize::from(second)] = true;
        }
    }
    starts
});

/// Rules out nearly every place by two bytes. An escape could stand for anything.
fn may_start_credential(bytes: &[u8]) -> bool {
    let index = |byte: u8| usize::from(byte.to_ascii_lowercase());
    match *bytes {
        [first, second, ..] if first != b'\\' && second != b'\\' => {
            STARTS[index(first)][index(second)]
        }
        _ => true,
    }
}

fn find_credential(cursor: Cursor<'_>) -> Result<Found, Miss> {
    if !may_start_credential(&cursor.text.as_bytes()[cursor.at..]) {
        return Err(Miss::No);
    }
    let initial = { cursor }.next()?;
    let prefixes = PREFIXES.iter().filter(|(prefix, ..)| prefix.starts_with(initial));
    let labels = LABELS.iter().filter(|label| label.starts_with(initial.to_ascii_lowercase()));
    match initial {
        ':' => find_url_password(cursor),
        '-' => find_private_key(cursor),
        'b' | 'B' => find_bearer(cursor),
        _ => {
            let tokens = prefixes.map(|prefix| find_token(*prefix, cursor));
            first(tokens.chain(labels.map(|label| find_assigned(label, cursor))))
        }
    }
}

fn find_token(
    (prefix, least, alphabet): (&str, usize, Alphabet),
    mut cursor: Cursor<'_>,
) -> Result<Found, Miss> {
    let start = cursor.at;
    cursor.expect_str(prefix)?;
    let body = cursor.take(least, |next| alphabet.has(next))?;
    // A short prefix also ends words, as in `task-list-for-the-next-release`.
    let is_word = prefix.len() < 4
        && is_in_word(&cursor.text[..start])
        && !(body.has_digit && body.has_capital);
    let is_token = body.count == least && !is_word;
    is_token.then_some(Found { start, end: cursor.at, rest: Some(alphabet) }).ok_or(Miss::No)
}

/// How much of the text ahead of a match a pattern looks at.
pub const LOOK_BEHIND: usize = 3;

/// The last letter of `\n`, `%3D` or a terminal's colour code is no part of a word.
fn is_in_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'0'..=b'9' | b'[', b'm'] | [] => false,
        [.., last] => last.is_ascii_alphabetic(),
    }
}

/// As in `API_KEY=…`, `"password": "…"` and `Authorization: Basic …`.
fn find_assigned(label: &str, mut cursor: Cursor<'_>) -> Result<Found, Miss> {
    let is_padding = |next| matches!(next, ' ' | '"' | '\'');
    cursor.expect_in_any_case(label)?;
    cursor.take(3, is_padding)?;
    cursor.expect(|next| matches!(next, ':' | '='))?;
    cursor.take(3, is_padding)?;
    let mut has_scheme = false;
    for scheme in ["basic ", "bearer ", "token "] {
        has_scheme |= cursor.attempt(|rest| rest.expect_in_any_case(scheme))?.is_some();
    }
    let start = cursor.at;
    let value = cursor.take(24, |next| Alphabet::Value.has(next))?;
    // Source code assigns to such names too, but seldom anything that looks random.
    let is_random = value.count == 24 || (value.has_digit && value.has_letter);
    let is_secret = value.count >= 8 && (is_random || has_scheme || label.starts_with("passw"));
    is_secret
        .then_some(Found { start, end: cursor.at, rest: Some(Alphabet::Value) })
        .ok_or(Miss::No)
}

fn find_bearer(mut cursor: Cursor<'_>) -> Result<Found, Miss> {
    cursor.expect_in_any_case("bearer ")?;
    let start = cursor.at;
    let is_token = cursor.take(20, |next| Alphabet::Value.has(next))?.count == 20;
    is_token.then_some(Found { start, end: cursor.at, rest: Some(Alphabet::Value) }).ok_or(Miss::No)
}

/// As in `postgres://user:…@host`.
fn find_url_password(mut cursor: Cursor<'_>) -> Result<Found, Miss> {
    let is_in_authority = |next: char| next.is_ascii_graphic() && !"/@\"".contains(next);
    cursor.expect_str("://")?;
    cursor.take(128, |next| is_in_authority(next) && next != ':')?;
    cursor.expect_str(":")?;
    let start = cursor.at;
    cursor.expect(is_in_authority)?;
    cursor.take(256, is_in_authority)?;
    let end = cursor.at;
    cursor.expect_str("@").map(|()| Found { start, end, rest: None })
}

fn find_private_key(mut cursor: Cursor<'_>) -> Result<Found, Miss> {
    cursor.expect_str("-----BEGIN ")?;
    if cursor.attempt(|rest| rest.expect_str("PRIVATE KEY"))?.is_none() {
        // A word such as `RSA` or `OPENSSH` comes first.
        cursor.take(16, |next| next.is_ascii_alphanumeric())?;
        cursor.expect_str(" PRIVATE KEY")?;
    }
    cursor.attempt(|rest| rest.expect_str(" BLOCK"))?;
    cursor.expect_str("-----")?;
    Ok(Found { start: cursor.at, end: cursor.at, rest: Some(Alphabet::Pem) })
}
