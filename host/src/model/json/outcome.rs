//! An outcome as a summary entry. Every key is always written, and only `status` is needed to read one.

use guestwire_protocol::Json;
use guestwire_protocol::compose::CommandResult;
use guestwire_protocol::internal::{Member, Shape, write_json, write_string};
use guestwire_protocol::thyme::{Storage, TaskResult};

use super::exact;
use super::object::{Keys, Members, Writer, member};
use super::value::Value;
use crate::model::cause::Cause;
use crate::model::outcome::{Exit, Note, Outcome, RunResult};
use crate::model::spending::{Billing, UsageIdentity, UsageKind};
use crate::model::usage::Usage;

/// The three things that are done with a struct's plain fields.
trait Fields {
    fn write_fields(&self, keys: Keys, writer: &mut Writer<'_>);
    fn read_fields(&mut self, members: &Members) -> Option<()>;
    fn members() -> Vec<Member>;
}

/// The key of a field: its name, unless another is given.
macro_rules! key {
    ($field:ident) => {
        stringify!($field)
    };
    ($field:ident $key:literal) => {
        $key
    };
}

macro_rules! fields {
    ($($type:ident { $($field:ident $(= $key:literal)?),* })*) => {$(
        impl Fields for $type {
            fn write_fields(&self, keys: Keys, writer: &mut Writer<'_>) {
                $(writer.member(keys, key!($field $($key)?), &self.$field);)*
            }

            fn read_fields(&mut self, members: &Members) -> Option<()> {
                $(members.update(key!($field $($key)?), &mut self.$field)?;)*
                Some(())
            }

            fn members() -> Vec<Member> {
                vec![$(Member {
                    doc: Self::doc(stringify!($field)),
                    ..member(key!($field $($key)?), |owner: &Self| Some(&owner.$field))
                }),*]
            }
        }
    )*};
}

fields! {
    Outcome {
        status, reason, line, id, name, text, tool_calls, tool_errors, usage, exit, errors, warnings,
        stderr, stdout, file, source, model, started, duration = "duration_ms",
        was_stopped = "stopped", project, estimated_cost, prices, unpriced_models
    }
    Usage { input, output, cache_read, cache_write, cost }
    Note { line, message, code }
    UsageIdentity { session, log, kind, total, original }
    Billing { cache_write_1h, tier, region, web_searches }
}

const RESULT_KINDS: [&str; 3] = ["value", "command", "task"];

impl Outcome {
    /// The entry that `guestwire summary --json` prints: one JSON object, without a newline.
    ///
    /// Unlike serde, it keeps the spelling of a payload's numbers, and escapes U+2028 and U+2029.
    pub fn to_json(&self) -> String {
        self.to_text()
    }
}

impl Value for Outcome {
    fn write(&self, out: &mut String) {
        let start = out.len();
        Writer::object(out, |entry| {
            self.write_fields(Keys::All, entry);
            entry.always("format", &self.format);
            entry.always("cause", &self.cause);
            write_result(self.result.as_ref(), entry);
        });
        if self.result.is_some() {
            exact::replace_lone_surrogates(out, start);
        }
    }

    fn read(json: &Json) -> Option<Self> {
        let members = Members::of(exact::restore(json).as_ref().unwrap_or(json))?;
        let mut outcome = Self::new(members.get("status")?, "");
        outcome.read_fields(&members)?;
        // A later release can have more of both.
        outcome.format = members.get("format").flatten();
        outcome.cause = members.get("cause").unwrap_or(Some(Cause::Other));
        outcome.result = read_result(&members)?;
        Some(outcome)
    }

