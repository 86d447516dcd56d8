//! The ids of a stream. A client merges messages or calls that share an id, even across runs.

use std::collections::HashSet;

use crate::export::common::{Ids, digest};
use crate::model::clip;

/// Past this many tool calls in a stream, every id gets a suffix.
const MAX_CALL_IDS: usize = 65_536;

/// Who adds a prompt to the conversation.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Prompts {
    #[default]
    AreMessages,
    ClientHasThem,
}

#[derive(Debug, Default)]
pub struct Names {
    pub ids: Ids,
    pub given_thread: Option<String>,
    pub given_run: Option<String>,
    pub prompts: Prompts,
    own_thread: Option<String>,
    last_thread: Option<String>,
    runs: u64,
    used_calls: HashSet<u128>,
}

impl Names {
    pub fn fresh(&mut self, prefix: &str) -> String {
        format!("{prefix}-{:016x}", self.ids.fresh() as u64)
    }

    /// The thread of a run that the guest calls `guest_id`.
    pub fn thread(&mut self, guest_id: Option<&str>) -> String {
        let own = self.fresh("thread");
        let guest_id = guest_id.map(clip);
        let known = self.given_thread.as_deref().or(guest_id.as_deref());
        let thread = known.unwrap_or_else(|| self.own_thread.get_or_insert(own));
        self.last_thread.insert(thread.to_owned()).clone()
    }

    /// The thread of the run that began last.
    pub fn last_thread(&mut self) -> String {
        self.last_thread.clone().unwrap_or_else(|| self.thread(None))
    }

    pub fn run(&mut self) -> String {
        self.runs += 1;
        match (&self.given_run, self.runs) {
            (Some(given), 1) => given.clone(),
            (Some(given), number) => format!("{given}-{number}"),
            (None, _) => self.fresh("run"),
        }
    }

    /// The guest's own id, unless it may have been used before.
    pub fn call(&mut self, id: &str) -> String {
        let id = clip(id);
        let is_new = !id.is_empty()
            && self.used_calls.len() < MAX_CALL_IDS
            && self.used_calls.insert(digest(id.as_bytes()));
        if is_new { id } else { self.fresh(&id) }
    }
}
