//! The laws that every format keeps, tested on its recordings.
//!
//! guestwire's own formats go through [`check`], and so can [yours](guestwire_host::dialect). It
//! cuts, joins, interleaves and damages the recordings, and compares the outcomes.
//!
//! ```
//! use guestwire_conformance::laws::{self, Law, Recording};
//! use guestwire_protocol::Format;
//!
//! let log = r#"{"type":"thread.started","thread_id":"t1"}
//! {"type":"turn.started"}
//! {"type":"turn.completed","usage":{"input_tokens":210,"output_tokens":4}}
//! "#;
//! let report = laws::check(Format::Codex, &[Recording::new("one turn", log).with_tokens(210, 4)]);
//! report.assert_kept();
//! assert!(report.cases(Law::Cutting) > 0);
//! ```

mod cutting;
mod interleaving;
mod joining;
mod log;
mod one_verdict;
mod recording;
mod report;
mod silence;
mod tokens;
mod trial;

use guestwire_protocol::Format;

pub use recording::Recording;
pub use report::{Law, Report, Violation};
use trial::Trial;

/// Tests every [`Law`] on `recordings`, which are the output of real guests of `format`.
///
/// The same recordings give the same cases. It reads a few megabytes for each law, and each
/// recording once for each of its lines, so keep them short.
///
/// # Panics
///
/// If a recording holds no record of `format`, or there is no recording.
pub fn check(format: Format, recordings: &[Recording]) -> Report {
    check_with_seed(format, recordings, 1)
}

/// Like [`check`], but each `seed` gives different random cases.
///
/// # Panics
///
/// As [`check`].
pub fn check_with_seed(format: Format, recordings: &[Recording], seed: u64) -> Report {
    let mut trial = Trial::new(format, recordings, seed);
    joining::check(&mut trial);
    interleaving::check(&mut trial);
    cutting::check(&mut trial);
    one_verdict::check(&mut trial);
    tokens::check(&mut trial);
    silence::check(&mut trial);
    trial.report
}
