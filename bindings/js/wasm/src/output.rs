//! What is made of a stream's updates.

use guestwire_conformance::check::LogChecker;
use guestwire_host::export::AgUi;
use guestwire_host::{Entries, Update};
use guestwire_protocol::Format;

/// AG-UI is written as it is sent. The others are JSON values, each followed by a comma.
pub enum Output {
    Events,
    Outcomes(Entries),
    Items,
    Findings(Box<LogChecker>),
    AgUi(Box<AgUi>),
}

impl Output {
    pub fn write(&mut self, update: Update, format: Option<Format>, out: &mut String) {
        let mut add = |json: String| out.extend([&json, ","]);
        match (self, update) {
            (Self::Events, Update::Activity(activity)) => add(activity.to_json()),
            (Self::Items, Update::Item(_, item)) => add(item.to_json()),
            (Self::Outcomes(entries), update) => {
                entries.add(&update);
                while let Some((_, outcome)) = entries.next_due() {
                    add(outcome.to_json());
                }
            }
            (Self::Findings(checker), update @ (Update::Item(..) | Update::Finished(_))) => {
                let mut findings =
                    format.map(|format| checker.select(0, format)).unwrap_or_default();
                findings.extend(match update {
                    Update::Item(pipe, item) => checker.check(pipe, &item),
                    _ => std::mem::take(checker).finish(),
                });
                findings.into_iter().for_each(|finding| add(finding.to_json()));
            }
            (Self::AgUi(exporter), Update::Item(_, item)) => exporter.seed_ids(&item.bytes),
            (Self::AgUi(exporter), Update::Activity(activity)) => {
                out.push_str(&exporter.push(&activity))
            }
            _ => {}
        }
    }
}
