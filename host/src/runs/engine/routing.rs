//! Which run a record belongs to.

use super::Engine;
use crate::model::Outcome;
use crate::recent::Key;
use crate::runs::any_dialect::AnyInput;
use crate::runs::dialect::{Late, Phase};
use crate::runs::open_run::OpenRun;
use crate::runs::run::Identity;

impl Engine {
    #[inline]
    pub(super) fn begins_another(&self, input: AnyInput<'_>) -> bool {
        self.current.exists() && self.current.dialect.begins_another(input)
    }

    /// Makes the run that `input` names the current one, unless it is over and `input` changes nothing.
    pub(super) fn select_run(&mut self, named: Key, input: AnyInput<'_>) -> Late {
        let key = Some(named);
        if let Some((run, _)) = self.working.remove(named).or_else(|| self.trailing.remove(named)) {
            self.switch_to(run);
            if self.begins_another(input) {
                self.replace_current(key);
            }
            return Late::Reopens;
        }
        if let Some((dialect, phase)) = self.past.get_mut(named)
            && *phase != Phase::Working
            && !dialect.begins_another(input)
            && dialect.read_late(input) == Late::Agrees
        {
            return Late::Agrees;
        }
        let is_new_name = self.past.get(named).is_none();
        let earlier = self.past.remove(named).filter(|(past, _)| !past.begins_another(input));
        let is_nameless = self.current.key.is_none() && !self.begins_another(input);
        match earlier {
            Some((dialect, _)) => {
                self.switch_to(OpenRun::new(dialect, self.verdict_override.clone()))
            }
            // What came ahead of the first record that names a run belongs to that run.
            None if is_nameless => {
                self.current.awaits_start |= is_new_name && !self.current.exists()
            }
            None => self.switch_to(OpenRun { awaits_start: is_new_name, ..self.fresh_run() }),
        }
        self.current.key = key;
        if self.has_forgotten {
            self.doubt_unless_started(input);
        }
        Late::Reopens
    }

    pub(super) fn fresh_run(&self) -> OpenRun {
        OpenRun::new(self.stream.new_run(self.input_kind), self.verdict_override.clone())
    }

    /// Gives the current run its outcome, and puts a placeholder for a new run under `key` in its
    /// place.
    pub(super) fn replace_current(&mut self, key: Option<Key>) {
        let next = OpenRun { key, ..self.fresh_run() };
        let run = std::mem::replace(&mut self.current, next);
        self.give_outcome(run, None);
    }

    pub(super) fn close_current(&mut self) {
        let Some(successor) = self.current.dialect.successor() else {
            return self.replace_current(None);
        };
        let Outcome { id, model, .. } = &self.current.state.totals.outcome;
        let (id, model) = (id.clone(), model.clone());
        self.replace_current(self.current.key);
        self.current.dialect = successor;
        let mut run = self.current.report(&mut self.emitter);
        run.identify(&Identity { model: model.as_deref(), ..Identity::of(id.as_deref()) });
        run.expect();
    }

    /// Sets the current run aside, and makes `next` the current one.
    fn switch_to(&mut self, next: OpenRun) {
        let mut run = std::mem::replace(&mut self.current, next);
        if !run.exists() {
            return run.state.totals.add_to(&mut self.current.state.totals.outcome);
        }
        // Beginning the run now keeps runs numbered in the order of their first records.
        run.report(&mut self.emitter).begin();
        let runs = self.emitter.runs();
        let displaced = match (run.key, run.dialect.phase()) {
            (Some(key), Phase::Working) => self.working.insert(key, (run, runs)),
            (Some(key), Phase::Trailing) => self.trailing.insert(key, (run, self.bytes_read)),
            _ => return self.give_outcome(run, None),
        };
        if let Some((run, _)) = displaced {
            self.give_up(run);
        }
    }
}
