//! What the receivers of each export rely on.

use std::collections::{BTreeMap, HashSet};
use std::time::UNIX_EPOCH;

use guestwire_codecs::{Decoder, Item, ItemKind};
use guestwire_host::export::{AgUi, Otlp, PiToAlineo, ToAgentctl};
use guestwire_host::{Activity, ActivityKind, Tracker};
use guestwire_protocol::{AnyRecord, Format, Json, Text};
use serde_json::Value;

/// Each run's status, in the order of their starts.
fn statuses(activities: &[Activity]) -> Vec<String> {
    let ends = activities.iter().filter_map(|activity| match &activity.kind {
        ActivityKind::RunEnd(outcome) => Some((activity.run, outcome.status)),
        _ => None,
    });
    let name = |status| serde_json::to_value(status).unwrap().as_str().unwrap().to_owned();
    BTreeMap::from_iter(ends).into_values().map(name).collect()
}

/// The status that an AG-UI event ends a run with. An interrupt has none.
fn status_of(event: &Json) -> Option<String> {
    let word = event.get("code").or_else(|| event.get("outcome")?.get("type"))?.to_text()?;
    (word != "interrupt").then(|| word.as_str().replace("success", "succeeded"))
}

/// Every event is inside a run, and a run ends as its outcome says, with nothing left open.
pub fn check_ag_ui(activities: &[Activity]) {
    let mut exporter = AgUi::new();
    let body: String = activities.iter().map(|activity| exporter.push(activity)).collect();
    let (mut in_run, mut open) = (false, HashSet::<(String, Text)>::new());
    let mut endings = Vec::new();
    for frame in body.split_terminator("\n\n") {
        let event = Json::from_json(frame.strip_prefix("data: ").unwrap()).unwrap();
        let text = |key| event.get(key).and_then(|value| value.to_text());
        let tag = text("type").unwrap();
        let (subject, action) = tag.rsplit_once('_').unwrap_or_default();
        let id = || {
            (
                subject.to_owned(),
                ["toolCallId", "messageId", "stepName"].into_iter().find_map(text).unwrap(),
            )
        };
        let pairs = matches!(
            subject,
            "TEXT_MESSAGE" | "REASONING" | "REASONING_MESSAGE" | "TOOL_CALL" | "STEP"
        );
        assert_eq!(in_run, tag != "RUN_STARTED", "{frame}");
        match action {
            _ if subject == "RUN" => {
                assert!(open.is_empty(), "{open:?} open at {frame}");
                in_run = !in_run;
                endings.extend(status_of(&event));
            }
            "START" | "STARTED" if pairs => assert!(open.insert(id()), "{frame}"),
            "CONTENT" | "ARGS" if pairs => assert!(open.contains(&id()), "{frame}"),
            "END" | "FINISHED" if pairs => assert!(open.remove(&id()), "{frame}"),
            _ => {}
        }
    }
    assert!(!in_run);
    assert_eq!(endings, statuses(activities));
}

/// Every span has an id of its own and does not end before it starts, and each run has its status.
pub fn check_otlp(format: Format, activities: &[Activity], content: bool) {
    let mut exporter = Otlp::new(format).with_content(content);
    let (mut ids, mut endings) = (HashSet::new(), Vec::new());
    for request in activities.iter().flat_map(|activity| exporter.push(activity)) {
        assert!(!request.to_protobuf().is_empty());
        let request: Value = serde_json::from_str(&request.to_json()).unwrap();
        for span in request["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap() {
            let time =
                |key| span[key].as_str().map_or(0, |nanos: &str| nanos.parse::<u64>().unwrap());
            assert!(time("startTimeUnixNano") <= time("endTimeUnixNano"), "{span}");
            assert!(ids.insert(format!("{} {}", span["traceId"], span["spanId"])), "{span}");
            let mut attributes = span["attributes"].as_array().unwrap().iter();
            let status = attributes.find(|attribute| attribute["key"] == "guestwire.run.status");
            endings.extend(
                status
                    .and_then(|status| status["value"]["stringValue"].as_str())
                    .map(str::to_owned),
            );
        }
    }
    let mut expected = statuses(activities);
    expected.sort();
    endings.sort();
    assert_eq!(endings, expected);
}

/// A translation of Pi has no text and no fault.
pub fn check_translations(items: &[Item<AnyRecord>]) {
    let mut bridge = PiToAlineo::new();
    let alineo: String = items.iter().map(|item| bridge.push(item)).collect();

    let (mut adapter, mut tracker) = (ToAgentctl::new(Format::Pi), Tracker::new(Format::Pi));
    let mut activities = Vec::new();
    for item in items {
        activities.extend(tracker.push(item));
    }
    activities.extend(tracker.finish(None).0);
    let agentctl: String = activities.iter().map(|it| adapter.push(it, UNIX_EPOCH)).collect();

    for (format, wire) in [(Format::Alineo, alineo), (Format::Agentctl, agentctl)] {
        for item in Decoder::new(format).decode_all(wire.as_bytes()) {
            assert!(matches!(item.kind, ItemKind::Record(_) | ItemKind::Control(_)), "{item:?}");
        }
    }
}
