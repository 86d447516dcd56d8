//! A dialect with a planted fault breaks the law that guards against it.

use std::collections::BTreeSet;

use guestwire_conformance::laws::{self, Law, Recording, Report};
use guestwire_host::dialect;

use crate::clerk::{Clerk, DONE, JAMMED, fault};

fn report<const FAULT: u8>() -> Report {
    let done = Recording::new("done", DONE).with_tokens(210, 14);
    let jammed = Recording::new("jammed", JAMMED).with_tokens(90, 8);
    laws::check(dialect::format::<Clerk<FAULT>>(), &[done, jammed])
}

fn broken<const FAULT: u8>() -> Vec<Law> {
    let laws: BTreeSet<_> = report::<FAULT>().violations().iter().map(|it| it.law).collect();
    laws.into_iter().collect()
}

#[test]
fn without_a_fault_every_law_is_tested_and_kept() {
    use Law::*;
    let report = report::<{ fault::NONE }>();
    report.assert_kept();
    for law in [Joining, Interleaving, Cutting, OneVerdict, EachTokenOnce, NoSilence] {
        assert!(report.cases(law) >= 100, "{law}: {}", report.cases(law));
    }
}

#[test]
fn a_start_that_begins_no_run_breaks_joining() {
    assert_eq!(broken::<{ fault::MISSES_THE_START }>(), [Law::Joining]);
}

#[test]
fn a_record_whose_name_is_not_read_breaks_interleaving() {
    assert_eq!(broken::<{ fault::FORGETS_A_NAME }>(), [Law::Interleaving]);
}

#[test]
fn success_without_an_ending_breaks_cutting() {
    assert_eq!(broken::<{ fault::TRUSTS_THE_EXIT }>(), [Law::Cutting]);
}

#[test]
fn state_that_outlives_a_stream_breaks_one_verdict() {
    assert!(broken::<{ fault::SHARES_STATE }>().contains(&Law::OneVerdict));
}

#[test]
fn a_running_total_that_is_added_up_breaks_each_token_once() {
    assert_eq!(broken::<{ fault::ADDS_UP_TOTALS }>(), [Law::EachTokenOnce]);
}

#[test]
fn a_new_reason_that_passes_for_success_breaks_no_silence() {
    assert_eq!(broken::<{ fault::TRUSTS_A_NEW_REASON }>(), [Law::NoSilence]);
}

#[test]
#[should_panic = "each token once: done: the input and output tokens are [310, 24], and not [210, 14]"]
fn a_broken_law_fails_the_test_with_its_case() {
    report::<{ fault::ADDS_UP_TOTALS }>().assert_kept();
}