    fn shape() -> Shape {
        outcome_shape()
    }
}

/// The shape of a summary entry.
pub fn outcome_shape() -> Shape {
    let doc = "How a run ended, and what it did.";
    Shape::Named { module: "host", name: "Outcome", doc, define: entry_shape }
}

fn entry_shape() -> Shape {
    let optional = |key, doc, shape| Member { key, doc, required: false, shape };
    let kinds = Shape::Names { values: &RESULT_KINDS, open: false };
    let mut members = Outcome::members();
    members.extend([
        Member { doc: Outcome::doc("format"), ..member("format", |it: &Outcome| Some(&it.format)) },
        Member { doc: Outcome::doc("cause"), ..member("cause", |it: &Outcome| Some(&it.cause)) },
        optional("result", "What the run returned.", Shape::Any),
        optional("result_kind", "What `result` is.", Shape::Either(vec![kinds, Shape::Null])),
        optional("storage", "A Thyme task's new storage.", Shape::Any),
        optional(exact::KEY, "The whole entry, if it had a lone surrogate.", String::shape()),
    ]);
    Shape::Object(members)
}

/// `result` alone does not tell what it is, since a workflow can return anything.
fn write_result(result: Option<&RunResult>, entry: &mut Writer<'_>) {
    let [value, command, task] = RESULT_KINDS;
    let (kind, storage) = match result {
        None => (None, None),
        Some(RunResult::Value(_)) => (Some(value), None),
        Some(RunResult::Command(_)) => (Some(command), None),
        Some(RunResult::Task { storage, .. }) => (Some(task), storage.as_ref()),
    };
    match result {
        Some(result) => result.write(entry.key("result")),
        None => entry.key("result").push_str("null"),
    }
    match kind {
        Some(kind) => write_string(kind, entry.key("result_kind")),
        None => entry.key("result_kind").push_str("null"),
    }
    match storage {
        Some(storage) => storage.as_json().write(entry.key("storage")),
        None => entry.key("storage").push_str("null"),
    }
}

fn read_result(members: &Members) -> Option<Option<RunResult>> {
    let present = |key| members.raw(key).filter(|json| json.as_str() != "null");
    let [value, command, task] = RESULT_KINDS;
    let Some(json) = members.raw("result") else { return Some(None) };
    Some(match members.get::<Option<String>>("result_kind")?.as_deref() {
        Some(kind) if kind == value => Some(RunResult::Value(json.clone())),
        Some(kind) if kind == command => {
            Some(RunResult::Command(CommandResult::from_json(json.as_str()).ok()?.into()))
        }
        Some(kind) if kind == task => {
            let storage = present("storage").cloned().map(Storage::try_from).transpose().ok()?;
            Some(RunResult::task(TaskResult::from_json(json.as_str()).ok(), storage))
        }
        _ => present("result").cloned().map(RunResult::Value),
    })
}

impl Value for RunResult {
    fn write(&self, out: &mut String) {
        match self {
            Self::Value(value) => value.write(out),
            Self::Command(result) => write_json(&**result, out),
            Self::Task { result: Some(result), .. } => write_json(result, out),
            Self::Task { result: None, .. } => out.push_str("{}"),
        }
    }

    fn read(json: &Json) -> Option<Self> {
        Some(Self::Value(json.clone()))
    }

    fn shape() -> Shape {
        Shape::Any
    }
}

macro_rules! plain_objects {
    ($($type:ident from $empty:expr $(, $absent:ident if empty)?;)*) => {$(
        impl Value for $type {
            fn write(&self, out: &mut String) {
                Writer::object(out, |writer| self.write_fields(Keys::All, writer));
            }

            fn write_briefly(&self, out: &mut String) {
                Writer::object(out, |writer| self.write_fields(Keys::Present, writer));
            }

            fn read(json: &Json) -> Option<Self> {
                let mut value = $empty;
                value.read_fields(&Members::of(json)?)?;
                Some(value)
            }

            $(fn $absent() -> Option<Self> {
                Some($empty)
            }

            fn is_absent(&self) -> bool {
                *self == $empty
            })?

            fn shape() -> Shape {
                let define = || Shape::Object(Self::members());
                Shape::Named { module: "host", name: stringify!($type), doc: Self::doc(""), define }
            }
        }
    )*};
}

plain_objects! {
    Usage from Usage::default();
    Note from Note::new(None, "");
    UsageIdentity from UsageIdentity::new(UsageKind::Call, Usage::default());
    Billing from Billing::default(), absent if empty;
}

impl Value for Exit {
    fn write(&self, out: &mut String) {
        Writer::object(out, |writer| match self {
            Self::Code(code) => writer.always("code", code),
            Self::Signal(signal) => writer.always("signal", signal),
        });
    }

    fn read(json: &Json) -> Option<Self> {
        let members = Members::of(json)?;
        members.get("code").map(Self::Code).or_else(|| members.get("signal").map(Self::Signal))
    }

    fn shape() -> Shape {
        fn object(key: &'static str) -> Shape {
            Shape::Object(vec![member::<(), i32>(key, |()| None)])
        }
        let named = |name, doc, define| Shape::Named { module: "host", name, doc, define };
        Shape::Either(vec![
            named("ExitCode", "The guest exited.", || object("code")),
            named("ExitSignal", "A signal killed the guest.", || object("signal")),
        ])
    }
}
