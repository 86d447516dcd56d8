//! Any bytes as a stored log: with each wrapper, and with the one that is detected.
#![no_main]

use bytes::BytesMut;
use guestwire_codecs::log::{Piece, Unwrapper, Wrapper};
use guestwire_fuzz::Case;
use guestwire_host::{ActivityKind, Follower, LogFollower, Update};

/// Where Docker and the journal cut a line.
const PARTS: [usize; 2] = [16 * 1024, 48 * 1024];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let log = stretch(&case);
    let read = 1 + usize::from(case.seed);

    let wrapper = Wrapper::ALL[usize::from(bytes[0]) % Wrapper::ALL.len()];
    let pieces = unwrap(wrapper, &log, usize::MAX);
    assert!(pieces == unwrap(wrapper, &log, read), "chunking changed the pieces");
    check_tiling(&pieces, &log);

    let updates = follow(&case, &log, usize::MAX);
    assert!(updates == follow(&case, &log, read), "chunking changed the updates");
    if let Some(updates) = updates {
        check_numbering(&updates);
    }
});

/// Short inputs fuzz fastest, so the first DEL stands for a run of letters that nearly fills a part.
fn stretch(case: &Case<'_>) -> Vec<u8> {
    let mut log = case.stream.to_vec();
    if let Some(at) = log.iter().position(|&byte| byte == 0x7F) {
        let length = PARTS[usize::from(case.container_log)] - usize::from(case.seed);
        log.splice(at..=at, vec![b'x'; length]);
    }
    log
}

fn unwrap(wrapper: Wrapper, log: &[u8], read: usize) -> Vec<Piece> {
    let (mut unwrapper, mut buffer) = (Unwrapper::new(wrapper), BytesMut::new());
    let mut pieces = Vec::new();
    for chunk in log.chunks(read) {
        buffer.extend_from_slice(chunk);
        pieces.extend(std::iter::from_fn(|| unwrapper.unwrap(&mut buffer)));
    }
    pieces.extend(std::iter::from_fn(|| unwrapper.unwrap_eof(&mut buffer)));
    pieces
}

fn check_tiling(pieces: &[Piece], log: &[u8]) {
    let mut end = 0;
    for piece in pieces {
        assert!(piece.offset == end && piece.length > 0);
        end += piece.length;
    }
    assert_eq!(end, log.len() as u64);
}

/// `None` if it tells no format.
fn follow(case: &Case<'_>, log: &[u8], read: usize) -> Option<Vec<Update>> {
    let follower =
        if case.recovery.is_some() { Follower::new(case.decoder()) } else { Follower::detecting() };
    let (mut follower, mut updates) = (LogFollower::new(follower), Vec::new());
    for chunk in log.chunks(read) {
        follower.feed(chunk).ok()?;
        updates.extend(follower.updates());
    }
    follower.finish(None).ok()?;
    updates.extend(follower.updates());
    Some(updates)
}

/// Activities and runs count up across the sources, and every run ends once.
fn check_numbering(updates: &[Update]) {
    let (Update::Finished(outcome), updates) = updates.split_last().unwrap() else {
        panic!("the last update is not the outcome");
    };
    let (mut seq, mut runs, mut open) = (0, 0, Vec::new());
    for update in updates {
        assert!(!matches!(update, Update::Finished(_)));
        let Update::Activity(activity) = update else { continue };
        assert_eq!(activity.seq, seq);
        seq += 1;
        let run = activity.run.map(|run| run.get());
        match activity.kind {
            ActivityKind::RunStart { .. } => {
                runs += 1;
                assert_eq!(run, Some(runs));
                open.push(run);
            }
            ActivityKind::RunEnd(_) => {
                open.swap_remove(open.iter().position(|other| *other == run).unwrap());
            }
            _ => assert!(run.is_none() || open.contains(&run)),
        }
    }
    assert!(open.is_empty());
    // A saved session that has no prompt has no run.
    assert!(runs > 0 || !outcome.is_success());
}
