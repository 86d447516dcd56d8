//! The dialect of a guest that has written no record, and so has no format.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::Text;

use super::accounting::Accounting;
use super::any_dialect::{AnyDialect, AnyInput, AnyStream, Rules};
use super::dialect::{BetweenRuns, ExitContext, InputKind, Late, Opening, Phase, Recurrence};
use super::run::Run;
use super::verdict::Verdict;
use crate::model::{Cause, Measure, Status};

pub const RULES: Rules = Rules {
    accounting: Accounting::PerCall,
    failures: &[],
    nested: None,
    drops_unread_output: false,
    may_have_no_run: false,
    key: |_| None,
    opening: |_| Opening::Undecided,
    new_stream: || Box::new(Recordless),
};

#[derive(Debug, Clone)]
struct Recordless;

impl AnyStream for Recordless {
    fn new_run(&self, _: InputKind) -> Box<dyn AnyDialect> {
        Box::new(Self)
    }

    fn key(&self, _: AnyInput<'_>) -> Option<Text> {
        None
    }

    fn recurrence(&self, _: &AnyRecord) -> Recurrence {
        Recurrence::Possible
    }

    fn between_runs(&self) -> BetweenRuns {
        BetweenRuns::Exits
    }

    fn clone_box(&self) -> Box<dyn AnyStream> {
        Box::new(Self)
    }
}

impl AnyDialect for Recordless {
    fn begins_another(&self, _: AnyInput<'_>) -> bool {
        false
    }

    fn phase(&self) -> Phase {
        Phase::Working
    }

    fn measures(&self) -> &'static [Measure] {
        &[]
    }

    fn successor(&self) -> Option<Box<dyn AnyDialect>> {
        None
    }

    fn ends_at_next_run(&self) -> bool {
        false
    }

    fn read(&mut self, _: AnyInput<'_>, _: &mut dyn AnyStream, _: &mut Run) {}

    fn read_late(&mut self, _: AnyInput<'_>) -> Late {
        Late::Agrees
    }

    fn judge(self: Box<Self>, _: &dyn AnyStream, context: &ExitContext, _: &mut Run) -> Verdict {
        match context.exit.filter(|exit| !exit.is_success()) {
            Some(exit) => {
                Verdict::new(Status::Failed, &format!("the guest {exit} before its first record"))
                    .with_cause(Cause::Crash)
            }
            None => Verdict::new(Status::Incomplete, "the guest ended before its first record"),
        }
    }

    fn clone_box(&self) -> Box<dyn AnyDialect> {
        Box::new(Self)
    }
}
