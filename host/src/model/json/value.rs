//! The JSON of plain values.

use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use guestwire_protocol::internal::{Shape, write_string};
use guestwire_protocol::{Format, Json, Timestamp};

use crate::model::activity::{Level, Pipe, RunId, StepId, StepKind};
use crate::model::cause::Cause;
use crate::model::excerpt::Excerpt;
use crate::model::outcome::Status;
use crate::model::spending::UsageKind;
use crate::model::warning::WarningCode;

/// Something with a JSON form.
pub trait Value: Sized {
    fn write(&self, out: &mut String);

    /// As a field of an event, where keys with nothing to say are left out.
    fn write_briefly(&self, out: &mut String) {
        self.write(out);
    }

    /// `None` if `json` does not fit.
    fn read(json: &Json) -> Option<Self>;

    fn shape() -> Shape;

    /// What a key that is left out stands for. `None` if the key is required.
    fn absent() -> Option<Self> {
        None
    }

    /// Whether it is that.
    fn is_absent(&self) -> bool {
        false
    }

    fn to_text(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }
}

/// Numbers and booleans, which Rust and JSON spell alike.
macro_rules! literals {
    ($($type:ty: $shape:expr;)*) => {$(
        impl Value for $type {
            fn write(&self, out: &mut String) {
                _ = write!(out, "{self}");
            }

            fn read(json: &Json) -> Option<Self> {
                json.as_str().parse().ok()
            }

            fn shape() -> Shape {
                $shape
            }
        }
    )*};
}

literals! {
    bool: Shape::Boolean;
    u64: Shape::Integer { signed: false };
    i32: Shape::Integer { signed: true };
}

/// Types that are written as another.
macro_rules! written_as {
    ($($type:ty as $inner:ty: $to:expr, $from:expr;)*) => {$(
        impl Value for $type {
            fn write(&self, out: &mut String) {
                let to: fn(&Self) -> $inner = $to;
                to(self).write(out);
            }

            fn read(json: &Json) -> Option<Self> {
                let from: fn($inner) -> Option<Self> = $from;
                <$inner>::read(json).and_then(from)
            }

            fn shape() -> Shape {
                <$inner>::shape()
            }
        }
    )*};
}

written_as! {
    RunId as u64: |id| id.get(), |number| Some(RunId::new(number));
    StepId as u64: |id| id.get(), |number| Some(StepId::new(number));
    Duration as u64:
        |duration| duration.as_millis().try_into().unwrap_or(u64::MAX),
        |millis| Some(Duration::from_millis(millis));
    SystemTime as String: spell_time, |text| Timestamp::from(text.as_str()).instant();
    Excerpt as String: Excerpt::to_string, |text| Some(Excerpt::from_display(&text));
    Format as String: Format::to_string, |name| name.parse().ok();
}

/// Whether `time` lies in the years 1970 to 9999, and so has a spelling.
pub fn is_writable(time: &SystemTime) -> bool {
    let start_of_10000 = UNIX_EPOCH.checked_add(Duration::from_secs(253_402_300_800));
    *time >= UNIX_EPOCH && start_of_10000.is_none_or(|end| *time < end)
}

/// RFC 3339 with milliseconds, or with nanoseconds where the time has them.
fn spell_time(time: &SystemTime) -> String {
    let millis = Timestamp::from(*time).to_string();
    match time.duration_since(UNIX_EPOCH).unwrap_or_default().subsec_nanos() % 1_000_000 {
        0 => millis,
        nanos => format!("{}{nanos:06}Z", millis.trim_end_matches('Z')),
    }
}

impl Value for f64 {
    fn write(&self, out: &mut String) {
        _ = if self.is_finite() { write!(out, "{self:?}") } else { write!(out, "null") };
    }

    fn read(json: &Json) -> Option<Self> {
        json.as_str().parse().ok()
    }

    fn shape() -> Shape {
        Shape::Number
    }
}

impl Value for String {
    fn write(&self, out: &mut String) {
        write_string(self, out);
    }

    fn read(json: &Json) -> Option<Self> {
        json.to_text().map(Into::into)
    }

