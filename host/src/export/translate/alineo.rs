//! Pi to alineo, as alineo's bridge translates.

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Json};
use serde_json::{Value, json};

use super::members::{Member, PiRecord, is_truthy, object, string};

const DONE: &str = "data: [DONE]\n\n";

/// Turns Pi's stdout into the server-sent events that alineo's bridge makes of it.
///
/// The bridge answers each prompt with a stream, closes it at the first `agent_end` or at a rejected
/// prompt, and drops what comes while none is open. Here a stream is open from the start, and the
/// next opens at a prompt's response, an `agent_start` or an `auto_retry_start`. Pings and the frames
/// for an abort or Pi's exit have no line of Pi's, so they are left to the caller.
///
/// ```
/// use guestwire_host::{codecs::Decoder, export::PiToAlineo, protocol::Format};
///
/// let mut bridge = PiToAlineo::new();
/// let items = Decoder::new(Format::Pi).decode_all(br#"{"type":"agent_end","willRetry":false}"#);
/// let body: String = items.map(|item| bridge.push(&item)).collect();
/// assert_eq!(body, "data: {\"type\":\"agent_end\",\"messages\":[]}\n\ndata: [DONE]\n\n");
/// ```
#[derive(Debug, Default)]
pub struct PiToAlineo {
    stream: Stream,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Stream {
    /// Open, and could yet be that of a `bash` command.
    #[default]
    Empty,
    Prompt,
    Closed,
}

impl PiToAlineo {
    /// A translator at the start of Pi's output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next item of Pi's stdout, and gives the frames to send. There may be none.
    #[must_use]
    pub fn push(&mut self, item: &Item<AnyRecord>) -> String {
        let Some(tag) = PiRecord::tag(item) else { return String::new() };
        let pi = PiRecord::read(item);
        if tag == "response" {
            return self.answer(&pi);
        }
        if self.stream == Stream::Closed && !matches!(tag, "agent_start" | "auto_retry_start") {
            return String::new();
        }
        let Some((name, members)) = translate(tag, &pi) else { return String::new() };
        let mut frames = event(name, members);
        self.stream = Stream::Prompt;
        match tag {
            "agent_end" => {
                self.stream = Stream::Closed;
                frames.push_str(DONE);
            }
            "message_update" => {
                let delta = pi.0.get("assistantMessageEvent");
                let delta = delta.filter(|event| event.get("type") == string("text_delta"));
                frames.push_str(&text(delta.and_then(|event| event.get("delta"))));
            }
            _ => {}
        }
        frames
    }

    fn answer(&mut self, pi: &PiRecord) -> String {
        match pi.text("command").as_str() {
            "prompt" if pi.0.get("success").is_some_and(|success| success.as_str() == "false") => {
                self.stream = Stream::Closed;
                frame([or(pi, "error", json!("prompt rejected"))])
            }
            "prompt" => {
                self.stream = Stream::Prompt;
                String::new()
            }
            // A `bash` command has a stream of its own, which cannot go in the middle of a prompt's.
            "bash" if self.stream != Stream::Prompt => {
                self.stream = Stream::Closed;
                text(pi.0.get("data").and_then(|data| data.get("output"))) + DONE
            }
            _ => String::new(),
        }
    }
}

/// The event's type and members. `None` if the bridge drops it.
fn translate<'a>(tag: &'a str, pi: &PiRecord) -> Option<(&'a str, Vec<Member>)> {
    let copy = |key| pi.copy(key);
    let or = |key, default| or(pi, key, default);
    let call = |rest: Vec<Member>| [copy("toolCallId"), copy("toolName")].into_iter().chain(rest);
    let members = match tag {
        "tool_execution_start" => return Some(("tool_start", call(vec![copy("args")]).collect())),
        "tool_execution_update" => {
            return Some(("tool_update", call(vec![copy("partialResult")]).collect()));
        }
        "tool_execution_end" => {
            let rest = vec![copy("result"), or("isError", json!(false))];
            return Some(("tool_end", call(rest).collect()));
        }
        "extension_ui_request" => return Some(("extension_ui", ui_request(pi))),
        "agent_start" => vec![],
        "agent_end" => vec![or("messages", json!([]))],
        "turn_start" => vec![copy("turnIndex"), copy("timestamp")],
        "turn_end" => vec![copy("turnIndex"), copy("message"), or("toolResults", json!([]))],
        "message_start" | "message_end" => vec![copy("message")],
        "message_update" => vec![copy("message"), ("delta", pi.get("assistantMessageEvent"))],
        "auto_retry_start" => vec![
            copy("attempt"),
            copy("maxAttempts"),
            copy("delayMs"),
            or("errorMessage", json!("")),
        ],
        "auto_retry_end" => vec![or("success", json!(false)), copy("attempt"), copy("finalError")],
        "queue_update" => vec![or("steering", json!([])), or("followUp", json!([]))],
        "compaction_start" => vec![copy("reason")],
        "compaction_end" => vec![
            copy("reason"),
            or("result", Value::Null),
            or("aborted", json!(false)),
            or("willRetry", json!(false)),
        ],
        "extension_error" => vec![copy("extensionPath"), copy("event"), copy("error")],
        _ => return None,
    };
    Some((tag, members))
}

fn ui_request(pi: &PiRecord) -> Vec<Member> {
    let is_dialog = matches!(pi.text("method").as_str(), "select" | "confirm" | "input" | "editor");
    let params = pi.0.iter().filter(|(key, _)| *key != "type" && *key != "id");
    vec![
        pi.copy("method"),
        ("params", Some(Json::object(params.map(|(key, value)| (key, value.clone()))))),
        ("isDialog", Some(json!(is_dialog).into())),
        ("requestId", pi.get("id").filter(|_| is_dialog)),
    ]
}

/// JavaScript's `pi[key] || default`.
fn or(pi: &PiRecord, key: &'static str, default: Value) -> Member {
    (key, Some(pi.get(key).filter(is_truthy).unwrap_or_else(|| default.into())))
}

/// A `text` event, unless there is none to send.
fn text(text: Option<Json>) -> String {
    text.filter(is_truthy).map(|text| event("text", vec![("text", Some(text))])).unwrap_or_default()
}

fn event(tag: &str, members: Vec<Member>) -> String {
    frame([("type", string(tag))].into_iter().chain(members))
}

fn frame(members: impl IntoIterator<Item = Member>) -> String {
    format!("data: {}\n\n", object(members).as_str())
}
