//! Law 6, for a log that lacks its start: it has the tokens of the whole, or a warning.

use guestwire_codecs::Item;
use guestwire_host::{Activity, ActivityKind, Tracker};
use guestwire_protocol::{AnyRecord, Format};

use crate::for_each_recording;
use crate::log::{Followed, Log, json_of, tokens};

fn says_start_is_missing(activity: &Activity) -> bool {
    matches!(&activity.kind, ActivityKind::Warning { message, .. } if message.contains("start of the log"))
}

/// What a tracker makes of `tail`, unless it warns that the start is missing.
fn follow_unwarned(format: Format, tail: &[Item<AnyRecord>]) -> Option<Followed> {
    let (mut tracker, mut activities) = (Tracker::new(format), Vec::new());
    for item in tail {
        let seen = activities.len();
        activities.extend(tracker.push(item));
        if activities[seen..].iter().any(says_start_is_missing) {
            return None;
        }
    }
    Some(Followed::of_tracker(tracker, activities, None))
}

/// Whether a whole log could begin as `tail` does, so that the stream cannot tell.
fn looks_whole(format: Format, tail: &[Item<AnyRecord>], followed: &Followed) -> bool {
    let is_start = |activity: &&Activity| matches!(activity.kind, ActivityKind::RunStart { .. });
    let first_tag = tail.iter().find_map(json_of).map(|record| record["type"].clone());
    let Some(start) = followed.activities.iter().find(is_start) else { return true };
    match format {
        // A fork repeats its parent's header.
        Format::CodexSession => return first_tag.is_some_and(|tag| tag == "session_meta"),
        // A file can begin with a compaction, which has a warning of its own.
        Format::ClaudeSession => {
            return followed.runs[0]
                .warnings
                .iter()
                .any(|note| note.message.contains("compaction"));
        }
        // Commands, such as a compaction, can come ahead of any prompt.
        Format::Pi if !tail.iter().filter_map(json_of).any(|it| it["type"] == "agent_end") => {
            return true;
        }
        _ => {}
    }
    let Some(record) = tail.iter().find(|item| item.line == start.line).and_then(json_of) else {
        return false;
    };
    let firsts: &[&str] = match format {
        // A retry begins as a run does.
        Format::Pi | Format::Alineo => &["agent_start"],
        Format::Claude => &["system", "result"],
        // These have no start.
        Format::Opencode => &["step_start", "error"],
        Format::AgentskitEvents => return true,
        _ => &[],
    };
    firsts.contains(&record["type"].as_str().unwrap_or_default())
}

#[test]
fn a_tail_has_the_tokens_of_the_whole_or_a_warning() {
    for_each_recording(|log: &Log| {
        let items: Vec<_> = log.items().collect();
        let Some(whole) = follow_unwarned(log.format, &items) else {
            return Some("it is whole, but warns that its start is missing".into());
        };
        let spent = |followed: &Followed| tokens(followed.runs.iter().map(|run| run.usage));
        let is_silent = |tail: &&[Item<AnyRecord>]| {
            follow_unwarned(log.format, tail).is_some_and(|followed| {
                // With no tokens at all, nothing passes for a total.
                ![spent(&whole), [0; 4]].contains(&spent(&followed))
                    && !looks_whole(log.format, tail, &followed)
            })
        };
        let tails = (1..items.len()).map(|first| &items[first..]);
        let silent: Vec<_> = tails.filter(is_silent).map(|tail| tail[0].line).collect();
        (!silent.is_empty()).then(|| format!("no warning if it begins at the lines {silent:?}"))
    });
}
