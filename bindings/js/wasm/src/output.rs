//! What is made of a stream's updates.

use guestwire_conformance::check::Checker;
use guestwire_host::Update;
use guestwire_host::export::AgUi;
use guestwire_host::internal::Entries;
use guestwire_protocol::Format;

/// AG-UI is written as it is sent. The others are JSON values, each followed by a comma.
pub enum Output {
    Events,
    Outcomes(Entries),
    Items,
    /// `None` until the format is known.
    Findings(Option<Box<Checker>>),
    AgUi(Box<AgUi>),
}

impl Output {
    pub fn write(&mut self, update: Update, format: Option<Format>, out: &mut String) {
        let mut add = |json: String| out.extend([&json, ","]);
        match (self, update) {
            (Self::Events, Update::Activity(activity)) => add(activity.to_json()),
            (Self::Items, Update::Item(_, item)) => add(item.to_json()),
            (Self::Outcomes(entries), update) => {
                match update {
                    Update::Activity(activity) if entries.add(&activity) => {}
                    Update::Finished(outcome) => entries.finish(outcome),
                    _ => return,
                }
                while let Some((_, outcome)) = entries.next_due() {
                    add(outcome.to_json());
                }
            }
            (Self::Findings(checker), update) => {
                *checker = checker.take().or_else(|| Some(Box::new(Checker::new(format?))));
                let findings = match update {
                    Update::Item(_, item) => checker.as_mut().map(|checker| checker.check(&item)),
                    Update::Finished(_) => checker.take().map(|checker| checker.finish()),
                    _ => None,
                };
                findings.into_iter().flatten().for_each(|finding| add(finding.to_json()));
            }
            (Self::AgUi(exporter), Update::Item(_, item)) => exporter.seed_ids(&item.bytes),
            (Self::AgUi(exporter), Update::Activity(activity)) => {
                out.push_str(&exporter.push(&activity))
            }
            _ => {}
        }
    }
}
