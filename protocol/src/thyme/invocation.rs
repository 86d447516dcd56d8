//! What a host tells a task through its environment.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::{Callback, Storage, Trigger, result::is_address};
use crate::wire::{self, Encode, Wire};
use crate::{DecodeError, Json, Map, Text, WireForm};

const PHASE: &str = "THYME_PHASE";
const RPC_URL: &str = "RPC_URL";
const ARGS: &str = "TASK_ARGS";
const ACCOUNT: &str = "THYME_ACCOUNT";
const SECRETS: &str = "THYME_SECRETS_JSON";
const STORAGE_INPUT_PATH: &str = "THYME_STORAGE_INPUT_PATH";
const STORAGE: &str = "THYME_STORAGE_JSON";
const STORAGE_OUTPUT_PATH: &str = "THYME_STORAGE_OUTPUT_PATH";
const CALLBACK: &str = "THYME_CALLBACK";
const CALLBACK_PAYLOAD: &str = "THYME_CALLBACK_PAYLOAD";
const TRIGGER: &str = "THYME_TRIGGER_JSON";

/// The inputs of one process of a task. `Debug` hides the secrets, and the RPC URL, which often holds a key.
///
/// ```
/// use guestwire_protocol::thyme::Invocation;
///
/// let mut sent = Invocation::new("0x00000000000000000000000000000000000a11ce", "http://127.0.0.1:8545");
/// sent.secrets = [("PUMP_KEY", "hunter2")].into_iter().collect();
///
/// // A host passes `to_env()` to `Command::envs`. Its guest passes `std::env::vars_os()` to `from_env`.
/// let received = Invocation::from_env(sent.to_env())?;
/// assert_eq!(received, sent);
/// let storage = received.storage.load(|path| std::fs::read_to_string(path))?;
/// assert_eq!(storage.as_json().as_str(), "{}");
/// # Ok::<(), guestwire_protocol::thyme::InvocationError>(())
/// ```
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Invocation {
    /// Whether to run the task or one of its hooks: `THYME_PHASE`, `THYME_CALLBACK` and `THYME_CALLBACK_PAYLOAD`.
    pub phase: Phase,
    /// The account that sends the calls, `0x` and 40 hex digits: `THYME_ACCOUNT`. Its checksum is not checked.
    pub account: String,
    /// The chain's endpoint: `RPC_URL`.
    pub rpc_url: String,
    /// The task's arguments, `{}` by default: `TASK_ARGS`.
    pub args: Json,
    /// The task's secrets: `THYME_SECRETS_JSON`.
    pub secrets: Secrets,
    /// The storage to start from: `THYME_STORAGE_INPUT_PATH`, or else `THYME_STORAGE_JSON`.
    pub storage: StorageSource,
    /// The file for the new storage, which otherwise goes to stdout: `THYME_STORAGE_OUTPUT_PATH`.
    pub storage_output_path: Option<PathBuf>,
    /// What set off the run: `THYME_TRIGGER_JSON`.
    pub trigger: Option<Trigger>,
}

/// A task's secrets by name. `Debug` shows only how many there are.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets(Map<Text>);

impl Secrets {
    /// The secret of this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(Text::as_str)
    }

    /// The names of all secrets.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

impl<K: Into<Text>, V: Into<Text>> FromIterator<(K, V)> for Secrets {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(secrets: I) -> Self {
        Self(secrets.into_iter().map(|(name, value)| (name, value.into())).collect())
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secrets(<{} hidden>)", self.0.len())
    }
}

/// What a task's process is started for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// To run the task.
    Run,
    /// To call one hook.
    Callback(Callback),
}

/// Where a task's storage comes from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum StorageSource {
    /// From the environment itself.
    Inline(Storage),
    /// From a file.
    File(PathBuf),
}

impl StorageSource {
    /// The storage, with `read` called for a file. A missing file is an error, not a reason to fall back.
    ///
    /// # Errors
    ///
    /// If `read` fails, or the file is not a JSON object.
    pub fn load(
        &self,
        read: impl FnOnce(&Path) -> io::Result<String>,
    ) -> Result<Storage, InvocationError> {
        match self {
            Self::Inline(storage) => Ok(storage.clone()),
            Self::File(path) => {
                let failed = |cause: &dyn fmt::Display| {
                    InvocationError::new(
                        STORAGE_INPUT_PATH,
                        format_args!("names {}: {cause}", path.display()),
                    )
                };
                Storage::from_json(&read(path).map_err(|error| failed(&error))?)
                    .map_err(|error| failed(&error))
            }
        }
    }
}

