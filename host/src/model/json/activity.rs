//! An activity as an event. Keys with nothing to say are left out.

use guestwire_protocol::Json;
use guestwire_protocol::internal::{ChosenBy, Member, Shape, Variant, write_string};

use super::object::{Members, Writer, member};
use super::value::Value;
use crate::model::activity::{Activity, ActivityKind, StepStatus, UnknownActivity};

/// The keys that every event has, ahead of those of its type.
const ENVELOPE: [&str; 6] = ["seq", "run", "line", "time", "step", "type"];

macro_rules! kinds {
    ($($tag:literal $kind:ident { $($field:tt: $binding:ident),* })*) => {
        #[allow(deprecated)]
        impl ActivityKind {
            /// The event's `type`, such as `tool_start`, whether or not this release knows it.
            pub fn tag(&self) -> &str {
                match self {
                    $(Self::$kind { .. } => $tag,)*
                    Self::Unknown(unknown) => &unknown.tag,
                }
            }

            fn write_fields(&self, event: &mut Writer<'_>) {
                match self {
                    $(Self::$kind { $($field: $binding),* } => {
                        $(Field::write_field($binding, stringify!($binding), event);)*
                    })*
                    Self::Unknown(unknown) => {
                        for (key, value) in unknown.members.members() {
                            event.always(&key, &value);
                        }
                    }
                }
            }

            fn read_fields(tag: &str, members: &Members) -> Option<Self> {
                match tag {
                    $($tag => Some(Self::$kind {
                        $($field: Field::read_field(stringify!($binding), members)?),*
                    }),)*
                    _ => None,
                }
            }

            /// Each type, with its rustdoc and its own members.
            fn variants() -> Vec<(&'static str, &'static str, Vec<Member>)> {
                vec![$(($tag, Self::doc(stringify!($kind)), <[Vec<Member>]>::concat(&[$({
                    let mut members = Field::members(stringify!($binding), |kind: &Self| {
                        if let Self::$kind { $field: $binding, .. } = kind { Some($binding) } else { None }
                    });
                    members[0].doc = Self::doc(concat!(stringify!($kind), ".", stringify!($field)));
                    members
                }),*]))),*]
            }
        }
    };
}

// The type, the variant, and each field with its key.
kinds! {
    "run_start" RunStart { id: id, name: name, model: model, traceparent: traceparent }
    "run_end" RunEnd { 0: outcome }
    "step_start" StepStart { id: id, kind: kind, name: name, call: call }
    "step_end" StepEnd {
        id: id, kind: kind, name: name, status: status, finish_reason: finish_reason
    }
    "prompt" Prompt { text: text, id: id }
    "text" Text { message: message, text: text }
    "reasoning" Reasoning { message: message, text: text }
    "tool_start" ToolStart { id: id, name: name, args: args, parent: parent }
    "tool_progress" ToolProgress { id: id, output: output }
    "tool_end" ToolEnd { id: id, name: name, output: output, is_error: is_error, duration: duration_ms }
    "tool_duration" ToolDuration { id: id, duration: duration_ms }
    "log" Log { level: level, message: message, payload: payload }
    "output" Output { pipe: pipe, text: text }
    "retry" Retry { attempt: attempt, max_attempts: max_attempts, delay: delay_ms, error: error }
    "usage" Usage { usage: usage, provider: provider, model: model, id: id, identity: identity, billing: billing, estimated_cost: estimated_cost }
    "input_request" InputRequest {
        id: id, prompt: prompt, options: options, method: method, timeout: timeout_ms
    }
    "input_answer" InputAnswer { id: id, answer: answer }
    "branch" Branch {}
    "warning" Warning { message: message, code: code, sub_agents: sub_agents }
    "error" Error { message: message }
    "unknown_record" UnknownRecord { marker: marker, tag: tag, value: value }
}

