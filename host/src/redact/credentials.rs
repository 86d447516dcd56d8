//! Applying the table of rules to a text. A *cue* is a fixed string, such as `ghp_` or `password`,
//! at which a rule is tried.

use std::ops::Range;
use std::sync::LazyLock;

use super::cues::{Case, Cues};
use super::pattern::{first_bytes, last_bytes};
use super::private_key::{body_after, body_before};
use super::rules::{ASSIGNMENTS, NAME_ENDINGS, OTHER_NAME_ENDINGS, RULES, Rule, Shape};
use super::search::{Found, LOOK_BEHIND, MAX_SECRET, Search};
use super::value::{Evidence, JUDGED, Place, Spelling, Value, is_secret, is_words, read_value};

/// The most bytes that the rest of a name and an assignment's sign can take, with their padding.
const MAX_ASSIGNMENT: usize = 96;

/// The most bytes that can follow the first word of a type, up to its `=`.
const MAX_TYPE: usize = 28;

/// The most bytes that can follow a name and still be the start of a sign.
const MAX_SIGN: usize = 24;

/// Every cue, with the number of its rule.
static TABLE: LazyLock<(Vec<(&str, usize)>, Cues)> = LazyLock::new(|| {
    let rules = RULES.iter().enumerate();
    let owners: Vec<_> =
        rules.flat_map(|(number, rule)| rule.cues.iter().map(move |cue| (*cue, number))).collect();
    let cues = Cues::new(owners.iter().map(|(cue, _)| *cue), Case::Any);
    (owners, cues)
});

/// The cues that are part of their secret. Text that ends in the start of one is held back, which
/// other cues do not need.
static PREFIXES: LazyLock<Cues> = LazyLock::new(|| {
    let tokens = RULES.iter().filter(|rule| matches!(rule.shape, Shape::Token(_)));
    Cues::new(tokens.flat_map(|rule| rule.cues.iter().copied()), Case::Exact)
});

/// Finds the credentials whose cues end after `start` in `text`.
pub fn search_credentials(text: &str, start: usize, search: &mut Search) {
    let (owners, cues) = &*TABLE;
    // No rule reads the same stretch twice, which keeps the time linear.
    let mut resume_at = [0; RULES.len()];
    let (mut word_end, mut line_end) = (0, 0);
    for hit in cues.find_all(text, start) {
        let (spelling, number) = owners[hit.pattern()];
        let (rule, cue) = (&RULES[number], hit.range());
        let is_token = matches!(rule.shape, Shape::Token(_));
        if cue.start < resume_at[number] || (is_token && text[cue.clone()] != *spelling) {
            continue;
        }
        let end_of = |known: usize, is_end: fn(char) -> bool| match known > cue.end {
            true => known,
            false => text[cue.end..].find(is_end).map_or(text.len(), |end| cue.end + end),
        };
        word_end = end_of(word_end, char::is_whitespace);
        line_end = end_of(line_end, |next| next == '\n');
        let at = Cue {
            text,
            start: cue.start,
            end: cue.end,
            word_end,
            line_end,
            rule,
            resumed_at: resume_at[number],
        };
        let attempt = at.try_rule();
        resume_at[number] = attempt.read_to;
        search.found.extend(attempt.secret.map(|secret| Found { cue: cue.start, secret }));
        match rule.shape {
            _ if !attempt.is_open || text.len() - cue.end >= MAX_SECRET => {}
            Shape::Token(_) | Shape::InWord(..) => search.wait_at_partial(cue.start),
            _ => search.wait_at(cue.start),
        }
    }
    if let Some(at) = PREFIXES.find_partial(text, start).find(|at| !ends_in_word(&text[..*at])) {
        search.wait_at(at);
    }
}

/// The result of trying a rule at a cue.
#[derive(Debug, Default)]
struct Attempt {
    secret: Option<Range<usize>>,
    /// The rule need not be tried again ahead of this place.
    read_to: usize,
    /// Whether more text could change the result.
    is_open: bool,
}

