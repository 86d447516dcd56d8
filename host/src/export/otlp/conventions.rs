//! Translates the guests' names for providers and finish reasons to those of the GenAI conventions.

/// The well-known name of a provider that Pi, OpenCode or Codex names. Any other keeps its own.
pub fn provider(name: &str) -> &str {
    match name {
        "amazon-bedrock" => "aws.bedrock",
        "azure" | "azure-openai-responses" => "azure.ai.openai",
        "google" | "google-ai-ultra" | "google-gemini-cli" => "gcp.gemini",
        "google-vertex" => "gcp.vertex_ai",
        "mistral" => "mistral_ai",
        "openai-codex" => "openai",
        "xai" => "x_ai",
        other => other,
    }
}

/// `None` for a word that no known guest uses.
pub fn finish_reason(word: &str) -> Option<&'static str> {
    Some(match word {
        "stop" | "end_turn" | "stop_sequence" => "stop",
        "length" | "max_tokens" | "model_context_window_exceeded" => "length",
        "toolUse" | "tool_use" | "tool-calls" => "tool_call",
        "refusal" | "content-filter" => "content_filter",
        "error" => "error",
        // The conventions have no word for these, and allow others.
        "aborted" => "aborted",
        "pause_turn" => "pause_turn",
        "unknown" => "unknown",
        _ => return None,
    })
}
