use guestwire_codecs::protocol::format::Gemini;
use guestwire_codecs::protocol::gemini::*;
use serde_json::json;

use super::{check, records};

#[test]
fn events() {
    let call = "write_file__write_file_1798279992219_0";
    let no_tokens = ModelStats::new()
        .with_total_tokens(0)
        .with_input_tokens(0)
        .with_output_tokens(0)
        .with_cached(0)
        .with_input(0);
    let stats = Stats::new()
        .with_total_tokens(0)
        .with_input_tokens(0)
        .with_output_tokens(0)
        .with_cached(0)
        .with_input(0)
        .with_duration_ms(0)
        .with_tool_calls(0)
        .with_models([("gemini-2.5-pro", no_tokens)]);
    let built = records![
        Init::new("56f1e642-ec69-4544-9498-6dfc981eb31d")
            .with_model("gemini-2.5-pro")
            .with_timestamp("2026-12-26T10:13:07.167Z"),
        Message::new(Role::Assistant, "Let me look.")
            .with_delta(true)
            .with_timestamp("2026-12-26T10:13:08.138Z"),
        ToolUse::new("no_such_tool", "no_such_tool__no_such_tool_1798279991888_0")
            .with_parameters(json!({"a": 1}))
            .with_timestamp("2026-12-26T10:13:11.888Z"),
        ToolResult::new(call, Status::Success).with_timestamp("2026-12-26T10:13:12.555Z"),
        Problem::new(Severity::Warning, "Loop detected, stopping execution")
            .with_timestamp("2026-12-26T10:15:44.087Z"),
        RunResult::new(Status::Error)
            .with_error(Failure::new(FailureKind::Error, "[API Error: Scripted bad key]"))
            .with_stats(stats)
            .with_timestamp("2026-12-26T10:15:28.187Z"),
    ];
    check(Gemini, &built);
}
