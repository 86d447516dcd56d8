//! What every recording gives, so that each change in it is one that somebody meant.

use std::fmt::Write;

use guestwire_host::{Activity, ActivityKind};

use crate::activities;

/// One line for each activity, with long text cut, and a run of like lines as a count.
fn outline(activities: &[Activity]) -> String {
    let lines: Vec<_> = activities.iter().map(describe).collect();
    let mut outline = String::new();
    for alike in lines.chunk_by(|a, b| a.1 == b.1) {
        let (line, text) = &alike[0];
        let count = if alike.len() > 1 { format!(" x{}", alike.len()) } else { String::new() };
        writeln!(outline, "{line:>4} {text}{count}").unwrap();
    }
    outline
}

fn describe(activity: &Activity) -> (u64, String) {
    use ActivityKind::*;
    let short = |text: &str| format!("{:?}", text.chars().take(40).collect::<String>());
    let text = match &activity.kind {
        RunStart { id, name, model, .. } => format!("run {id:?} {name:?} {model:?}"),
        RunEnd(run) => format!(
            "{}: {} answer={:?} calls={:?}/{:?} tokens={:?} errors={} warnings={}",
            run.status,
            short(&run.reason),
            run.text.as_deref().map(short),
            run.tool_calls,
            run.tool_errors,
            [run.usage.input, run.usage.output, run.usage.cache_read, run.usage.cache_write],
            run.errors.len(),
            run.warnings.len(),
        ),
        StepStart { kind, name, .. } => format!("( {kind:?} {}", short(name)),
        StepEnd { kind, status, finish_reason: Some(reason), .. } => {
            format!(") {kind:?} {} {reason}", short(&format!("{status:?}")))
        }
        StepEnd { kind, status, .. } => format!(") {kind:?} {}", short(&format!("{status:?}"))),
        Prompt { text, .. } => format!("prompt {}", short(text)),
        Text { message, .. } => format!("text {message}"),
        Reasoning { message, .. } => format!("reasoning {message}"),
        ToolStart { id, name, .. } => format!("call {id} {name}"),
        ToolProgress { id, .. } => format!("progress {id}"),
        ToolEnd { id, is_error, .. } => format!("{} {id}", if *is_error { "error" } else { "ok" }),
        Output { pipe, .. } => format!("output {pipe:?}"),
        Usage { usage, model, .. } => format!("usage {:?} {model:?}", (usage.input, usage.output)),
        Warning { message, code, .. } => format!("warning[{}] {}", code.unwrap(), short(message)),
        other => format!("{other:?}").chars().take(80).collect(),
    };
    (activity.line, text)
}

#[test]
fn every_recording_gives_the_activities_and_outcomes_of_its_snapshot() {
    let mut recordings: Vec<_> = guestwire_fixtures::recordings().collect();
    recordings.retain(|recording| recording.format.is_some());
    recordings.sort_by(|a, b| (a.format, &a.path).cmp(&(b.format, &b.path)));
    for recordings in recordings.chunk_by(|a, b| a.format == b.format) {
        let format = recordings[0].format.unwrap();
        let mut text = String::new();
        for recording in recordings {
            let mut all = activities(format.parse().unwrap(), &recording.bytes);
            if recording.path.contains("long-run") {
                all.retain(|activity| matches!(activity.kind, ActivityKind::RunEnd(_)));
            }
            writeln!(text, "# {}\n{}", recording.path, outline(&all)).unwrap();
        }
        insta::assert_snapshot!(format, text);
    }
}
