//! The laws of `docs/architecture.md`, as far as they need the command or several formats. The
//! conformance crate tests the rest.
//!
//! `PROPTEST_RNG_SEED` and `PROPTEST_CASES` ask for other or more cases.

mod indenting;
mod joining;
mod log;
#[cfg(unix)]
mod one_verdict;
#[cfg(unix)]
mod rotating;
#[cfg(unix)]
mod silence;
mod stored_events;
#[cfg(unix)]
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod tails;

use guestwire_protocol::Format;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use crate::log::Log;

/// Runs `test` on the recordings of each format. `strategy` must give `Some` for every one.
#[track_caller]
fn for_each_format<S: Strategy>(
    cases: u32,
    strategy: impl Fn(Vec<Log>) -> Option<S>,
    test: impl Fn(S::Value) -> TestCaseResult,
) {
    let tested = for_some_formats(cases, strategy, test);
    assert_eq!(tested, log::guest_formats().collect::<Vec<_>>(), "a format was not tested");
}

/// The same for a law that does not apply where `strategy` gives `None`.
#[must_use = "check that the law applied to the formats that it should"]
fn for_some_formats<S: Strategy>(
    cases: u32,
    strategy: impl Fn(Vec<Log>) -> Option<S>,
    test: impl Fn(S::Value) -> TestCaseResult,
) -> Vec<Format> {
    let mut config = Config { failure_persistence: None, max_shrink_iters: 8, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let (mut tested, mut failures) = (Vec::new(), Vec::new());
    for format in log::guest_formats() {
        let Some(strategy) = strategy(Log::recordings(format)) else { continue };
        tested.push(format);
        if let Err(failure) = TestRunner::new(config.clone()).run(&strategy, &test) {
            failures.push(format!("{format}: {failure}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    tested
}

/// Runs `test` on every recording. It gives what is wrong with one.
#[track_caller]
fn for_each_recording(test: impl Fn(&Log) -> Option<String>) {
    let logs = log::guest_formats().flat_map(Log::recordings);
    let failures: Vec<_> =
        logs.filter_map(|log| Some(format!("{log:?}: {}", test(&log)?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// One of `logs`, unless there is none.
fn one_of(logs: impl IntoIterator<Item = Log>) -> Option<impl Strategy<Value = Log> + Clone> {
    let logs: Vec<_> = logs.into_iter().collect();
    (!logs.is_empty()).then(|| prop::sample::select(logs))
}
