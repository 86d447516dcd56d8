//! What a task returns.

use std::fmt;

use crate::Text;
use crate::wire::wire;

/// What a task returned. No wrapper checks it, so call [`validate`](Self::validate) before you act on it.
#[wire]
pub struct TaskResult {
    /// Whether there are calls to send.
    pub can_exec: bool,
    /// The calls.
    pub calls: Option<Vec<Call>>,
    /// Why the task skips.
    pub message: Option<Text>,
}

/// One call to a contract.
#[wire]
pub struct Call {
    /// The address: `0x` and 40 hex digits, in any case.
    pub to: Text,
    /// The call data: `0x` and hex digits, perhaps none.
    pub data: Text,
}

/// What a valid result asks for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decision<'a> {
    /// Send these calls. There may be none.
    Execute(&'a [Call]),
    /// Send nothing, for this reason if the task gave one.
    Skip(Option<&'a Text>),
}

impl TaskResult {
    /// A result that asks for these calls.
    pub fn execute(calls: impl Into<Vec<Call>>) -> Self {
        Self::new(true).with_calls(calls)
    }

    /// A result that asks for nothing.
    pub fn skip(message: impl Into<Text>) -> Self {
        Self::new(false).with_message(message)
    }

    /// What the result asks for. Extra keys are fine.
    ///
    /// # Errors
    ///
    /// If `can_exec` is true, and the calls are absent or one of them is not hex as [`Call`] describes.
    pub fn validate(&self) -> Result<Decision<'_>, InvalidResult> {
        if !self.can_exec {
            return Ok(Decision::Skip(self.message.as_ref()));
        }
        let calls = self.calls.as_deref().ok_or(InvalidResult::Calls)?;
        for (call, Call { to, data, .. }) in calls.iter().enumerate() {
            if !is_address(to) {
                return Err(InvalidResult::Address { call });
            }
            hex_digits(data).ok_or(InvalidResult::Data { call })?;
        }
        Ok(Decision::Execute(calls))
    }
}

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

pub(super) fn is_address(text: &str) -> bool {
    hex_digits(text).is_some_and(|digits| digits.len() == 40)
}

/// Why a [`TaskResult`] cannot be acted on.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidResult {
    /// `calls` is absent, or is not a list of objects with the strings `to` and `data`.
    Calls,
    /// A call's `to` is no address.
    #[non_exhaustive]
    Address {
        /// Its index.
        call: usize,
    },
    /// A call's `data` is not hex.
    #[non_exhaustive]
    Data {
        /// Its index.
        call: usize,
    },
}

impl fmt::Display for InvalidResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Calls => f.write_str(
                "`canExec` is true, but `calls` is not a list of `to` and `data` strings",
            ),
            Self::Address { call } => write!(f, "`calls[{call}].to` is not 0x and 40 hex digits"),
            Self::Data { call } => write!(f, "`calls[{call}].data` is not 0x and hex digits"),
        }
    }
}

impl std::error::Error for InvalidResult {}
