//! What a task keeps between runs.

use std::fmt::{self, Write};

use crate::json::{Token, Tokens};
use crate::wire::{self, Blank, Encode, Reader, Shape, Stop, Wire};
use crate::{DecodeError, Json};

/// Keys that could reach JavaScript's prototypes.
const FORBIDDEN_KEYS: [&str; 3] = ["__proto__", "constructor", "prototype"];

/// An error's path keeps this many steps from its end, and this many characters of each key.
const MAX_PATH: usize = 32;

/// A task's whole storage, not a patch: a JSON object.
#[derive(Debug, Clone, PartialEq)]
pub struct Storage(Json);

impl Storage {
    /// The most that Thyme stores, as compact JSON.
    pub const MAX_BYTES: usize = 100 << 20;

    /// Reads a storage file. A leading BOM is accepted.
    ///
    /// # Errors
    ///
    /// If `json` is not a JSON object.
    pub fn from_json(json: &str) -> Result<Self, DecodeError> {
        wire::decode_document(json)
    }

    /// The object.
    pub fn as_json(&self) -> &Json {
        &self.0
    }

    /// Checks what Thyme checks before it stores an object. Depth is not limited.
    ///
    /// # Errors
    ///
    /// At the first forbidden key, `-0` or infinite number, or if there are more than [`Self::MAX_BYTES`].
    pub fn validate(&self) -> Result<(), InvalidStorage> {
        let tokens = Tokens::new(self.0.as_str());
        let (mut depth, mut size, mut previous) = (0, 0, None);
        for (index, token) in tokens.clone().enumerate() {
            let problem = match (previous.replace(token), token) {
                (Some(Token::String(key)), Token::Mark(b':')) => {
                    is_forbidden(key).then_some(StorageProblem::ForbiddenKey)
                }
                (_, Token::Number(spelled)) => number_problem(spelled),
                _ => None,
            };
            if let Some(problem) = problem {
                return Err(InvalidStorage {
                    problem,
                    path: path_after(tokens.take(index + 1), depth),
                });
            }
            depth = depth_after(token, depth);
            size += token.spelled_len();
        }
        match size {
            ..=Self::MAX_BYTES => Ok(()),
            _ => Err(InvalidStorage { problem: StorageProblem::TooLarge, path: "$".into() }),
        }
    }
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

fn is_forbidden(spelled: &str) -> bool {
    FORBIDDEN_KEYS.contains(&spelled)
        || (spelled.contains('\\') && FORBIDDEN_KEYS.contains(&&*Reader::unescape(spelled)))
}

fn number_problem(spelled: &str) -> Option<StorageProblem> {
    match spelled.parse::<f64>().ok()? {
        number if number.is_infinite() => Some(StorageProblem::InfiniteNumber),
        number if number == 0.0 && number.is_sign_negative() => Some(StorageProblem::NegativeZero),
        _ => None,
    }
}

fn depth_after(token: Token<'_>, depth: usize) -> usize {
    match token {
        Token::Mark(b'{' | b'[') => depth + 1,
        Token::Mark(b'}' | b']') => depth - 1,
        _ => depth,
    }
}

/// The path to where `tokens` end, `last_depth` deep. Only its last steps are followed, so depth costs no memory.
fn path_after<'a>(tokens: impl Iterator<Item = Token<'a>>, last_depth: usize) -> String {
    let cut = last_depth.saturating_sub(MAX_PATH);
    let (mut path, mut depth, mut previous) = (vec![Step::Index(0); last_depth - cut], 0, None);
    for token in tokens {
        depth = depth_after(token, depth);
        let step = depth.checked_sub(cut + 1).and_then(|at| path.get_mut(at));
        match (step, previous.replace(token), token) {
            (Some(step), _, Token::Mark(b'[')) => *step = Step::Index(0),
            (Some(step), Some(Token::String(key)), Token::Mark(b':')) => *step = Step::Key(key),
            (Some(Step::Index(index)), _, Token::Mark(b',')) => *index += 1,
            _ => {}
        }
    }
    let mut text = String::from(if cut == 0 { "$" } else { "$…" });
    for step in path {
        _ = match step {
            Step::Key(key) => write!(text, ".{key:.MAX_PATH$}"),
            Step::Index(index) => write!(text, "[{index}]"),
        };
    }
    text
}

/// The empty object, which a task starts from.
impl Default for Storage {
    fn default() -> Self {
        Self(Json::trusted("{}"))
    }
}

impl TryFrom<Json> for Storage {
    type Error = DecodeError;

    fn try_from(json: Json) -> Result<Self, DecodeError> {
        if json.as_str().starts_with('{') {
            Ok(Self(json))
        } else {
            Err(DecodeError::wrong_shape(None))
        }
    }
}

impl Blank for Storage {
    fn blank() -> Self {
        Self(Json::blank())
    }
}

impl Wire for Storage {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        if reader.peek() == Some(b'{') { self.0.read_into(reader) } else { Err(Stop::Shape) }
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(Shape::Any))
    }
}

impl Encode for Storage {
    fn write(&self, out: &mut String) {
        self.0.write(out);
    }
}

wire::serde_by_wire_form!(Storage);

/// Why Thyme would refuse a [`Storage`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvalidStorage {
    /// What is wrong.
    pub problem: StorageProblem,
    /// Where, such as `$.plots[0].constructor`. A very long path is shortened.
    pub path: String,
}

/// What can be wrong with a [`Storage`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StorageProblem {
    /// The key `__proto__`, `constructor` or `prototype`, at any depth.
    ForbiddenKey,
    /// The number `-0`.
    NegativeZero,
    /// A number too large for a double, such as `1e999`.
    InfiniteNumber,
    /// More than [`Storage::MAX_BYTES`].
    TooLarge,
}

impl fmt::Display for InvalidStorage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match self.problem {
            StorageProblem::ForbiddenKey => write!(f, "forbidden key at {path}"),
            StorageProblem::NegativeZero => write!(f, "the number -0 at {path}"),
            StorageProblem::InfiniteNumber => {
                write!(f, "a number too large for a double at {path}")
            }
            StorageProblem::TooLarge => write!(f, "more than {} bytes", Storage::MAX_BYTES),
        }
    }
}

impl std::error::Error for InvalidStorage {}
