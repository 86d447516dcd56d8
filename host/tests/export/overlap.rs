//! Runs that overlap get from each exporter what their outcomes say.

use std::collections::{BTreeMap, HashMap};

use guestwire_fixtures::log;
use guestwire_host::export::{AgUi, Otlp};
use guestwire_host::{RunId, Status, Usage};

use super::ag_ui::{all, endings, export_with};
use super::otlp::{attribute, is_call, is_run, requests, spans_of};
use super::*;

/// A run's id, status and number of calls.
type Verdict = (String, String, u64);

/// In the order of the runs' starts, as `summary` lists them.
fn summary(activities: &[Activity]) -> Vec<Verdict> {
    let mut runs = BTreeMap::new();
    for activity in activities {
        if let ActivityKind::RunEnd(outcome) = &activity.kind {
            let status = json!(outcome.status).as_str().unwrap().into();
            let calls = outcome.tool_calls.unwrap_or(0);
            runs.insert(activity.run, (outcome.id.clone().unwrap(), status, calls));
        }
    }
    runs.into_values().collect()
}

fn by_ag_ui(events: &[Value]) -> Vec<Verdict> {
    endings("overlap", events);
    let is_ending = |event: &Value| event["type"] == "RUN_FINISHED" || event["type"] == "RUN_ERROR";
    let verdict = |run: &[Value]| {
        let end = run.last().unwrap();
        let status = end["code"].as_str().or(end["outcome"]["type"].as_str()).unwrap();
        let calls = all(run, "TOOL_CALL_START", "toolCallId").len() as u64;
        (run[0]["threadId"].as_str().unwrap().into(), status.replace("success", "succeeded"), calls)
    };
    events.split_inclusive(is_ending).map(verdict).collect()
}

/// Sorted.
fn by_otlp(spans: &[Value]) -> Vec<Verdict> {
    let mut calls = HashMap::new();
    for call in spans.iter().filter(|span| is_call(span)) {
        *calls.entry(&call["traceId"]).or_insert(0) += 1;
    }
    let verdict = |root: &Value| {
        let text = |key| attribute(root, key).unwrap_or_default().to_owned();
        let calls = calls.get(&root["traceId"]).copied().unwrap_or(0);
        (text("gen_ai.conversation.id"), text("guestwire.run.status"), calls)
    };
    let mut verdicts: Vec<_> = spans.iter().filter(|span| is_run(span)).map(verdict).collect();
    verdicts.sort();
    verdicts
}

/// Holds both exports to the outcomes, and gives their statuses.
fn check(format: Format, activities: &[Activity]) -> Vec<String> {
    let mut expected = summary(activities);
    let statuses = expected.iter().map(|(_, status, _)| status.clone()).collect();
    assert_eq!(by_ag_ui(&export_with(AgUi::new(), activities)), expected);
    expected.sort();
    assert_eq!(by_otlp(&spans_of(&requests(Otlp::new(format), activities))), expected);
    statuses
}

fn check_log(format: Format, name: &str) -> Vec<String> {
    check(format, &follow(format, log(name).unwrap()))
}

/// An agentctl session whose calls have the same ids as any other's. Without a `reason` it was killed.
fn session(id: &str, calls: usize, reason: Option<&str>) -> Vec<Value> {
    let event = |tag, data| json!({"v": 1, "type": tag, "sessionId": id, "data": data});
    let mut events = vec![event("session.started", json!({}))];
    for call in 0..calls {
        let data = json!({"callId": format!("c{call}"), "toolName": "bash"});
        events.extend([event("tool.call", data.clone()), event("tool.result", data)]);
    }
    events.extend(reason.map(|reason| event("session.ended", json!({"reason": reason}))));
    events
}

fn of(run: u64, kind: ActivityKind) -> Activity {
    let mut activity = Activity::new(kind);
    activity.run = Some(RunId::new(run));
    activity
}

fn start(run: u64) -> Activity {
    let mut kind = ActivityKind::run_start();
    if let ActivityKind::RunStart { id, .. } = &mut kind {
        *id = Some(format!("s{run}"));
    }
    of(run, kind)
}

