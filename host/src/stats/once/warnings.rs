//! Which of a run's warnings are still true once other logs have been read.

use std::collections::HashSet;
use std::time::SystemTime;

use super::copy::RunCopy;
use super::sums::CountedSum;
use crate::model::{Bound, WarningCode};
use crate::recent::{Key, KeyMap, KeySet};

/// What all the logs show together.
#[derive(Debug, Default)]
pub struct Evidence {
    sessions: KeySet,
    /// When each sub-agent that has a log of its own began, by its session, in order.
    agent_starts: KeyMap<Vec<SystemTime>>,
    /// For each saved session, the time up to which its own totals cover it.
    summed_until: KeyMap<SystemTime>,
    /// The copies whose running total has had the past taken out.
    without_past: HashSet<usize>,
}

impl Evidence {
    pub fn of(copies: &[RunCopy], sums: &[CountedSum<'_>]) -> Self {
        let mut evidence = Self::default();
        for marks in copies.iter().map(|copy| &copy.marks) {
            let Some(session) = marks.session else { continue };
            evidence.sessions.insert(session);
            if let (Some(_), Some((start, _))) = (marks.agent, marks.span) {
                evidence.agent_starts.entry(session).or_default().push(start);
            }
        }
        for starts in evidence.agent_starts.values_mut() {
            starts.sort_unstable();
            starts.dedup();
        }
        for counted in sums {
            let marks = &copies[counted.run].marks;
            if let (true, Some(session), Some((_, end))) =
                (marks.is_saved, marks.session, marks.span)
                && counted.sum.total.tokens() > 0
            {
                let until = evidence.summed_until.entry(session).or_insert(end);
                *until = end.max(*until);
            }
            evidence.without_past.extend(counted.knows_past.then_some(counted.run));
        }
        evidence
    }

    /// The warnings of the best of a run's copies, except those about something missing that
    /// another log has.
    pub fn true_warnings(&self, run: &[usize], copies: &[RunCopy]) -> Vec<WarningCode> {
        let best = &copies[run[0]];
        let mut others = run
            .iter()
            .map(|copy| &copies[*copy])
            .filter(|it| it.marks.is_saved != best.marks.is_saved);
        let lacks = |code: &WarningCode| {
            code.bound_on_tokens() == Bound::AtLeast || *code == WarningCode::CallsMissing
        };
        let is_whole_elsewhere =
            others.any(|other| !other.is_unfinished() && !other.warnings().iter().any(lacks));
        let is_summed = best.marks.is_saved
            && best.marks.session.zip(best.marks.span).is_some_and(|(session, (start, _))| {
                self.summed_until.get(&session).is_some_and(|until| start <= *until)
            });
        let is_made_up_for = |code: &WarningCode| match code {
            WarningCode::TokensMissing | WarningCode::CallsMissing => is_whole_elsewhere,
            WarningCode::CompactionMissing => is_whole_elsewhere || is_summed,
            WarningCode::SubAgentMissing => self.has_agents_of(best),
            WarningCode::IncludesPast => self.without_past.contains(&run[0]),
            _ => false,
        };
        best.warnings().iter().copied().filter(|code| !is_made_up_for(code)).collect()
    }

    /// Whether the logs include every sub-agent that `copy` lacks. Codex names a sub-agent's
    /// session. Claude Code's sub-agents have their parent's session, and are matched by starting
    /// during its run.
    fn has_agents_of(&self, copy: &RunCopy) -> bool {
        let missing: &[Key] = &copy.marks.missing_agents;
        let starts = copy.marks.session.and_then(|session| self.agent_starts.get(&session));
        let during = starts.zip(copy.marks.span).map_or(0, |(starts, (start, end))| {
            starts.partition_point(|it| *it <= end) - starts.partition_point(|it| *it < start)
        });
        !missing.is_empty()
            && (during >= missing.len()
                || missing.iter().all(|agent| self.sessions.contains(agent)))
    }
}
