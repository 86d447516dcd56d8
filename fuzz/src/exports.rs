//! What the receivers of each export rely on.

use std::collections::HashSet;
use std::time::UNIX_EPOCH;

use guestwire_codecs::{Decoder, Item, ItemKind};
use guestwire_host::export::{AgUi, Otlp, PiToAgentctl, PiToAlineo};
use guestwire_host::{Activity, Tracker};
use guestwire_protocol::{AnyRecord, Format, Json, Text};
use serde_json::Value;

/// Every event is inside a run, and a run ends with nothing left open.
pub fn check_ag_ui(activities: &[Activity]) {
    let mut exporter = AgUi::new();
    let body: String = activities.iter().map(|activity| exporter.push(activity)).collect();
    let (mut in_run, mut open) = (false, HashSet::<(String, Text)>::new());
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
            }
            "START" | "STARTED" if pairs => assert!(open.insert(id()), "{frame}"),
            "CONTENT" | "ARGS" if pairs => assert!(open.contains(&id()), "{frame}"),
            "END" | "FINISHED" if pairs => assert!(open.remove(&id()), "{frame}"),
            _ => {}
        }
    }
    assert!(!in_run && !body.is_empty());
}

/// Every span has an id of its own, and does not end before it starts.
pub fn check_otlp(format: Format, activities: &[Activity], content: bool) {
    let mut exporter = Otlp::new(format).with_content(content);
    let mut ids = HashSet::new();
    for request in activities.iter().flat_map(|activity| exporter.push(activity)) {
        assert!(!request.to_protobuf().is_empty());
        let request: Value = serde_json::from_str(&request.to_json()).unwrap();
        for span in request["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap() {
            let time = |key| span[key].as_str().map_or(0, |it: &str| it.parse::<u64>().unwrap());
            assert!(time("startTimeUnixNano") <= time("endTimeUnixNano"), "{span}");
            assert!(ids.insert(format!("{} {}", span["traceId"], span["spanId"])), "{span}");
        }
    }
    assert!(!ids.is_empty());
}

/// A translation of Pi has no text and no fault.
pub fn check_translations(items: &[Item<AnyRecord>]) {
    let mut bridge = PiToAlineo::new();
    let alineo: String = items.iter().map(|item| bridge.push(item)).collect();

    let (mut adapter, mut tracker) = (PiToAgentctl::new(), Tracker::new(Format::Pi));
    let mut agentctl = String::new();
    for item in items {
        agentctl += &adapter.push_item(item, UNIX_EPOCH);
        agentctl.extend(tracker.push(item).map(|it| adapter.push_activity(&it, UNIX_EPOCH)));
    }
    agentctl.extend(tracker.finish(None).0.iter().map(|it| adapter.push_activity(it, UNIX_EPOCH)));

    for (format, wire) in [(Format::Alineo, alineo), (Format::Agentctl, agentctl)] {
        for item in Decoder::new(format).decode_all(wire.as_bytes()) {
            assert!(matches!(item.kind, ItemKind::Record(_) | ItemKind::Control(_)), "{item:?}");
        }
    }
}