fn end(run: u64, status: Status, calls: u64) -> Activity {
    let mut outcome = Outcome::new(status, "as planned");
    outcome.id = Some(format!("s{run}"));
    outcome.tool_calls = Some(calls);
    of(run, ActivityKind::run_end(outcome))
}

fn call(run: u64) -> Activity {
    of(run, ActivityKind::tool_start("c1", "bash", None))
}

fn result(run: u64) -> Activity {
    of(run, ActivityKind::tool_end("c1", None, false))
}

/// A run that succeeds with more text than can wait.
fn flood(run: u64) -> Vec<Activity> {
    let text = of(run, ActivityKind::text(run, "x".repeat(17 << 20)));
    vec![start(run), text, end(run, Status::Succeeded, 0)]
}

fn verdict(id: &str, status: &str, calls: u64) -> Verdict {
    (id.into(), status.into(), calls)
}

#[test]
fn two_sessions_in_one_log_keep_their_verdicts() {
    let statuses = check_log(Format::Agentctl, "agentctl-interleaved.ndjson");
    assert_eq!(statuses, ["succeeded", "incomplete"]);
}

#[test]
fn two_flows_in_one_log_keep_their_verdicts() {
    let statuses = check_log(Format::AgentskitFlow, "flow-interleaved.log");
    assert_eq!(statuses, ["succeeded", "incomplete"]);
}

#[test]
fn a_repeated_end_is_not_that_of_the_next_session() {
    let statuses = check_log(Format::Agentctl, "agentctl-repeated-end.ndjson");
    assert_eq!(statuses, ["succeeded", "incomplete"]);
}

#[test]
fn any_interleaving_gives_each_run_its_status_and_calls() {
    let reasons = [Some("completed"), Some("error"), Some("cancelled"), None];
    let mut random = 1_u64;
    for _ in 0..100 {
        let session = |(calls, reason)| session(&format!("s{calls}"), calls, reason).into_iter();
        let mut sessions: Vec<_> = reasons.into_iter().enumerate().map(session).collect();
        let mut mixed = Vec::new();
        while !sessions.is_empty() {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let chosen = (random >> 33) as usize % sessions.len();
            match sessions[chosen].next() {
                Some(event) => mixed.push(event),
                None => _ = sessions.remove(chosen),
            }
        }
        let mut statuses = check(Format::Agentctl, &follow(Format::Agentctl, &lines(mixed)));
        statuses.sort();
        assert_eq!(statuses, ["cancelled", "failed", "incomplete", "succeeded"]);
    }
}

#[test]
fn a_killed_run_ahead_of_thousands_takes_no_verdict_from_them() {
    let others = (0..4500).flat_map(|number| session(&format!("s{number}"), 0, Some("completed")));
    let input = lines(session("killed", 2, None).into_iter().chain(others));
    let statuses = check(Format::Agentctl, &follow(Format::Agentctl, &input));
    assert_eq!((statuses[0].as_str(), statuses.len()), ("incomplete", 4501));
}

#[test]
fn a_run_that_starts_without_an_id_keeps_its_place() {
    let [first, second] = [1, 2].map(|run| of(run, ActivityKind::run_start()));
    let activities = [first, second, end(2, Status::Succeeded, 0), end(1, Status::Failed, 0)];
    let verdicts = by_ag_ui(&export_with(AgUi::new(), &activities));
    assert!(verdicts.iter().map(|(_, status, _)| status).eq(["failed", "succeeded"]));
}

#[test]
fn activities_that_name_no_run_are_taken_one_run_at_a_time() {
    let run = |run, status| [start(run), call(run), result(run), end(run, status, 1)];
    let mut activities = [run(1, Status::Failed), run(2, Status::Succeeded)].concat();
    let expected = summary(&activities);
    for activity in &mut activities {
        activity.run = None;
    }
    assert_eq!(by_ag_ui(&export_with(AgUi::new(), &activities)), expected);
    assert_eq!(by_otlp(&spans_of(&requests(Otlp::new(Format::Pi), &activities))), expected);
}