    fn shape() -> Shape {
        Shape::String
    }
}

impl Value for Json {
    fn write(&self, out: &mut String) {
        _ = write!(out, "{self}");
    }

    fn read(json: &Json) -> Option<Self> {
        Some(json.clone())
    }

    fn shape() -> Shape {
        Shape::Any
    }
}

impl<T: Value> Value for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }

    /// A payload that is `null` stays a payload.
    fn read(json: &Json) -> Option<Self> {
        T::read(json).map(Some).or_else(|| (json.as_str() == "null").then_some(None))
    }

    fn shape() -> Shape {
        Shape::Either(vec![T::shape(), Shape::Null])
    }

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<T: Value> Value for Vec<T> {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, element) in self.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "," });
            element.write(out);
        }
        out.push(']');
    }

    fn read(json: &Json) -> Option<Self> {
        json.parse::<Vec<Json>>().ok()?.iter().map(T::read).collect()
    }

    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }

    fn absent() -> Option<Self> {
        Some(Self::new())
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Value> Value for Arc<T> {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }

    fn read(json: &Json) -> Option<Self> {
        T::read(json).map(Self::new)
    }

    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Value> Value for Box<T> {
    fn write(&self, out: &mut String) {
        T::write_briefly(self, out);
    }

    fn read(json: &Json) -> Option<Self> {
        T::read(json).map(Self::new)
    }

    fn shape() -> Shape {
        T::shape()
    }

    fn absent() -> Option<Self> {
        T::absent().map(Self::new)
    }

    fn is_absent(&self) -> bool {
        T::is_absent(self)
    }
}

/// An enum that is written as one of a set of names.
pub trait Named {
    fn name(&self) -> &'static str;
}

macro_rules! names {
    ($($type:ident { $($variant:ident $name:literal),* })*) => {$(
        impl Named for $type {
            fn name(&self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl Value for $type {
            fn write(&self, out: &mut String) {
                write_string(self.name(), out);
            }

            fn read(json: &Json) -> Option<Self> {
                match json.to_text()?.as_str() {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn shape() -> Shape {
                let define = || Shape::Names { values: &[$($name),*], open: false };
                Shape::Named { module: "host", name: stringify!($type), doc: "", define }
            }
        }
    )*};
}

names! {
    Status {
        Succeeded "succeeded", Failed "failed", Cancelled "cancelled", TimedOut "timed_out",
        Incomplete "incomplete"
    }
    Cause {
        RateLimit "rate_limit", Auth "auth", Quota "quota", ContextLength "context_length",
        Provider "provider", Refused "refused", Limit "limit", Timeout "timeout",
        Cancelled "cancelled", Crash "crash", CutOff "cut_off", Other "other"
    }
    StepKind {
        Phase "phase", Turn "turn", Node "node", Agent "agent", ModelCall "model_call",
        Compaction "compaction"
    }
    WarningCode {
        Unreadable "unreadable", StartMissing "start_missing", OtherFormat "other_format",
        TokensMissing "tokens_missing", CallsMissing "calls_missing",
        SubAgentMissing "sub_agent_missing", CompactionMissing "compaction_missing",
        IncludesPast "includes_past", CountsDisagree "counts_disagree",
        AnswerInDoubt "answer_in_doubt", EndingInDoubt "ending_in_doubt",
        PermissionDenied "permission_denied", Guest "guest", Process "process", NoPrice "no_price",
        Other "other"
    }
    UsageKind { Call "call", Rest "rest", Total "total", Inherited "inherited" }
    Level { Info "info", Warning "warning", Error "error" }
    Pipe { Stdout "stdout", Stderr "stderr" }
}

impl std::fmt::Display for Cause {
    /// The name that JSON has for it, such as `rate_limit`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::fmt::Display for WarningCode {
    /// The name that JSON has for it, such as `tokens_missing`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

/// The date in a time's spelling.
pub fn utc_day(time: SystemTime) -> Option<String> {
    let spelling = is_writable(&time).then(|| time.to_text())?;
    Some(spelling.trim_start_matches('"').split_once('T')?.0.to_owned())
}
