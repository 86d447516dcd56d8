use std::collections::{HashMap, HashSet};
use std::time::{Duration, UNIX_EPOCH};

use guestwire_host::export::{Otlp, OtlpRequest};

use super::*;

pub fn requests(mut exporter: Otlp, activities: &[Activity]) -> Vec<OtlpRequest> {
    activities.iter().flat_map(|it| exporter.push(it)).collect()
}

pub fn spans_of(requests: &[OtlpRequest]) -> Vec<Value> {
    let spans = |request: &OtlpRequest| -> Vec<Value> {
        let mut json: Value = serde_json::from_str(&request.to_json()).unwrap();
        serde_json::from_value(json["resourceSpans"][0]["scopeSpans"][0]["spans"].take()).unwrap()
    };
    requests.iter().flat_map(spans).collect()
}

fn export(format: Format, input: &[u8]) -> Vec<Value> {
    spans_of(&requests(Otlp::new(format), &activities(format, input)))
}

pub fn attribute<'a>(span: &'a Value, key: &str) -> Option<&'a str> {
    let value = &span["attributes"].as_array()?.iter().find(|it| it["key"] == key)?["value"];
    value["stringValue"].as_str().or(value["intValue"].as_str())
}

fn times(span: &Value) -> [u64; 2] {
    ["startTimeUnixNano", "endTimeUnixNano"].map(|key| span[key].as_str().unwrap().parse().unwrap())
}

fn tokens(span: &Value) -> u64 {
    let counts = ["gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"];
    counts.iter().filter_map(|key| attribute(span, key)?.parse::<u64>().ok()).sum()
}

pub fn is_run(span: &Value) -> bool {
    attribute(span, "guestwire.run.status").is_some()
}

pub fn is_call(span: &Value) -> bool {
    attribute(span, "gen_ai.operation.name") == Some("execute_tool")
}

/// The tree under `span`, with a `!` for each error.
fn outline(spans: &[Value], span: &Value) -> String {
    let children = spans.iter().filter(|it| it["parentSpanId"] == span["spanId"]);
    let children: Vec<_> = children.map(|it| outline(spans, it)).collect();
    let mark = if span["status"]["code"] == 2 { "!" } else { "" };
    let inside =
        if children.is_empty() { "".into() } else { format!(" [{}]", children.join(", ")) };
    format!("{}{mark}{inside}", span["name"].as_str().unwrap())
}

fn tree(format: Format, input: &[u8]) -> String {
    let spans = export(format, input);
    outline(&spans, spans.last().unwrap())
}

#[test]
fn every_run_is_one_tree_that_agrees_with_its_outcome() {
    each_stream(|name, format, input| {
        let activities = activities(format, input);
        let spans = spans_of(&requests(Otlp::new(format), &activities));
        let by_id: HashMap<_, _> = spans.iter().map(|it| (&it["spanId"], it)).collect();
        assert_eq!(by_id.len(), spans.len(), "{name}");
        let (runs, outcomes) = (spans.split_inclusive(is_run), outcomes(&activities));
        assert_eq!(runs.clone().count(), outcomes.len(), "{name}");
        for (run, outcome) in runs.zip(outcomes) {
            let (root, rest) = run.split_last().unwrap();
            assert_eq!(root["status"]["code"] == 2, !outcome.is_success(), "{name}");
            for span in rest {
                assert_eq!(by_id[&span["parentSpanId"]]["traceId"], span["traceId"], "{name}");
                assert_eq!(
                    tokens(by_id[&span["parentSpanId"]]),
                    0,
                    "{name}: only a leaf has tokens"
                );
                assert!(
                    !is_model_call(span) || attribute(span, "gen_ai.provider.name").is_some(),
                    "{name}"
                );
                let ([first, last], [start, end]) = (times(root), times(span));
                assert!([first, start, end, last].is_sorted(), "{name}: {span}");
            }
            let calls = rest.iter().filter(|it| is_call(it)).count() as u64;
            let begun = outcome.tool_calls.unwrap_or(0);
            assert!(calls == begun || (name.ends_with("tail") && calls > begun), "{name}");
            let total = |key| -> u64 {
                run.iter().filter_map(|it| attribute(it, key)?.parse::<u64>().ok()).sum()
            };
            let usage = outcome.usage;
            let input = [usage.input, usage.cache_read, usage.cache_write].into_iter().flatten();
            assert_eq!(total("gen_ai.usage.input_tokens"), input.sum::<u64>(), "{name}");
            assert_eq!(total("gen_ai.usage.output_tokens"), usage.output.unwrap_or(0), "{name}");
        }
    });
}