#[test]
fn ag_ui_sends_the_open_run_live_and_the_next_as_soon_as_that_ends() {
    let activities = [start(1), start(2), call(2), call(1), end(1, Status::Failed, 1), result(2)];
    let mut exporter = AgUi::new();
    assert_eq!(activities.map(|next| exporter.push_frames(&next).len()), [1, 0, 0, 3, 5, 1]);
}

#[test]
fn ag_ui_closes_a_killed_run_once_when_too_much_waits() {
    let mut activities = [vec![start(1), call(1)], flood(2)].concat();
    let before_its_end = by_ag_ui(&export_with(AgUi::new(), &activities));
    activities.extend([of(1, ActivityKind::warning("given up")), end(1, Status::Incomplete, 1)]);
    assert_eq!(before_its_end, summary(&activities));
    assert_eq!(by_ag_ui(&export_with(AgUi::new(), &activities)), before_its_end);
}

#[test]
fn ag_ui_goes_on_with_a_closed_run_as_a_new_one() {
    let spend = |tokens| {
        let mut usage = Usage::default();
        usage.output = Some(tokens);
        of(2, ActivityKind::usage(usage))
    };
    // Run 1 uses up the call's id, so that the result must find the one that run 2 was given.
    let before = vec![start(1), call(1), end(1, Status::Failed, 1), start(2), call(2), spend(5)];
    let after = vec![result(2), spend(7), end(2, Status::Succeeded, 1)];
    let events = export_with(AgUi::new(), &[before, flood(3), after].concat());
    assert_eq!(
        by_ag_ui(&events)[1..],
        [
            verdict("s2", "incomplete", 1),
            verdict("s3", "succeeded", 0),
            verdict("s2", "succeeded", 0)
        ]
    );
    let calls = all(&events, "TOOL_CALL_START", "toolCallId");
    assert_eq!(all(&events, "TOOL_CALL_RESULT", "toolCallId"), calls[1..]);
    let tokens = events.iter().filter_map(|event| event["usage"][0]["outputTokens"].as_u64());
    assert!(tokens.eq([5, 7]));
}

#[test]
fn otlp_sends_spans_early_when_open_runs_hold_too_much_and_loses_no_call() {
    let large = Some("x".repeat(60_000));
    let work =
        |run| [start(run), call(run), of(run, ActivityKind::tool_end("c1", large.clone(), false))];
    let mut exporter = Otlp::new(Format::Pi).with_content(true);
    let early = (1..=600).flat_map(work).flat_map(|next| exporter.push(&next)).count();
    let ends = (1..=600).map(|run| end(run, Status::Succeeded, 1));
    let late = spans_of(&ends.flat_map(|next| exporter.push(&next)).collect::<Vec<_>>());
    assert!(early > 500, "{early}");
    assert_eq!(early + late.iter().filter(|span| is_call(span)).count(), 600);
}

#[test]
fn otlp_lets_go_of_the_oldest_runs_content_and_keeps_every_verdict() {
    let prompts =
        (1..=600).flat_map(|run| [start(run), of(run, ActivityKind::prompt("x".repeat(60_000)))]);
    let mut exporter = Otlp::new(Format::Pi).with_content(true);
    assert_eq!(prompts.flat_map(|next| exporter.push(&next)).count(), 0);
    let roots = spans_of(&requests(exporter, &[1, 600].map(|run| end(run, Status::Succeeded, 0))));
    let is_whole = |root| attribute(root, "gen_ai.input.messages").unwrap().len() > 60_000;
    assert!(roots.iter().map(is_whole).eq([false, true]));
    assert_eq!(by_otlp(&roots), [verdict("s1", "succeeded", 0), verdict("s600", "succeeded", 0)]);
}

#[test]
fn otlp_gives_up_the_oldest_of_too_many_open_runs() {
    let starts: Vec<_> = (1..=16_385).map(start).collect();
    let spans = spans_of(&requests(Otlp::new(Format::Pi), &starts));
    assert_eq!(by_otlp(&spans), [verdict("", "incomplete", 0)]);
}
