//! Following logs as they are stored.

mod container;
mod laws;
mod sources;
mod writers;

use std::sync::Arc;

use guestwire_host::codecs::Undetected;
use guestwire_host::{ActivityKind, LogFollower, Outcome, Update};

/// Every update for a log that comes in these reads.
fn follow<'a>(
    mut follower: LogFollower,
    reads: impl IntoIterator<Item = &'a [u8]>,
) -> Result<Vec<Update>, Undetected> {
    let mut updates = Vec::new();
    for read in reads {
        follower.feed(read)?;
        updates.extend(take_updates(&mut follower));
    }
    follower.finish(None)?;
    updates.extend(take_updates(&mut follower));
    Ok(updates)
}

fn take_updates(follower: &mut LogFollower) -> Vec<Update> {
    follower.updates().collect()
}

fn outcomes(updates: &[Update]) -> Vec<Arc<Outcome>> {
    let outcome = |update: &Update| match update {
        Update::Activity(activity) => match &activity.kind {
            ActivityKind::RunEnd(outcome) => Some(Arc::clone(outcome)),
            _ => None,
        },
        _ => None,
    };
    updates.iter().filter_map(outcome).collect()
}

fn recording(path: &str) -> Vec<u8> {
    guestwire_fixtures::recording(path).expect(path).bytes
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}
