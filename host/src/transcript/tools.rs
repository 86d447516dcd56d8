//! What a tool call does. Agents name their tools differently, but give them much the same arguments.

use std::fmt::Write;
use std::time::Duration;

use guestwire_protocol::internal::{Tools, declaration, leading_elements};
use guestwire_protocol::{Format, Json, Text};
use similar::TextDiff;

use super::entry::Action;
use super::wording::shorten;

/// The arguments that say in a few words what a call is about, the most informative first.
const SUBJECT_KEYS: [&str; 5] = ["description", "subject", "pattern", "query", "url"];

/// The lines of a diff that are shown around a change.
const CONTEXT: usize = 2;
/// Two long texts with little in common take quadratic time. After this long, the diff is still
/// right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_millis(200);
const MAX_TITLE: usize = 120;
/// A path stays whole up to this length, since its end is the most informative part.
const MAX_PATHS: usize = 1024;

/// A call's title, and its full input.
pub fn describe(name: &str, args: Option<&Json>) -> (String, Action) {
    let Some(args) = args else { return (String::new(), Action::Nothing) };
    let name = name.to_ascii_lowercase();
    command(&name, args)
        .or_else(|| edit(&name, args))
        .or_else(|| patch(args))
        .or_else(|| script(&name, args))
        .or_else(|| changed_files(args))
        .unwrap_or_else(|| other(args))
}

/// The start of `text`, with an ellipsis if that is not all.
pub fn first_line(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take_while(|next| *next != '\n').take(MAX_TITLE).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

/// Claude Code puts these tags around its own errors, for the model to read.
pub fn without_error_tags(output: String) -> String {
    let error =
        output.strip_prefix("<tool_use_error>").and_then(|it| it.strip_suffix("</tool_use_error>"));
    error.map(Into::into).unwrap_or(output)
}

fn title_of_paths(paths: &str) -> String {
    shorten(&paths.replace('\n', " "), MAX_PATHS)
}

fn string(args: &Json, keys: &[&str]) -> Option<Text> {
    keys.iter().find_map(|key| args.get(key)?.to_text())
}

/// The tools of every agent, since several formats pass on the calls of others.
fn known_tools() -> impl Iterator<Item = &'static Tools> {
    Format::ALL.iter().map(|format| &declaration(*format).tools)
}

fn path(args: &Json) -> Option<Text> {
    known_tools().find_map(|tools| args.get(tools.path_key?)?.to_text())
}

fn elements(list: &Json) -> impl Iterator<Item = Json> {
    leading_elements(list.as_str()).filter_map(|element| Json::from_json(element).ok())
}

fn command(name: &str, args: &Json) -> Option<(String, Action)> {
    let command = args
        .get("command")
        .or_else(|| args.get("cmd"))
        .filter(|_| known_tools().any(|tools| tools.shells.contains(&name)))?;
    let line = command.to_text().map(String::from).unwrap_or_else(|| {
        let words = elements(&command).filter_map(|word| word.to_text()).map(|word| quoted(&word));
        words.collect::<Vec<_>>().join(" ")
    });
    (!line.is_empty()).then(|| (format!("$ {}", first_line(&line)), Action::Command(line)))
}

fn quoted(word: &str) -> String {
    let is_plain = |next: char| next.is_alphanumeric() || "-_./=:,+@".contains(next);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn edit(name: &str, args: &Json) -> Option<(String, Action)> {
    let (path, mut diff) = (path(args)?, String::new());
    if let Some(content) = string(args, &["content"]).filter(|_| name.starts_with("write")) {
        write_diff("", &content, &mut diff);
    }
    let list = args.get("edits");
    for edit in list.iter().flat_map(elements).chain([args.clone()]) {
        let texts = |[old, new]: [&str; 2]| string(&edit, &[old]).zip(string(&edit, &[new]));
        if let Some((old, new)) = known_tools().filter_map(|tools| tools.edit_keys).find_map(texts)
        {
            write_diff(&old, &new, &mut diff);
        }
    }
    (!diff.is_empty()).then(|| (title_of_paths(&path), Action::Diff(diff)))
}

/// Adds each change with the lines around it. A line of `@@` stands between two changes.
fn write_diff(old: &str, new: &str, diff: &mut String) {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let changes = TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new);
    for hunk in changes.grouped_ops(CONTEXT) {
        if !diff.is_empty() {
            diff.push_str("@@\n");
        }
        for change in hunk.iter().flat_map(|operation| changes.iter_changes(operation)) {
            _ = writeln!(diff, "{}{}", change.tag(), change.value());
        }
    }
}

/// Codex's `apply_patch`, whose input is a diff already.
fn patch(args: &Json) -> Option<(String, Action)> {
    let patch = args.members().find_map(|(_, value)| {
        Some(value.to_text()?.strip_prefix("*** Begin Patch\n")?.to_owned())
    })?;
    let headings =
        patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(" File: "));
    let paths: Vec<_> = headings.map(|(_, path)| path).collect();
    let diff = patch.trim_end().trim_end_matches("*** End Patch");
    Some((title_of_paths(&paths.join(", ")), Action::Diff(diff.into())))
}

/// Codex's `exec`, whose input is a script that calls other tools.
fn script(name: &str, args: &Json) -> Option<(String, Action)> {
    let script = string(args, &["input"]).filter(|_| name == "exec")?;
    Some((first_line(&script), Action::Command(script.into())))
}

/// On stdout, Codex names the files that it changed, but not how.
fn changed_files(args: &Json) -> Option<(String, Action)> {
    let describe = |change: Json| {
        Some(format!("{} {}", string(&change, &["kind"])?, string(&change, &["path"])?))
    };
    let changes: Option<Vec<_>> = elements(&args.get("changes")?).map(describe).collect();
    Some((title_of_paths(&changes?.join(", ")), Action::Arguments(args.to_string())))
}

fn other(args: &Json) -> (String, Action) {
    let json = args.to_string();
    let path = path(args);
    let title = match (string(args, &SUBJECT_KEYS), &path) {
        (Some(subject), _) => first_line(&subject),
        (None, Some(path)) => title_of_paths(path),
        (None, None) if json == "{}" => return (String::new(), Action::Nothing),
        (None, None) => first_line(&json),
    };
    let says_all = args.members().count() == 1 && path.is_some_and(|path| *path == *title);
    (title, if says_all { Action::Nothing } else { Action::Arguments(json) })
}
