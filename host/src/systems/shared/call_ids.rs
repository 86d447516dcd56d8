//! Ids for tool calls, where two open ones can share the guest's id and differ only in name.

use std::borrow::Cow;

use crate::recent::{Key, Recent};

/// The most ids, and the most open calls under one id, that are told apart.
const MAX_OPEN: usize = 256;

/// For each id, the name and the number of each open call that has it, oldest first.
#[derive(Debug, Clone, Default)]
pub struct CallIds(Recent<Vec<(Key, u64)>, MAX_OPEN>);

impl CallIds {
    /// The id to report for a call that begins: the guest's own, unless an open call has that.
    pub fn start<'a>(&mut self, id: &'a str, name: Option<&str>) -> Cow<'a, str> {
        let key = Key::of(id);
        let mut calls = self.0.remove(key).unwrap_or_default();
        let number = calls.last().map_or(1, |(_, last)| last + 1);
        calls.truncate(MAX_OPEN - 1);
        calls.push((Key::of(name), number));
        self.0.insert(key, calls);
        numbered(id, number)
    }

    /// The id that was reported for an open call.
    pub fn get<'a>(&self, id: &'a str, name: Option<&str>) -> Cow<'a, str> {
        let call = self.0.get(Key::of(id)).and_then(|calls| calls.get(position(calls, name)));
        numbered(id, call.map_or(1, |(_, number)| *number))
    }

    /// Like [`get`](Self::get), and forgets the call, which has ended.
    pub fn end<'a>(&mut self, id: &'a str, name: Option<&str>) -> Cow<'a, str> {
        let calls = self.0.get_mut(Key::of(id)).filter(|calls| !calls.is_empty());
        numbered(id, calls.map_or(1, |calls| calls.remove(position(calls, name)).1))
    }
}

/// The oldest call of that name, or else the oldest.
fn position(calls: &[(Key, u64)], name: Option<&str>) -> usize {
    let name = (calls.len() > 1).then(|| Key::of(name));
    calls.iter().position(|call| Some(call.0) == name).unwrap_or(0)
}

fn numbered(id: &str, number: u64) -> Cow<'_, str> {
    if number == 1 { id.into() } else { format!("{id}#{number}").into() }
}