/// A field of an event. Nearly all are one member.
trait Field: Sized {
    fn write_field(&self, key: &str, event: &mut Writer<'_>);
    fn read_field(key: &str, members: &Members) -> Option<Self>;
    fn members(key: &'static str, field: fn(&ActivityKind) -> Option<&Self>) -> Vec<Member>;
}

impl<T: Value> Field for T {
    fn write_field(&self, key: &str, event: &mut Writer<'_>) {
        event.unless_absent(key, self);
    }

    fn read_field(key: &str, members: &Members) -> Option<Self> {
        members.get(key)
    }

    fn members(key: &'static str, field: fn(&ActivityKind) -> Option<&Self>) -> Vec<Member> {
        vec![member(key, field)]
    }
}

/// A name, with the reason of a failure beside it.
impl Field for StepStatus {
    fn write_field(&self, key: &str, event: &mut Writer<'_>) {
        let name = match self {
            Self::Succeeded => "succeeded",
            Self::Failed(_) => "failed",
            Self::Unfinished => "unfinished",
        };
        write_string(name, event.key(key));
        if let Self::Failed(reason) = self {
            event.always("error", reason);
        }
    }

    fn read_field(key: &str, members: &Members) -> Option<Self> {
        match members.get::<String>(key)?.as_str() {
            "succeeded" => Some(Self::Succeeded),
            "failed" => Some(Self::Failed(members.get("error").unwrap_or_default())),
            "unfinished" => Some(Self::Unfinished),
            _ => None,
        }
    }

    fn members(key: &'static str, _: fn(&ActivityKind) -> Option<&Self>) -> Vec<Member> {
        let shape = Shape::Names { values: &["succeeded", "failed", "unfinished"], open: false };
        let error = member::<(), Option<String>>("error", |()| None);
        vec![Member { key, doc: "", required: true, shape }, error]
    }
}

impl Activity {
    /// The event that `guestwire events` prints: one JSON object, without a newline.
    ///
    /// ```text
    /// {"seq":7,"run":1,"line":12,"step":2,"type":"tool_start","id":"c1","name":"read","args":{"path":"a"}}
    /// ```
    ///
    /// It keeps the spelling of a payload's numbers and its lone surrogates, and escapes U+2028 and
    /// U+2029. serde reads it back, and keeps an event of a type that it does not know.
    pub fn to_json(&self) -> String {
        self.to_text()
    }
}

impl Value for Activity {
    fn write(&self, out: &mut String) {
        Writer::object(out, |event| {
            event.always("seq", &self.seq);
            event.unless_absent("run", &self.run);
            event.always("line", &self.line);
            event.unless_absent("time", &self.time);
            event.unless_absent("step", &self.step);
            write_string(self.kind.tag(), event.key("type"));
            self.kind.write_fields(event);
        });
    }

    fn read(json: &Json) -> Option<Self> {
        let members = Members::of(json)?;
        let tag: String = members.get("type")?;
        #[allow(deprecated)]
        let kind = ActivityKind::read_fields(&tag, &members).unwrap_or_else(|| {
            let own = json.members().filter(|(key, _)| !ENVELOPE.contains(&key.as_str()));
            ActivityKind::Unknown(UnknownActivity { tag, members: Json::object(own) })
        });
        let mut activity = Self::new(kind);
        members.update("seq", &mut activity.seq)?;
        members.update("run", &mut activity.run)?;
        members.update("line", &mut activity.line)?;
        members.update("time", &mut activity.time)?;
        members.update("step", &mut activity.step)?;
        Some(activity)
    }

    fn shape() -> Shape {
        activity_shape()
    }
}

/// The shape of an event.
pub fn activity_shape() -> Shape {
    Shape::Named { module: "host", name: "Event", doc: Activity::doc(""), define: choice_of_events }
}

fn choice_of_events() -> Shape {
    let envelope = [
        member("seq", |activity: &Activity| Some(&activity.seq)),
        member("run", |activity: &Activity| Some(&activity.run)),
        member("line", |activity: &Activity| Some(&activity.line)),
        member("time", |activity: &Activity| Some(&activity.time)),
        member("step", |activity: &Activity| Some(&activity.step)),
    ];
    let envelope = envelope.map(|member| Member { doc: Activity::doc(member.key), ..member });
    let variants = ActivityKind::variants().into_iter().map(|(tag, doc, own)| Variant {
        chosen_by: ChosenBy::Tag(tag),
        doc,
        shape: Shape::Object([&envelope[..], &own].concat()),
    });
    Shape::Choice { tag: Some("type"), variants: variants.collect() }
}
