//! Which group a fact belongs to.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::SystemTime;

use guestwire_protocol::Format;

use super::fact::{Keys, Place};
use super::query::{By, Query};
use crate::model::{Cause, Named, Status};

const RECENT_GROUPS: usize = 16;

/// Everything that a fact can be grouped by, except its file.
#[derive(Debug, Clone, Copy, Default)]
pub struct Labels<'a> {
    pub time: Option<SystemTime>,
    pub model: Option<&'a str>,
    pub tool: Option<&'a str>,
    pub format: Option<Format>,
    pub source: Option<&'a str>,
    pub status: Option<Status>,
    pub cause: Option<Cause>,
    pub project: Option<&'a str>,
    pub session: Option<&'a str>,
}

/// The groups of one log.
#[derive(Debug)]
pub struct Grouping<'a> {
    pub query: &'a Query,
    pub file: String,
    /// The latest groups, whose keys further facts can share.
    recent: VecDeque<Keys>,
}

impl<'a> Grouping<'a> {
    pub fn new(query: &'a Query, file: &str) -> Self {
        Self { query, file: file.into(), recent: VecDeque::new() }
    }

    pub fn place(&mut self, labels: Labels<'_>) -> Place {
        Place { timing: self.query.timing(labels.time), keys: self.keys(labels) }
    }

    pub fn keys(&mut self, labels: Labels<'_>) -> Keys {
        let by = &self.query.by;
        let day = labels.time.filter(|_| by.contains(&By::Day));
        let day = day.and_then(|time| self.query.day_of(time));
        let values = by.iter().map(|key| match key {
            By::Model => labels.model,
            By::Day => day.as_deref(),
            By::Format => labels.format.map(Format::name),
            By::Tool => labels.tool,
            By::Cause => labels.cause.map(|cause| cause.name()),
            By::Status => labels.status.map(|status| status.name()),
            By::Project => labels.project,
            By::Session => labels.session,
            By::Source => labels.source,
            By::File => Some(self.file.as_str()),
        });
        let is_same = |keys: &&Keys| {
            keys.iter().zip(values.clone()).all(|(key, value)| key.as_deref() == value)
        };
        if let Some(keys) = self.recent.iter().find(is_same) {
            return Arc::clone(keys);
        }
        let keys: Keys = values.map(|value| value.map(Into::into)).collect();
        self.recent.truncate(RECENT_GROUPS - 1);
        self.recent.push_front(Arc::clone(&keys));
        keys
    }
}
