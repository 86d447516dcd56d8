//! Who serves a model, where the stream does not say.

/// For each provider, the prefixes of its models' names and of its own agent's formats.
const FAMILIES: [(&str, &[&str]); 6] = [
    ("anthropic", &["claude"]),
    ("deepseek", &["deepseek"]),
    ("google", &["gemini"]),
    ("mistral", &["codestral", "devstral", "mistral"]),
    ("openai", &["chatgpt", "codex", "gpt-", "o1", "o3", "o4"]),
    ("xai", &["grok"]),
];

/// The provider that the name of a model or of a format points to, in the words of Pi and OpenCode.
pub fn provider_by_name(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    // As in `us.anthropic.claude-opus-4-1-20250805-v1:0` and `claude-opus-4-1@20250805`.
    if name.starts_with("arn:aws") || name.contains("anthropic.claude") {
        return Some("amazon-bedrock");
    } else if name.starts_with("claude") && name.contains('@') {
        return Some("google-vertex");
    }
    let model = name.rsplit('/').next()?;
    let family = FAMILIES.iter().find(|(_, starts)| starts.iter().any(|it| model.starts_with(it)));
    family.map(|(provider, _)| *provider)
}
