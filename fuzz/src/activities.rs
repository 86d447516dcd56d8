//! The activities of a stream, and the order that they must keep.

use std::collections::{HashMap, HashSet};

use guestwire_host::{Activity, ActivityKind, Exit, Follower, Pipe, RunId, Stop, Update};

use crate::Case;

/// The activities of a follower that gets the stream line by line, on one pipe or on both.
pub fn follow(case: &Case<'_>) -> Vec<Activity> {
    let flag = |bit: u8| case.seed >> bit & 1 == 1;
    let mut follower = Follower::new(case.decoder())
        .with_container_log(case.container_log)
        .with_both_pipes(flag(3));
    let mut updates = Vec::new();
    for (index, line) in case.stream.split_inclusive(|&byte| byte == b'\n').enumerate() {
        if flag(4) && index == 4 {
            follower.stop(Stop::Cancel);
        }
        let pipe = if flag(3) && index % 4 == 3 { Pipe::Stderr } else { Pipe::Stdout };
        follower.feed(pipe, line).unwrap();
        updates.extend(follower.updates());
    }
    follower.finish(flag(5).then_some(Exit::Code(flag(6).into()))).unwrap();
    updates.extend(follower.updates());
    assert!(matches!(updates.last(), Some(Update::Finished(_))));
    let activity = |update| if let Update::Activity(next) = update { Some(next) } else { None };
    updates.into_iter().filter_map(activity).collect()
}

/// The order that [`Activity`] promises.
pub fn check_order(activities: &[Activity]) {
    use ActivityKind::*;
    let mut open_steps = HashMap::<RunId, HashSet<_>>::new();
    for activity in activities {
        if let RunStart { .. } = activity.kind {
            assert!(open_steps.insert(activity.run.unwrap(), HashSet::new()).is_none());
        }
        let steps = activity.run.map(|run| open_steps.get_mut(&run).unwrap());
        match &activity.kind {
            RunEnd(_) => assert!(open_steps.remove(&activity.run.unwrap()).unwrap().is_empty()),
            StepStart { id, .. } => assert!(steps.unwrap().insert(id)),
            StepEnd { id, .. } => assert!(steps.unwrap().remove(id)),
            Text { text, .. } | Reasoning { text, .. } => {
                assert!(steps.is_some() && !text.is_empty(), "{activity:?}")
            }
            Prompt { .. } | ToolStart { .. } | ToolProgress { .. } | ToolEnd { .. } => {
                assert!(steps.is_some(), "{activity:?}")
            }
            _ => {}
        }
    }
    assert!(open_steps.is_empty());
}