#[test]
fn nested_calls_sit_under_the_call_that_made_them() {
    assert_eq!(
        tree(Format::Pi, &recorded("pi/json-nested-tools-1.10.0.jsonl")),
        "invoke_agent [turn 1 [chat mock-large, execute_tool relay [execute_tool read, \
         execute_tool read!]], turn 2 [chat mock-large]]"
    );
}

#[test]
fn a_workflow_holds_its_phases_and_their_agents() {
    assert_eq!(
        tree(Format::Compose, &recorded("compose/wf-parallel.stderr")),
        "invoke_workflow river [Read [invoke_agent Read agent 1!, invoke_agent Read agent 1, \
         invoke_agent Read agent 1], Tidy [invoke_agent Tidy agent 1], Read]"
    );
}

#[test]
fn a_command_is_no_agent() {
    let tree = tree(Format::ComposeFrames, &recorded("compose-frames/command.out.jsonl"));
    assert!(tree.starts_with("invoke_workflow"), "{tree}");
}

#[test]
fn each_call_has_one_span_whatever_its_id() {
    let (start, end) = (|| tool_start("c1"), || tool_end("c1"));
    let input = lines([start(), other(start()), end(), other(end()), tool_end("c2"), start()]);
    let call = "execute_tool bash";
    assert_eq!(
        tree(Format::Pi, &input),
        format!("invoke_agent! [{call}, {call}, {call}, {call}!]")
    );
}

#[test]
fn calls_that_never_end_are_sent_before_the_run_ends_and_only_once() {
    let ids = || (0..18_000).map(|it| it.to_string());
    let starts = ids().map(|id| tool_start(&id));
    let activities = activities(Format::Pi, &lines(starts.chain(ids().map(|id| tool_end(&id)))));
    assert!(!requests(Otlp::new(Format::Pi), &activities[..18_000]).is_empty());
    let sent: Vec<u8> = requests(Otlp::new(Format::Pi), &activities)
        .iter()
        .flat_map(|it| it.to_protobuf())
        .collect();
    assert_eq!(String::from_utf8_lossy(&sent).matches("execute_tool bash").count(), 18_000);
}

#[test]
fn ids_are_the_same_for_the_same_input_and_differ_between_runs() {
    let run = recorded("alineo/tools-pi1.10.0.sse");
    assert_eq!(export(Format::Alineo, &run), export(Format::Alineo, &run));
    let mut spans = export(Format::Alineo, &run.repeat(2));
    spans.extend(export(Format::Alineo, &run[..run.len() - 20]));
    let distinct = |key: &str| spans.iter().map(|it| &it[key]).collect::<HashSet<_>>().len();
    assert_eq!((distinct("traceId"), distinct("spanId")), (3, spans.len()));
}

#[test]
fn a_valid_traceparent_is_the_parent() {
    let (trace, parent) = ("7d1f3a9c52e84b06a1c4e0f29b6d8357", "6479e35fc1cedc87");
    let root = |header: &str| {
        let start = json!({"v": 1, "type": "session.started", "data": {}, "traceparent": header});
        export(Format::Agentctl, &lines([start])).remove(0)
    };
    for header in [format!("00-{trace}-{parent}-01"), format!("01-{trace}-{parent}-01-more")] {
        let root = root(&header);
        assert_eq!([&root["traceId"], &root["parentSpanId"]], [trace, parent]);
        assert_eq!(root["flags"], 0x301);
    }
    for header in [
        format!("ff-{trace}-{parent}-01"),
        format!("00-{trace}-{parent}-01-more"),
        format!("00-{trace}-{:016}-01", 0),
        format!("00-{:032}-{parent}-01", 0),
        format!("00-{}-{parent}-01", trace.to_uppercase()),
        format!("00-+{}-{parent}-01", &trace[1..]),
        "é".into(),
    ] {
        assert_eq!(root(&header)["parentSpanId"], "", "{header}");
    }
}

