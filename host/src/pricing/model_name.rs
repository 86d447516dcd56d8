//! One name for a model, however a platform spells it.

use std::borrow::Cow;

/// `model` as its maker names it: without Claude Code's `[1m]`, and without what Bedrock
/// (`us.anthropic.NAME-v1:0`), Vertex (`NAME@DATE`) or a gateway (`anthropic/NAME`) adds to a Claude's name.
pub fn plain_name(model: &str) -> Cow<'_, str> {
    let model = without_context_size(model);
    // Each platform's spelling has one of these, and nearly every call's model has none.
    if !model.bytes().any(|byte| matches!(byte, b'.' | b'/' | b'@' | b':')) {
        return model.into();
    }
    let Some(start) =
        model.find("claude-").filter(|at| model[..*at].ends_with(['.', '/']) || *at == 0)
    else {
        return model.into();
    };
    let name = model[start..].trim_end_matches("@default");
    let is_version =
        |version: &str| version.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
    let (name, date) = name.split_once('@').map_or((name, None), |(name, date)| (name, Some(date)));
    let name =
        name.rsplit_once("-v").filter(|(_, it)| is_version(it)).map_or(name, |(name, _)| name);
    date.map_or(name.into(), |date| format!("{name}-{date}").into())
}

/// Claude Code asks for a larger context with a suffix, which names no other model.
pub fn without_context_size(model: &str) -> &str {
    model.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map_or(model, |(name, _)| name)
}

/// `model` without a last part such as `-20250929`, if it has one.
pub fn without_date(model: &str) -> Option<&str> {
    let (name, date) = model.rsplit_once('-')?;
    (date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit())).then_some(name)
}

/// A Claude's alias as price files list it: a gateway writes `4.5` for `4-5`, and Anthropic `4-0` for `4`.
pub fn alias_as_listed(model: &str) -> Option<String> {
    model.starts_with("claude-").then(|| model.replace('.', "-").trim_end_matches("-0").into())
}

#[cfg(test)]
mod tests {
    use super::plain_name;

    #[test]
    fn every_platforms_spelling_gives_one_name() {
        for spelling in [
            "claude-sonnet-4-20250514",
            "claude-sonnet-4-20250514[1m]",
            "claude-sonnet-4@20250514",
            "vertex_ai/claude-sonnet-4@20250514",
            "us.anthropic.claude-sonnet-4-20250514-v1:0[1m]",
            "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-4-20250514-v1:0",
        ] {
            assert_eq!(plain_name(spelling), "claude-sonnet-4-20250514", "{spelling}");
        }
        assert_eq!(plain_name("anthropic.claude-opus-4-6-v1"), "claude-opus-4-6");
        for other in ["gpt-5.5", "deepseek-v3", "not-claude-v1"] {
            assert_eq!(plain_name(other), other);
        }
    }
}
