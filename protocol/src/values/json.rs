use std::borrow::Cow;
use std::fmt;

use serde::de::DeserializeOwned;

use crate::Text;
use crate::json::{self, Reader, Token, Tokens};

/// A free-form payload, kept as JSON text until you ask for a type.
///
/// It holds whatever `JSON.stringify` writes, at any depth. Two payloads are equal when
/// `JSON.parse` gives equal values for them, however they are spelled.
///
/// ```
/// use guestwire_protocol::Json;
///
/// let args = Json::from_json(r#"{"path": "a.txt", "lines": 1e1}"#)?;
/// assert_eq!(args, Json::from(serde_json::json!({"lines": 10, "path": "a.txt"})));
/// assert_eq!(args.get("path").unwrap().parse::<String>()?, "a.txt");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Json(Box<str>);

impl Json {
    /// Serializes a value of your own, with floats spelled as in JavaScript.
    ///
    /// # Errors
    ///
    /// If `serde_json` cannot serialize it, as with a map whose keys are not strings.
    pub fn new<T: serde::Serialize + ?Sized>(value: &T) -> serde_json::Result<Self> {
        serde_json::to_string(value).map(|json| Self(json::respell_numbers(&json).into()))
    }

    /// JSON's `null`.
    pub fn null() -> Self {
        Self("null".into())
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        self.as_str() == "null"
    }

    /// The JSON text as it came. `Display` gives it on one line.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The payload as a type of your own. A lone surrogate reads as U+FFFD.
    ///
    /// # Errors
    ///
    /// If it does not fit `T`, or `T` follows it more than 128 levels deep. The message can quote the payload.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&self.without_lone_surrogates())
    }

    /// The string, if the payload is one.
    pub fn to_text(&self) -> Option<Text> {
        Reader::new(&self.0).text().ok()
    }

    /// The value of `key`, if the payload is an object that has it. The last of repeated keys wins.
    pub fn get(&self, key: &str) -> Option<Self> {
        Reader::new(&self.0).member(key).map(Self::trusted)
    }

    /// The members of an object in their order, repeated keys included. Nothing for any other value.
    pub fn members(&self) -> impl Iterator<Item = (Text, Self)> {
        Reader::new(&self.0).members().map(|(key, value)| (key, Self::trusted(value)))
    }

    /// `json` must be one valid value with no white space around it.
    pub(crate) fn trusted(json: &str) -> Self {
        Self(json.into())
    }

    pub(crate) fn written(write: impl FnOnce(&mut String)) -> Self {
        let mut json = String::new();
        write(&mut json);
        Self(json.into())
    }

    fn without_lone_surrogates(&self) -> Cow<'_, str> {
        if !self.0.contains("\\u") {
            return Cow::Borrowed(&self.0);
        }
        let mut mended = String::with_capacity(self.0.len());
        for token in Tokens::new(&self.0) {
            match token {
                Token::String(spelled) => {
                    json::write_string(&Reader::unescape(spelled), &mut mended)
                }
                other => other.write(&mut mended),
            }
        }
        Cow::Owned(mended)
    }
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Self {
        Self(json::respell_numbers(&value.to_string()).into())
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        json::same_value(&self.0, &other.0)
    }
}

/// Compact JSON with no line break, not even U+2028.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Self::written(|out| json::write_compact(&self.0, out)).0)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Json({self})")
    }
}
