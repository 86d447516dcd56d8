//! What agents add beyond the protocol. Each key is unique to one agent, so these functions need
//! not know which agent wrote the stream.

use guestwire_protocol::acp::ToolCall;
use guestwire_protocol::{Json, Text};

type Meta<'a> = Option<&'a Json>;

fn at(json: Option<&Json>, path: &[&str]) -> Option<Json> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(json?.get(first)?, |json, key| json.get(key))
}

fn text_at(json: Option<&Json>, path: &[&str]) -> Option<Text> {
    at(json, path)?.to_text()
}

fn is_true(json: Option<&Json>, path: &[&str]) -> bool {
    at(json, path).is_some_and(|value| value.as_str() == "true")
}

fn has_codex_status(meta: Meta<'_>, status: &str) -> bool {
    text_at(meta, &["codex", "threadStatus", "type"]).is_some_and(|own| own == status)
}

/// Whether Codex or Pi says that a turn is under way, which version 1 has no word for.
pub fn says_working(meta: Meta<'_>) -> bool {
    has_codex_status(meta, "active") || is_true(meta, &["piAcp", "running"])
}

/// Whether Codex says that the turn has failed. Its next text is the reason, and `end_turn` follows.
pub fn says_failed(meta: Meta<'_>) -> bool {
    has_codex_status(meta, "systemError")
}

/// Why Codex tries a model call again.
pub fn retried_error(meta: Meta<'_>) -> Option<Text> {
    let error = at(meta, &["codex", "error"]).filter(|it| is_true(Some(it), &["willRetry"]))?;
    ["additionalDetails", "message"].iter().find_map(|key| error.get(key)?.to_text())
}

/// The failure behind an `end_turn`, for a client that has opted into the extension `jetbrains.air`.
pub fn session_failure(meta: Meta<'_>) -> Option<Text> {
    let failure = at(meta, &["jetbrains", "air", "sessionFailure"])?;
    let is_error = failure.get("severity")?.to_text()? == "error";
    is_error
        .then(|| text_at(Some(&failure), &["title"]).unwrap_or_else(|| "the turn failed".into()))
}

/// The banner that Pi then sends as a message.
pub fn banner(meta: Meta<'_>) -> Option<Text> {
    text_at(meta, &["piAcp", "startupInfo"])
}

/// Whether Claude marks a cost as that of work which no prompt caused.
pub fn is_unprompted(meta: Meta<'_>) -> bool {
    text_at(meta, &["_claude/origin", "kind"]).is_some_and(|kind| kind != "human")
}

/// The model that Claude answers with. Its setting can be an alias, such as `default`.
pub fn model(meta: Meta<'_>) -> Option<Text> {
    text_at(meta, &["_claude/model"])
}

/// The id of the call that started the sub-agent which this update of Claude's comes from.
pub fn parent_call(meta: Meta<'_>) -> Option<Text> {
    text_at(meta, &["claudeCode", "parentToolUseId"])
}

/// Claude's list of tokens by model.
pub fn model_usage(meta: Meta<'_>) -> Option<Json> {
    at(meta, &["quota", "model_usage"])
}

/// More of a command's output, from Codex or Pi.
pub fn terminal_output(meta: Meta<'_>) -> Option<Text> {
    ["terminal_output_delta", "terminal_output"]
        .iter()
        .find_map(|key| text_at(meta, &[key, "data"]))
}

/// Whether OpenCode gives an exit code that is not 0. It is `null` for a command that was stopped.
pub fn has_failed_exit(call: &ToolCall) -> bool {
    at(call.raw_output.as_ref(), &["metadata", "exit"]).is_some_and(|exit| exit.as_str() != "0")
}