#[test]
fn times_come_from_the_stream() {
    let event = |tag, second| {
        let ts = format!("1970-01-01T00:00:0{second}Z");
        json!({"v": 1, "type": tag, "ts": ts, "data": {"callId": "c1"}})
    };
    let tags = ["session.started", "tool.call", "tool.result", "session.ended"];
    let input = lines(tags.into_iter().zip(1..).map(|(tag, second)| event(tag, second)));
    let seconds = |span| times(span).map(|it| it / 1_000_000_000);
    let spans = export(Format::Agentctl, &input);
    assert_eq!(spans.iter().map(seconds).collect::<Vec<_>>(), [[2, 3], [1, 4]]);
}

#[test]
fn a_run_without_times_starts_at_the_fallback_and_keeps_its_durations() {
    let mut end = tool_end("c1");
    end["durationMs"] = json!(5);
    let exporter = Otlp::new(Format::Pi).with_fallback_time(UNIX_EPOCH + Duration::from_secs(1));
    let spans =
        spans_of(&requests(exporter, &activities(Format::Pi, &lines([tool_start("c1"), end]))));
    assert_eq!(spans.iter().map(times).collect::<Vec<_>>(), [[1_000_000_000, 1_005_000_000]; 2]);
}

#[test]
fn content_is_left_out_unless_asked_for() {
    let blocks =
        json!([{"type": "thinking", "thinking": "secret-1"}, {"type": "text", "text": "secret-2"}]);
    let result = json!({"content": [{"type": "text", "text": "secret-3"}]});
    let mut input = lines([
        json!({"type": "message_end", "message": {"role": "user", "content": "secret-4"}}),
        json!({"type": "message_end", "message": {"role": "assistant", "content": blocks}}),
        json!({"type": "tool_execution_start", "toolCallId": "c1", "args": ["secret-5"]}),
        json!({"type": "tool_execution_end", "toolCallId": "c1", "result": result, "isError": true}),
        json!({"type": "extension_error", "error": "secret-6"}),
    ]);
    input.extend("secret-7 \u{2028}\n".as_bytes());
    let json = |content| {
        let exporter = Otlp::new(Format::Pi).with_content(content);
        requests(exporter, &activities(Format::Pi, &input))[0].to_json()
    };
    assert!(!json(false).contains("secret"));
    let json = json(true);
    assert!((1..=7).all(|it| json.contains(&format!("secret-{it}"))), "{json}");
    assert!(!json.contains('\u{2028}'));
}

#[test]
fn a_span_holds_only_so_much() {
    let prompt = json!({"role": "user", "content": "€".repeat(100_000)});
    let mut input =
        lines([json!({"type": "agent_start"}), json!({"type": "message_end", "message": prompt})]);
    input.extend("noise\n".repeat(200).as_bytes());
    let exporter = Otlp::new(Format::Pi).with_content(true);
    let root = spans_of(&requests(exporter, &activities(Format::Pi, &input))).remove(0);
    let messages = parse(attribute(&root, "gen_ai.input.messages").unwrap());
    assert!(messages[0]["parts"][0]["content"] == "€".repeat(65_536 / 3) + "…");
    assert_eq!(root["droppedEventsCount"], 200 - 128);
}

/// The name and attributes of each event on the run's span.
fn run_events(activities: &[Activity], content: bool) -> Value {
    let spans = spans_of(&requests(Otlp::new(Format::Pi).with_content(content), activities));
    let events = spans.last().unwrap()["events"].as_array().unwrap().iter().map(|event| {
        let keys = event["attributes"].as_array().unwrap().iter();
        let keys = keys.map(|attribute| attribute["key"].as_str().unwrap());
        json!([event["name"], keys.map(|key| (key, attribute(event, key))).collect::<Value>()])
    });
    events.collect()
}