impl Invocation {
    /// Every variable that a task reads. A host removes these from what the task would inherit, and
    /// lists them all in Deno's `--allow-env`.
    pub const VARIABLES: &'static [&'static str] = &[
        PHASE,
        RPC_URL,
        ARGS,
        ACCOUNT,
        SECRETS,
        STORAGE_INPUT_PATH,
        STORAGE,
        STORAGE_OUTPUT_PATH,
        CALLBACK,
        CALLBACK_PAYLOAD,
        TRIGGER,
    ];

    /// A run with no arguments, secrets, storage or trigger.
    pub fn new(account: impl Into<String>, rpc_url: impl Into<String>) -> Self {
        Self {
            phase: Phase::Run,
            account: account.into(),
            rpc_url: rpc_url.into(),
            args: Json::trusted("{}"),
            secrets: Secrets::default(),
            storage: StorageSource::Inline(Storage::default()),
            storage_output_path: None,
            trigger: None,
        }
    }

    /// The variables to start the task with.
    pub fn to_env(&self) -> Vec<(&'static str, OsString)> {
        let json = |value: &dyn Encode| Json::written(|out| value.write(out)).as_str().into();
        let mut env = vec![
            (ACCOUNT, (&self.account).into()),
            (RPC_URL, (&self.rpc_url).into()),
            (ARGS, json(&self.args)),
        ];
        match &self.phase {
            Phase::Run => env.push((PHASE, "run".into())),
            Phase::Callback(callback) => env.extend([
                (PHASE, "callback".into()),
                (CALLBACK, callback.hook().as_str().into()),
                (CALLBACK_PAYLOAD, json(&callback.payload())),
            ]),
        }
        env.push((SECRETS, json(&self.secrets.0)));
        env.push(match &self.storage {
            StorageSource::Inline(storage) => (STORAGE, json(storage)),
            StorageSource::File(path) => (STORAGE_INPUT_PATH, path.into()),
        });
        env.extend(self.storage_output_path.iter().map(|path| (STORAGE_OUTPUT_PATH, path.into())));
        env.extend(self.trigger.iter().map(|trigger| (TRIGGER, json(trigger))));
        env
    }

    /// Reads an environment, such as `std::env::vars_os()`.
    ///
    /// # Errors
    ///
    /// If a required variable is unset, or any is invalid. Thyme's own wrapper silently ignores a bad
    /// phase, bad secrets and a bad trigger; here they are errors too.
    pub fn from_env<K: AsRef<OsStr>, V: Into<OsString>>(
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, InvocationError> {
        let ours = |name: &K| Self::VARIABLES.iter().copied().find(|known| name.as_ref() == *known);
        let env = Env(variables
            .into_iter()
            .filter_map(|(name, value)| Some((ours(&name)?, value.into())))
            .collect());

        let mut invocation = Self::new(env.required(ACCOUNT)?, env.required(RPC_URL)?);
        if !is_address(&invocation.account) {
            return Err(InvocationError::new(ACCOUNT, "is not 0x and 40 hex digits"));
        }
        invocation.phase = env.phase()?;
        invocation.args = env.json(ARGS, "JSON")?.unwrap_or(invocation.args);
        invocation.secrets =
            Secrets(env.json(SECRETS, "a JSON object of strings")?.unwrap_or_default());
        invocation.storage = match env.path(STORAGE_INPUT_PATH) {
            Some(path) => StorageSource::File(path),
            None => StorageSource::Inline(env.json(STORAGE, "a JSON object")?.unwrap_or_default()),
        };
        invocation.storage_output_path = env.path(STORAGE_OUTPUT_PATH);
        invocation.trigger = env.trigger()?;
        Ok(invocation)
    }
}

struct Env(HashMap<&'static str, OsString>);

impl Env {
    fn text(&self, name: &'static str) -> Result<Option<&str>, InvocationError> {
        self.0
            .get(name)
            .map(|value| value.to_str().ok_or_else(|| InvocationError::new(name, "is not UTF-8")))
            .transpose()
    }

    fn required(&self, name: &'static str) -> Result<&str, InvocationError> {
        self.text(name)?
            .filter(|value| !value.is_empty())
            .ok_or_else(|| InvocationError::new(name, "is not set"))
    }

    fn path(&self, name: &'static str) -> Option<PathBuf> {
        self.0.get(name).filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    fn json<T: Wire>(
        &self,
        name: &'static str,
        expected: &str,
    ) -> Result<Option<T>, InvocationError> {
        self.text(name)?
            .map(wire::decode)
            .transpose()
            .map_err(|error| InvocationError::not(name, expected, &error))
    }

    fn phase(&self) -> Result<Phase, InvocationError> {
        match self.text(PHASE)? {
            None | Some("run") => Ok(Phase::Run),
            Some("callback") => {
                let payload =
                    self.json(CALLBACK_PAYLOAD, "JSON")?.unwrap_or_else(|| Json::trusted("{}"));
                let callback = Callback::new(self.required(CALLBACK)?, payload);
                callback.map(Phase::Callback).map_err(|error| {
                    InvocationError::not(CALLBACK_PAYLOAD, "a JSON object", &error)
                })
            }
            Some(_) => Err(InvocationError::new(PHASE, "is neither `run` nor `callback`")),
        }
    }

    fn trigger(&self) -> Result<Option<Trigger>, InvocationError> {
        let trigger: Option<Trigger> = self.json(TRIGGER, "JSON")?;
        match trigger.iter().flat_map(WireForm::drift).find(|drift| drift.pointer.is_empty()) {
            Some(drift) => {
                Err(InvocationError::new(TRIGGER, format_args!("is not a trigger: {}", drift.kind)))
            }
            None => Ok(trigger),
        }
    }
}

impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invocation")
            .field("phase", &self.phase)
            .field("account", &self.account)
            .field("rpc_url", &format_args!("<hidden>"))
            .field("args", &self.args)
            .field("secrets", &self.secrets)
            .field("storage", &self.storage)
            .field("storage_output_path", &self.storage_output_path)
            .field("trigger", &self.trigger)
            .finish()
    }
}

/// A variable that is unset or invalid. The message names it, and quotes no value but a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvocationError {
    variable: &'static str,
    problem: String,
}

impl InvocationError {
    /// The variable's name.
    pub fn variable(&self) -> &'static str {
        self.variable
    }

    fn new(variable: &'static str, problem: impl fmt::Display) -> Self {
        Self { variable, problem: problem.to_string() }
    }

    fn not(variable: &'static str, expected: &str, cause: &DecodeError) -> Self {
        Self::new(variable, format_args!("is not {expected}: {cause}"))
    }
}

impl fmt::Display for InvocationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.variable, self.problem)
    }
}

impl std::error::Error for InvocationError {}