/// A rule's cue, in its text.
struct Cue<'a> {
    text: &'a str,
    start: usize,
    end: usize,
    word_end: usize,
    line_end: usize,
    rule: &'static Rule,
    resumed_at: usize,
}

impl<'a> Cue<'a> {
    fn ahead(&self) -> &'a str {
        last_bytes(&self.text[..self.start], LOOK_BEHIND)
    }

    fn rest(&self, end: usize) -> &'a str {
        first_bytes(&self.text[self.end..end], MAX_SECRET)
    }

    fn stands_rightly(&self) -> bool {
        let Rule { after, not_after, .. } = self.rule;
        after.as_ref().is_none_or(|pattern| pattern.is_match(self.ahead()))
            && !not_after.as_ref().is_some_and(|pattern| pattern.is_match(self.ahead()))
    }

    fn try_rule(&self) -> Attempt {
        match &self.rule.shape {
            Shape::Token(_) if self.is_inside_word() => Attempt::default(),
            Shape::Token(pattern) => {
                let rest = self.rest(self.word_end);
                let found = pattern.find(rest);
                let end = found.as_ref().map_or(0, |found| self.end + found.end);
                let is_token = found.is_some_and(|found| !is_words(&rest[found]));
                let secret = is_token.then_some(self.start..end);
                Attempt { secret, read_to: end, is_open: self.word_end == self.text.len() }
            }
            // Many of these cues, such as `-p`, are common, and the text before them rules most of
            // them out.
            Shape::InWord(..) | Shape::InLine(..) if !self.stands_rightly() => Attempt::default(),
            Shape::InWord(pattern, evidence) => {
                self.try_group(self.word_end, *evidence, |rest| pattern.find_group(rest))
            }
            Shape::InLine(pattern, evidence) => {
                self.try_group(self.line_end, *evidence, |rest| pattern.find_group(rest))
            }
            Shape::Ahead(pattern) => {
                let (ahead, start) = (self.ahead(), self.start - self.ahead().len());
                let group = pattern
                    .find_group(ahead)
                    .filter(|it| is_secret(&ahead[it.clone()], Spelling::Literal, Evidence::Any));
                Attempt {
                    secret: group.map(|it| start + it.start..start + it.end),
                    ..Attempt::default()
                }
            }
            Shape::Named(evidence) => self.try_assignment(*evidence),
            Shape::KeyBegin(pattern) => {
                let rest = self.rest(self.text.len());
                let Some(header) = pattern.find(rest) else { return self.undecided_in_line() };
                let (start, body) = (self.end + header.end, body_after(&rest[header.end..]));
                let secret = (body.length > 0).then_some(start..start + body.length);
                Attempt {
                    secret,
                    read_to: 0,
                    is_open: body.is_open || self.line_end == self.text.len(),
                }
            }
            Shape::KeyEnd(pattern) if pattern.is_match(self.rest(self.line_end)) => {
                let from = self.resumed_at;
                let body = body_before(&self.text[from..self.start]);
                let secret = body.map(|body| from + body.start..from + body.end);
                Attempt { secret, read_to: self.start, is_open: false }
            }
            Shape::KeyEnd(_) => Attempt { read_to: self.resumed_at, ..Attempt::default() },
        }
    }

    /// Whether the cue is only the end of a longer word. A short prefix also ends words, as `sk-`
    /// does in `task-list`, and one of letters alone turns up in any base64.
    fn is_inside_word(&self) -> bool {
        let prefix = &self.text[self.start..self.end];
        let is_unmistakable = prefix.len() >= 4 && prefix.ends_with('_');
        ends_in_word(self.ahead()) && !is_unmistakable
    }

    fn try_group(
        &self,
        end: usize,
        evidence: Evidence,
        find: impl Fn(&str) -> Option<Range<usize>>,
    ) -> Attempt {
        let group = find(self.rest(end)).map(|group| self.end + group.start..self.end + group.end);
        let read_to = group.as_ref().map_or(0, |group| group.end);
        let secret =
            group.filter(|group| is_secret(&self.text[group.clone()], Spelling::Literal, evidence));
        Attempt { secret, read_to, is_open: end == self.text.len() }
    }

    /// An attempt that found no secret. More text can change that until the line has ended, or has
    /// gone on for long enough.
    fn undecided_in_line(&self) -> Attempt {
        let is_near = self.text.len() - self.end < MAX_ASSIGNMENT;
        Attempt { is_open: self.line_end == self.text.len() && is_near, ..Attempt::default() }
    }

    fn try_assignment(&self, evidence: Evidence) -> Attempt {
        let rest = first_bytes(&self.text[self.end..], MAX_ASSIGNMENT);
        let ending = &rest[..rest.find(|next| !is_in_name(next)).unwrap_or(rest.len())];
        let Some(by_name) = self.evidence_after(ending) else { return Attempt::default() };
        let mut signs = ASSIGNMENTS.iter().filter_map(|(pattern, evidence)| {
            Some((&rest[ending.len()..][pattern.find(&rest[ending.len()..])?], *evidence))
        });
        let Some((sign, by_sign)) = signs.next() else {
            // Every sign that is longer starts like a shorter one.
            let is_open = self.line_end == self.text.len() && rest.len() - ending.len() < MAX_SIGN;
            return Attempt { is_open, ..Attempt::default() };
        };
        let name = self.ahead().rsplit(|next| !is_in_name(next)).next().unwrap_or_default();
        let is_variable =
            sign == "=" && !self.text[self.start..self.end].contains(char::is_lowercase);
        let is_flag = name.starts_with("--") && matches!(sign, "=" | " ");
        let (place, evidence) = match is_variable || is_flag {
            true => (Place::Shell, evidence.max(by_name)),
            false => (Place::Elsewhere, evidence.max(by_name).max(by_sign)),
        };

        let start = self.end + ending.len() + sign.len();
        let judged = first_bytes(&self.text[start..], JUDGED);
        let value = read_value(judged, place);
        // What looks like the value can turn out to be a type, as in `key: &'static str = …`.
        let is_open = |value: &Value| {
            let after = &self.text[start + value.range.end..];
            value.is_open || (after.len() < MAX_TYPE && !after.contains('\n'))
        };
        if !is_secret(&judged[value.range.clone()], value.spelling, evidence) {
            return Attempt {
                is_open: judged.len() < JUDGED && is_open(&value),
                ..Attempt::default()
            };
        } else if !self.stands_rightly() {
            return Attempt::default();
        }
        let value = read_value(first_bytes(&self.text[start..], MAX_SECRET), place);
        let secret = start + value.range.start..start + value.range.end;
        Attempt { read_to: secret.end, secret: Some(secret), is_open: is_open(&value) }
    }

    /// The evidence that the rest of a name calls for. `None` if it names no secret, as in `tokens` and `token_url`.
    fn evidence_after(&self, ending: &str) -> Option<Evidence> {
        let is_upper_case = self.text[..self.end].ends_with(char::is_uppercase);
        let goes_on = |next: char| next.is_lowercase() || (is_upper_case && next.is_uppercase());
        if ending.is_empty() {
            Some(Evidence::Any)
        } else if ending.starts_with(goes_on) {
            None
        } else if NAME_ENDINGS.is_match(ending) {
            Some(Evidence::Any)
        } else if self.end + ending.len() < self.text.len() && OTHER_NAME_ENDINGS.is_match(ending) {
            None
        } else {
            Some(Evidence::Random)
        }
    }
}

fn ends_in_word(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_alphanumeric() || last == '+')
}

fn is_in_name(next: char) -> bool {
    next.is_ascii_alphanumeric() || matches!(next, '_' | '-')
}