#[test]
fn a_record_of_an_unknown_type_is_an_event_whose_value_is_content() {
    let record = r#"{"type":"tide","metres":1.50}"#;
    let activities = activities(Format::Pi, record.as_bytes());
    let event = |attributes: Value| json!([["guestwire.unknown_record", attributes]]);
    assert_eq!(run_events(&activities, false), event(json!({"tag": "tide"})));
    assert_eq!(run_events(&activities, true), event(json!({"tag": "tide", "value": record})));
}

#[test]
fn a_dialog_is_two_events_whose_words_are_content() {
    let dialog = json!({
        "type": "extension_ui_request", "id": "u1", "method": "input", "title": "Name?", "timeout": 9,
    });
    let mut activities = activities(Format::Pi, &lines([dialog]));
    let answer = ActivityKind::input_answer("u1", Some(json!("Petrel").into()));
    activities.insert(1, Activity::new(answer));
    let request = json!(["guestwire.input_request", {"method": "input", "timeout_ms": "9"}]);
    assert_eq!(run_events(&activities, false), json!([request, ["guestwire.input_answer", {}]]));
    assert_eq!(run_events(&activities, true)[1][1], json!({"answer": "\"Petrel\""}));
}

#[test]
fn open_calls_with_one_id_get_their_own_results() {
    let activities =
        activities(Format::Pi, guestwire_fixtures::log("pi-same-call-id.jsonl").unwrap());
    let spans = spans_of(&requests(Otlp::new(Format::Pi).with_content(true), &activities));
    let keys = ["gen_ai.tool.name", "gen_ai.tool.call.result", "error.type"];
    let calls = spans.iter().filter(|span| is_call(span));
    assert_eq!(
        calls.map(|call| json!(keys.map(|key| attribute(call, key)))).collect::<Value>(),
        json!([
            ["bash", "B failed", "tool_error"],
            ["read", "A text", null],
            ["read", "C text", null]
        ])
    );
}

fn millis(span: &Value) -> u64 {
    let [start, end] = times(span);
    (end - start) / 1_000_000
}

fn is_model_call(span: &Value) -> bool {
    attribute(span, "gen_ai.operation.name") == Some("chat")
}

