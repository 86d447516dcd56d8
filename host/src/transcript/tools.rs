//! What a tool call does. Agents name their tools differently, but give them much the same arguments.

use std::fmt::Write;

use guestwire_protocol::internal::leading_elements;
use guestwire_protocol::{Json, Text};

use super::entry::Action;

const SHELLS: [&str; 7] = [
    "bash",
    "command_execution",
    "exec_command",
    "powershell",
    "run_shell_command",
    "shell",
    "shell_command",
];
const PATH_KEYS: [&str; 3] = ["path", "file_path", "filePath"];
/// Pi's; Claude Code's and Gemini CLI's; OpenCode's.
const EDIT_KEYS: [[&str; 2]; 3] =
    [["oldText", "newText"], ["old_string", "new_string"], ["oldString", "newString"]];

/// The lines of a diff that are shown around a change.
const CONTEXT: usize = 2;
const MAX_TITLE: usize = 120;

/// A call's title, and all that it asks for.
pub fn describe(name: &str, args: Option<&Json>) -> (String, Action) {
    let Some(args) = args else { return (String::new(), Action::Nothing) };
    let name = name.to_ascii_lowercase();
    let (title, action) = command(&name, args)
        .or_else(|| edit(&name, args))
        .or_else(|| patch(args))
        .or_else(|| script(&name, args))
        .or_else(|| changed_files(args))
        .unwrap_or_else(|| other(args));
    (first_line(&title), action)
}

/// The start of `text`, with an ellipsis if that is not all.
pub fn first_line(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take_while(|next| *next != '\n').take(MAX_TITLE).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

fn string(args: &Json, keys: &[&str]) -> Option<Text> {
    keys.iter().find_map(|key| args.get(key)?.to_text())
}

fn elements(list: &Json) -> impl Iterator<Item = Json> {
    leading_elements(list.as_str()).filter_map(|element| Json::from_json(element).ok())
}

fn command(name: &str, args: &Json) -> Option<(String, Action)> {
    let command =
        args.get("command").or_else(|| args.get("cmd")).filter(|_| SHELLS.contains(&name))?;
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
    let (path, mut diff) = (string(args, &PATH_KEYS)?, String::new());
    if let Some(content) = string(args, &["content"]).filter(|_| name.starts_with("write")) {
        write_hunk("", &content, &mut diff);
    }
    let list = args.get("edits");
    for edit in list.iter().flat_map(elements).chain([args.clone()]) {
        let texts = |[old, new]: [&str; 2]| string(&edit, &[old]).zip(string(&edit, &[new]));
        if let Some((old, new)) = EDIT_KEYS.into_iter().find_map(texts) {
            write_hunk(&old, &new, &mut diff);
        }
    }
    (!diff.is_empty()).then(|| (path.into(), Action::Diff(diff)))
}

/// An edit is one change with some lines around it, so only the ends of the two texts are compared.
fn write_hunk(old: &str, new: &str, diff: &mut String) {
    let same_start = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    let [old_rest, new_rest] = [old, new].map(|text| text.lines().count() - same_start);
    let ends = old.lines().rev().zip(new.lines().rev()).take(old_rest.min(new_rest));
    let same_end = ends.take_while(|(old, new)| old == new).count();
    if !diff.is_empty() {
        diff.push_str("@@\n");
    }
    let before = same_start.min(CONTEXT);
    for (sign, text, first, count) in [
        (' ', old, same_start - before, before),
        ('-', old, same_start, old_rest - same_end),
        ('+', new, same_start, new_rest - same_end),
        (' ', old, same_start + old_rest - same_end, same_end.min(CONTEXT)),
    ] {
        for line in text.lines().skip(first).take(count) {
            _ = writeln!(diff, "{sign}{line}");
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
    Some((paths.join(", "), Action::Diff(diff.into())))
}

/// Codex's `exec`, whose input is a script that calls other tools.
fn script(name: &str, args: &Json) -> Option<(String, Action)> {
    let script = string(args, &["input"]).filter(|_| name == "exec")?;
    Some((script.to_string(), Action::Command(script.into())))
}

/// On stdout, Codex names the files that it changed, but not how.
fn changed_files(args: &Json) -> Option<(String, Action)> {
    let describe = |change: Json| {
        Some(format!("{} {}", string(&change, &["kind"])?, string(&change, &["path"])?))
    };
    let changes: Option<Vec<_>> = elements(&args.get("changes")?).map(describe).collect();
    Some((changes?.join(", "), Action::Arguments(args.to_string())))
}

fn other(args: &Json) -> (String, Action) {
    let json = args.to_string();
    match (
        string(args, &PATH_KEYS).filter(|path| first_line(path) == **path),
        args.members().count(),
    ) {
        (Some(path), 1) => (path.into(), Action::Nothing),
        _ if json == "{}" => (String::new(), Action::Nothing),
        _ => (
            first_line(string(args, &["description"]).as_deref().unwrap_or(&json)),
            Action::Arguments(json),
        ),
    }
}
