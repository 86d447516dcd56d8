//! The one line that stands for a run's records of unknown types.

use super::entry::EntryKind;
use super::notes::note;
use crate::model::Level;

/// How many types the line names, and how many characters of each.
const MAX_NAMES: usize = 4;
const MAX_NAME_LENGTH: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct UnknownRecords {
    count: u64,
    /// The first types that were seen. One more is kept than is shown, to know whether there are
    /// others.
    names: Vec<String>,
    last_line: u64,
}

impl UnknownRecords {
    pub fn add(&mut self, name: Option<&str>, line: u64) {
        self.count += 1;
        self.last_line = line;
        let Some(name) = name.filter(|_| self.names.len() <= MAX_NAMES) else { return };
        let name = name.chars().take(MAX_NAME_LENGTH).filter(|c| !c.is_control()).collect();
        if !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    pub fn last_line(&self) -> u64 {
        self.last_line
    }

    pub fn into_note(mut self) -> Option<EntryKind> {
        let mut text = match self.count {
            0 => return None,
            1 => "1 record of an unknown type".to_owned(),
            count => format!("{count} records of an unknown type"),
        };
        if let Some(others) = self.names.get_mut(MAX_NAMES) {
            *others = "…".into();
        }
        if !self.names.is_empty() {
            text = format!("{text} ({})", self.names.join(", "));
        }
        Some(note("not shown:", Level::Info, text))
    }
}