#[test]
fn a_model_call_has_the_conventions_words_for_its_provider_and_its_reason() {
    let reply = |provider, reason| {
        let message = json!({"role": "assistant", "provider": provider, "stopReason": reason, "usage": {"input": 1}});
        ["message_start", "message_end"].map(|tag| json!({"type": tag, "message": message}))
    };
    let replies =
        [reply("google", "toolUse"), reply("amazon-bedrock", "length"), reply("own", "sk-1")];
    let spans = export(Format::Pi, &lines(replies.concat()));
    let words = spans.iter().filter(|span| is_model_call(span)).map(|span| {
        let reasons = span["attributes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["key"] == "gen_ai.response.finish_reasons");
        let reason = reasons.unwrap()["value"]["arrayValue"]["values"][0]["stringValue"].as_str();
        [attribute(span, "gen_ai.provider.name").unwrap(), reason.unwrap()]
    });
    let expected = [["gcp.gemini", "tool_call"], ["aws.bedrock", "length"], ["own", "unknown"]];
    assert_eq!(words.collect::<Vec<_>>(), expected);
}

#[test]
fn the_model_calls_of_saved_sessions_have_lengths() {
    for (format, file) in [
        (Format::PiSession, "pi/json-tools-1.10.0.session.jsonl"),
        (Format::ClaudeSession, "claude/tools-2.0.76.session.jsonl"),
        (Format::CodexSession, "codex/commands-0.177.3.session.jsonl"),
    ] {
        let spans = export(format, &recorded(file));
        let lengths: Vec<_> = spans.iter().filter(|span| is_model_call(span)).map(millis).collect();
        assert!(lengths.len() > 1 && !lengths.contains(&0), "{file}: {lengths:?}");
    }
}

#[test]
fn a_tool_keeps_its_length_through_alineo() {
    let result = json!({"role": "toolResult", "toolCallId": "c", "toolName": "bash", "durationMs": 786, "timestamp": 1_000_786});
    let events = [
        json!({"type": "message_end", "message": {"role": "user", "content": "Go.", "timestamp": 1_000_000}}),
        json!({"type": "tool_start", "toolCallId": "c", "toolName": "bash", "args": {}}),
        json!({"type": "tool_end", "toolCallId": "c", "toolName": "bash", "isError": false}),
        json!({"type": "message_end", "message": result}),
    ];
    let spans = export(
        Format::Alineo,
        events.map(|event| format!("data: {event}\n\n")).concat().as_bytes(),
    );
    assert_eq!(spans.iter().filter(|span| is_call(span)).map(millis).collect::<Vec<_>>(), [786]);
}

#[test]
fn a_request_is_split_to_fit_and_a_span_that_cannot_loses_its_largest_part() {
    let start = |size: usize| json!({"type": "tool_execution_start", "toolCallId": size.to_string(), "toolName": "bash", "args": {"a": "x".repeat(size)}});
    let activities = activities(Format::Pi, &lines([3000, 3001, 3002, 3003, 20_000].map(start)));
    let whole = requests(Otlp::new(Format::Pi).with_content(true), &activities);
    let parts: Vec<_> =
        whole.iter().cloned().flat_map(|request| request.split_to_fit(10_000)).collect();
    assert!(parts.iter().all(|part| part.to_json().len() <= 10_000));
    let (before, after) = (spans_of(&whole), spans_of(&parts));
    assert_eq!((&before[..4], &before[5..]), (&after[..4], &after[5..]));
    assert_eq!(
        (&after[4]["droppedAttributesCount"], attribute(&after[4], "gen_ai.tool.name")),
        (&json!(1), Some("bash"))
    );
}

#[test]
fn what_a_result_has_beyond_the_replies_has_spans_by_model() {
    let spans = export(Format::Claude, &recorded("claude/subagent-background-2.1.358.jsonl"));
    let rest = spans.iter().filter(|span| attribute(span, "guestwire.step.kind") == Some("usage"));
    let names: HashSet<_> = rest.map(|span| span["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["usage claude-sonnet-4-6", "usage claude-haiku-5-5"].into());
    let mut spenders = spans.iter().filter(|span| is_model_call(span) || tokens(span) > 0);
    assert!(spenders.all(|span| attribute(span, "gen_ai.provider.name") == Some("anthropic")));
}

#[test]
fn tokens_after_the_last_run_are_in_its_trace() {
    let activities = follow(Format::Pi, &recorded("pi/rpc-summary-retry-1.10.0.jsonl"));
    let mut exporter = Otlp::new(Format::Pi);
    let sent: Vec<_> = activities.iter().flat_map(|it| exporter.push(it)).collect();
    let (spans, late) = (spans_of(&sent), spans_of(&exporter.finish()));
    let last_run = spans.last().unwrap();
    assert!(!late.is_empty());
    for span in &late {
        assert_eq!(
            [&span["traceId"], &span["parentSpanId"]],
            [&last_run["traceId"], &last_run["spanId"]]
        );
        assert!(spans.iter().all(|earlier| earlier["spanId"] != span["spanId"]));
    }
    let spent = activities.iter().filter_map(|activity| match activity.kind {
        ActivityKind::Usage { usage, .. } => {
            Some([usage.input, usage.output, usage.cache_read, usage.cache_write])
        }
        _ => None,
    });
    assert_eq!(
        spans.iter().chain(&late).map(tokens).sum::<u64>(),
        spent.flatten().flatten().sum::<u64>()
    );
}

#[test]
fn tokens_in_a_stream_without_a_run_have_a_trace() {
    let mut exporter = Otlp::new(Format::Pi);
    assert!(
        exporter
            .push(&Activity::new(ActivityKind::usage(guestwire_host::Usage::new(3, 4))))
            .is_empty()
    );
    let spans = spans_of(&exporter.finish());
    assert_eq!(outline(&spans, spans.last().unwrap()), "outside a run [usage]");
    assert_eq!(tokens(&spans[0]), 7);
}
