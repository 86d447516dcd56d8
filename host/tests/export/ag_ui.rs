use std::collections::HashSet;

use guestwire_host::export::{AgUi, AgUiFrame};
use guestwire_host::{Exit, Status};

use super::*;

pub fn export_with(mut exporter: AgUi, activities: &[Activity]) -> Vec<Value> {
    let body: String = activities.iter().map(|it| exporter.push(it)).collect();
    assert!(!body.contains(['\r', '\u{2028}', '\u{2029}']));
    body.split_terminator("\n\n").map(|it| parse(it.strip_prefix("data: ").unwrap())).collect()
}

fn export(format: Format, input: &[u8]) -> Vec<Value> {
    export_with(AgUi::new(), &activities(format, input))
}

pub fn all<'a>(events: &'a [Value], tag: &str, key: &str) -> Vec<&'a str> {
    events.iter().filter(|it| it["type"] == tag).map(|it| it[key].as_str().unwrap()).collect()
}

fn tags(events: &[Value]) -> Vec<&str> {
    events.iter().map(|it| it["type"].as_str().unwrap()).collect()
}

/// Holds the events to the order that a client demands, and gives each run's last.
pub fn endings<'a>(name: &str, events: &'a [Value]) -> Vec<&'a Value> {
    let (mut open, mut used, mut endings) = (HashSet::new(), HashSet::new(), Vec::new());
    let mut in_run = false;
    for (event, tag) in events.iter().zip(tags(events)) {
        assert_eq!(in_run, tag != "RUN_STARTED", "{name}: {event}");
        let id = ["toolCallId", "messageId", "stepName", "runId", "subagentRunId"]
            .map(|key| event[key].as_str());
        let (thing, verb) = tag.rsplit_once('_').unwrap_or_default();
        let key = (thing, id.into_iter().flatten().next());
        let is_fine = match (thing, verb) {
            ("RUN", "STARTED") => !std::mem::replace(&mut in_run, true) && used.insert(key),
            ("RUN", _) => {
                endings.push(event);
                in_run = false;
                open.is_empty()
            }
            (_, "START") => open.insert(key) && used.insert(key),
            (_, "STARTED") => open.insert(key),
            (_, "CONTENT" | "ARGS") => open.contains(&key) && event["delta"] != "",
            (_, "END" | "FINISHED" | "ERROR") => open.remove(&key),
            (_, "RESULT") => used.contains(&key),
            _ => tag == "CUSTOM",
        };
        assert!(is_fine, "{name}: {event}");
    }
    assert!(!in_run, "{name}");
    endings
}

#[test]
fn every_run_is_well_formed_and_ends_as_its_outcome_says() {
    each_stream(|name, format, input| {
        let activities = activities(format, input);
        let events = export_with(AgUi::new(), &activities);
        // Runs that overlap are written one after the other, in the order of their starts.
        let mut activities = activities;
        activities.sort_by_key(|activity| activity.run);
        let (endings, outcomes) = (endings(name, &events), outcomes(&activities));
        assert_eq!(endings.len(), outcomes.len(), "{name}");
        for (ending, outcome) in endings.into_iter().zip(outcomes) {
            match outcome.status {
                Status::Succeeded => assert_eq!(ending["outcome"]["type"], "success", "{name}"),
                Status::Cancelled => assert_eq!(ending["outcome"]["type"], "cancelled", "{name}"),
                status => assert_eq!(ending["code"], json!(status), "{name}"),
            }
        }
        let spoken = activities.iter().filter_map(|it| match &it.kind {
            ActivityKind::Text { text, .. } | ActivityKind::Prompt { text, .. } => {
                Some(text.as_str())
            }
            _ => None,
        });
        let written = all(&events, "TEXT_MESSAGE_CONTENT", "delta").concat();
        assert_eq!(written, spoken.collect::<String>(), "{name}");
    });
}

#[test]
fn a_stream_that_is_cut_off_gets_its_start_and_one_error() {
    let input = b"data: {\"type\":\"agent_start\"}\n\n\
        data: {\"type\":\"text\",\"text\":\"hm\"}\n\n\
        data: {\"type\":\"tool_start\",\"toolCallId\":\"c1\",\"toolName\":\"bash\",\"args\":{}}\n\n";
    let events = export(Format::Alineo, input);
    assert_eq!(
        tags(&events).join(" "),
        "RUN_STARTED TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT TEXT_MESSAGE_END \
         TOOL_CALL_START TOOL_CALL_ARGS TOOL_CALL_END RUN_ERROR"
    );
    assert_eq!(events[4]["parentMessageId"], events[1]["messageId"]);
}

#[test]
fn a_reply_stays_one_message_while_reasoning_interrupts_it() {
    let delta = |(tag, text)| {
        let delta = json!({"type": tag, "contentIndex": 0, "delta": text});
        json!({"type": "message_update", "assistantMessageEvent": delta})
    };
    let (think, say) = ("thinking_delta", "text_delta");
    let input = lines([(think, "a"), (say, "1"), (think, "b"), (say, "2")].map(delta));
    let events = export(Format::Pi, &input);
    assert_eq!(endings("overlap", &events).len(), 1);
    assert_eq!(all(&events, "TEXT_MESSAGE_START", "role"), ["assistant"]);
    assert_eq!(all(&events, "REASONING_MESSAGE_CONTENT", "delta"), ["a", "b"]);
}

#[test]
fn calls_that_share_an_id_are_told_apart_and_a_lone_result_gets_its_call() {
    let (start, end) = (|| tool_start("c1"), || tool_end("c1"));
    let input =
        lines([start(), other(start()), end(), other(end()), start(), end(), tool_end("c2")]);
    let events = export(Format::Pi, &input);
    let calls = all(&events, "TOOL_CALL_START", "toolCallId");
    assert_eq!((calls[0], calls[3], calls.iter().collect::<HashSet<_>>().len()), ("c1", "c2", 4));
    assert_eq!(all(&events, "TOOL_CALL_RESULT", "toolCallId"), calls);
}

#[test]
fn steps_that_overlap_have_different_names() {
    let start = |id| {
        let agent = json!({"agentId": id, "label": "read"});
        json!({"type": "agent_start", "runId": "r1", "agent": agent})
    };
    let events = export(Format::ComposeEvents, &lines(["a", "b"].map(start)));
    assert_eq!(all(&events, "STEP_STARTED", "stepName"), ["read", "read #2"]);
}

#[test]
fn usage_counts_cached_tokens_in_the_input() {
    let usage = json!({"input": 10, "output": 3, "cacheRead": 200, "cacheWrite": 4000});
    let message = json!({"role": "assistant", "usage": usage, "stopReason": "stop"});
    let events = export(Format::Pi, &lines([json!({"type": "message_end", "message": message})]));
    let expected = json!([{
        "inputTokens": 4210, "outputTokens": 3, "totalTokens": 4213,
        "cachedInputTokens": 200, "cacheWriteInputTokens": 4000,
    }]);
    assert_eq!(events.last().unwrap()["usage"], expected);
}

#[test]
fn ids_follow_the_input() {
    let [tools, queue] =
        ["tools", "queue"].map(|it| recorded(&format!("alineo/{it}-pi1.10.0.sse")));
    let events = export(Format::Alineo, &tools);
    assert_eq!(events, export(Format::Alineo, &tools));
    assert_ne!(events[0]["runId"], export(Format::Alineo, &queue)[0]["runId"]);

    let mut seeded = AgUi::new().with_thread_id("t1");
    seeded.seed_ids(b"request 7");
    let seeded = export_with(seeded, &activities(Format::Alineo, &tools));
    assert_ne!(seeded[0]["runId"], events[0]["runId"]);
    assert_eq!(seeded[0]["threadId"], "t1");
}

#[test]
fn output_ahead_of_a_run_goes_into_it_and_only_so_much_waits() {
    let noise = format!("{}\n", "x".repeat(100_000)).repeat(30);
    let run = "{\"type\":\"agent_start\"}\n{\"type\":\"agent_settled\"}\n";
    let events = export(Format::Pi, [&noise, run, &noise, run, &noise].concat().as_bytes());
    assert_eq!(endings("noise", &events).len(), 2);
    let runs = events.split(|it| it["type"] == "RUN_STARTED").skip(1);
    assert_eq!(runs.map(|it| all(it, "CUSTOM", "name").len()).collect::<Vec<_>>(), [30, 10]);
}

#[test]
fn a_long_reply_is_sent_in_frames_that_the_client_takes() {
    let text = "€".repeat(400_000);
    let input = format!("data: {}\n\n", json!({"type": "text", "text": text}));
    let events = export(Format::Alineo, input.as_bytes());
    let deltas = all(&events, "TEXT_MESSAGE_CONTENT", "delta");
    assert!(deltas.len() == 2 && deltas.concat() == text);
}

const GOOD_PROMPT: &str = r#"{"type":"agent_start"}
{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"Done."}],"stopReason":"stop"}}
{"type":"agent_end","messages":[],"willRetry":false}
{"type":"agent_settled"}
"#;
const BAD_PROMPT: &str = r#"{"type":"agent_start"}
{"type":"message_end","message":{"role":"assistant","stopReason":"error","errorMessage":"no credit"}}
{"type":"agent_end","messages":[],"willRetry":false}
{"type":"agent_settled"}
"#;
const DIALOG: &str = r#"{"type":"extension_ui_request","id":"u1","method":"confirm","title":"Cast off?","timeout":60000}
"#;

/// How each run ends, once it is clear that each question went out with its own activity.
fn endings_around_dialogs(parts: &[&str]) -> Vec<String> {
    let activities = activities(Format::Pi, parts.concat().as_bytes());
    let mut exporter = AgUi::new();
    for activity in &activities {
        let is_question = matches!(activity.kind, ActivityKind::InputRequest { .. });
        assert_eq!(exporter.push(activity).contains("guestwire.input_request"), is_question);
    }
    let events = export_with(AgUi::new(), &activities);
    assert_eq!(HashSet::<_>::from_iter(all(&events, "RUN_STARTED", "threadId")).len(), 1);
    let word =
        |end: &Value| end["code"].as_str().or(end["outcome"]["type"].as_str()).unwrap().into();
    endings("dialog", &events).into_iter().map(word).collect()
}

fn custom_values<'a>(events: &'a [Value], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["name"] == name).map(|event| &event["value"]).collect()
}

#[test]
fn a_dialog_before_the_first_prompt_opens_its_run() {
    assert_eq!(endings_around_dialogs(&[DIALOG, GOOD_PROMPT]), ["success"]);
}

#[test]
fn a_dialog_that_no_prompt_follows_is_no_success() {
    assert_eq!(endings_around_dialogs(&[DIALOG]), ["incomplete"]);
}

#[test]
fn a_dialog_between_two_prompts_is_an_interrupt() {
    let endings = endings_around_dialogs(&[GOOD_PROMPT, DIALOG, BAD_PROMPT]);
    assert_eq!(endings, ["success", "interrupt", "failed"]);
}

#[test]
fn a_dialog_after_the_last_prompt_is_an_interrupt_on_the_same_thread() {
    let session = "{\"type\":\"session\",\"version\":3,\"id\":\"s1\"}\n";
    assert_eq!(endings_around_dialogs(&[session, BAD_PROMPT, DIALOG]), ["failed", "interrupt"]);
}

#[test]
fn a_question_carries_its_method_and_timeout() {
    let events = export(Format::Pi, DIALOG.as_bytes());
    let expected = json!({
        "id": "u1", "prompt": "Cast off?", "options": [], "method": "confirm", "timeoutMs": 60000,
    });
    assert_eq!(custom_values(&events, "guestwire.input_request"), [&expected]);
}

#[test]
fn an_answer_is_an_event() {
    let kinds = [
        ActivityKind::run_start(),
        ActivityKind::input_answer("u1", Some(json!(false).into())),
        ActivityKind::input_answer("u2", None),
    ];
    let events = export_with(AgUi::new(), &kinds.map(Activity::new));
    let expected = [&json!({"id": "u1", "answer": false}), &json!({"id": "u2"})];
    assert_eq!(custom_values(&events, "guestwire.input_answer"), expected);
}

#[test]
fn a_record_of_an_unknown_type_is_an_event() {
    let events = export(Format::Pi, b"{\"type\":\"tide\",\"metres\":1.50}\n");
    let expected = json!({"tag": "tide", "value": r#"{"type":"tide","metres":1.50}"#});
    assert_eq!(custom_values(&events, "guestwire.unknown_record"), [&expected]);
}

#[test]
fn open_calls_with_one_id_get_their_own_results() {
    let events = export(Format::Pi, guestwire_fixtures::log("pi-same-call-id.jsonl").unwrap());
    let find = |tag, id: &Value| {
        events.iter().find(|event| event["type"] == tag && event["toolCallId"] == *id).unwrap()
    };
    let starts = events.iter().filter(|event| event["type"] == "TOOL_CALL_START");
    let results = starts.map(|start| {
        let result = find("TOOL_CALL_RESULT", &start["toolCallId"]);
        json!([start["toolCallName"], result["content"], result["metadata"]["isError"]])
    });
    assert_eq!(
        results.collect::<Value>(),
        json!([["read", "A text", null], ["bash", "B failed", true], ["read", "C text", null]])
    );
}

#[test]
fn a_crash_after_a_good_ending_adds_nothing_outside_the_run() {
    let mut tracker = Tracker::new(Format::Pi);
    let mut activities = Vec::new();
    for item in Decoder::new(Format::Pi).decode_all(GOOD_PROMPT.as_bytes()) {
        activities.extend(tracker.push(&item));
    }
    activities.extend(tracker.finish(Some(Exit::Code(3))).0);
    let last = activities.last().unwrap();
    assert!(matches!(last.kind, ActivityKind::Warning { .. }) && last.run.is_none());
    let events = export_with(AgUi::new(), &activities);
    assert_eq!(endings("crash", &events).len(), 1);
    assert_eq!(events.last().unwrap()["outcome"]["type"], "success");
}

#[test]
fn frames_are_numbered_from_1_and_hold_what_push_gives() {
    let activities = activities(Format::Pi, &recorded("pi/json-tools-1.10.0.jsonl"));
    let mut exporter = AgUi::new();
    let frames: Vec<_> = activities.iter().flat_map(|next| exporter.push_frames(next)).collect();
    let events: Vec<_> = frames.iter().map(|frame| parse(frame.data())).collect();
    assert_eq!(events, export_with(AgUi::new(), &activities));
    assert!(frames.iter().map(AgUiFrame::id).eq(1..=events.len() as u64));
    assert_eq!(frames[1].to_string(), format!("id: 2\ndata: {}\n\n", frames[1].data()));
}

#[test]
fn the_callers_run_id_is_the_first_runs_and_later_ones_are_numbered() {
    let activities = activities(Format::Pi, GOOD_PROMPT.repeat(2).as_bytes());
    let events = export_with(AgUi::new().with_run_id("r"), &activities);
    assert_eq!(all(&events, "RUN_STARTED", "runId"), ["r", "r-2"]);
    assert_eq!(all(&events, "RUN_FINISHED", "runId"), ["r", "r-2"]);
}

#[test]
fn requests_with_different_run_ids_share_no_message_id() {
    let activities = activities(Format::Pi, GOOD_PROMPT.as_bytes());
    let [a, b] = ["a", "b"].map(|id| export_with(AgUi::new().with_run_id(id), &activities));
    assert_ne!(
        all(&a, "TEXT_MESSAGE_START", "messageId"),
        all(&b, "TEXT_MESSAGE_START", "messageId")
    );
}

#[test]
fn a_prompt_is_a_message_of_the_users_beside_its_custom_event() {
    let message = json!({"role": "user", "content": "Count the bolts."});
    let activities = activities(
        Format::Pi,
        &lines([
            json!({"type": "agent_start"}),
            json!({"type": "message_end", "message": message}),
        ]),
    );
    let events = export_with(AgUi::new(), &activities);
    assert_eq!(all(&events, "CUSTOM", "name")[0], "guestwire.prompt");
    assert_eq!(all(&events, "TEXT_MESSAGE_START", "role"), ["user"]);
    assert_eq!(all(&events, "TEXT_MESSAGE_CONTENT", "delta"), ["Count the bolts."]);
    let for_a_client = export_with(AgUi::new().with_user_messages(false), &activities);
    assert_eq!(for_a_client.len(), events.len() - 3);
}

#[test]
fn a_sub_agent_is_announced_with_its_call_and_owns_what_it_does() {
    let events = export(Format::Claude, &recorded("claude/subagent-2.1.358.jsonl"));
    let [agent] = all(&events, "SUBAGENT_STARTED", "subagentRunId")[..] else {
        panic!("{events:?}")
    };
    assert_eq!(all(&events, "SUBAGENT_FINISHED", "subagentRunId"), [agent]);
    let calls: Vec<_> = events.iter().filter(|it| it["type"] == "TOOL_CALL_START").collect();
    assert_eq!(all(&events, "SUBAGENT_STARTED", "parentToolCallId"), [&calls[0]["toolCallId"]]);
    assert_eq!(
        [&calls[0]["subagentRunId"], &calls[1]["subagentRunId"]],
        [&Value::Null, &json!(agent)]
    );

    let events = export(Format::Compose, &recorded("compose/wf-parallel.stderr"));
    assert_eq!(all(&events, "SUBAGENT_ERROR", "code"), ["failed"]);
}

#[test]
fn no_frame_but_a_tools_result_passes_the_clients_limit() {
    // Each of these bytes takes six in JSON.
    let text = "\u{1}".repeat(2 << 20);
    let json = Json::new(&[&text]).unwrap();
    let mut outcome = Outcome::new(Status::Succeeded, "");
    outcome.result = Some(guestwire_host::RunResult::Value(json.clone()));
    let kinds = [
        ActivityKind::prompt(&text),
        ActivityKind::log(guestwire_host::Level::Info, &text),
        ActivityKind::tool_start("c", &text, Some(json)),
        ActivityKind::tool_progress("c", &text),
        ActivityKind::run_end(outcome),
    ];
    let mut exporter = AgUi::new();
    _ = exporter.push(&Activity::new(ActivityKind::run_start()));
    for kind in kinds {
        let (tag, frames) = (kind.tag().to_owned(), exporter.push_frames(&Activity::new(kind)));
        let longest = frames.iter().map(|frame| frame.data().len()).max();
        assert!(longest.is_some_and(|length| length < 10 << 20), "{tag}");
    }
}

#[test]
fn usage_has_one_entry_for_each_provider_and_model() {
    let reply = |(provider, model): (&str, &str)| {
        let message = json!({"role": "assistant", "provider": provider, "model": model, "usage": {"input": 10, "output": 1}});
        json!({"type": "message_end", "message": message})
    };
    let replies = [("east", "m1"), ("east", "m2"), ("west", "m1"), ("east", "m1")].map(reply);
    let events = export(Format::Pi, &lines(replies));
    let entries = events.last().unwrap()["usage"].as_array().unwrap().iter();
    let entries: Vec<_> =
        entries.map(|it| json!([it["provider"], it["model"], it["totalTokens"]])).collect();
    assert_eq!(json!(entries), json!([["east", "m1", 22], ["east", "m2", 11], ["west", "m1", 11]]));
}

#[test]
fn the_entries_of_usage_add_up_to_the_runs_tokens() {
    each_stream(|name, format, input| {
        let events = export(format, input);
        let entries = events.iter().filter_map(|event| event["usage"].as_array()).flatten();
        let counts = entries.flat_map(|entry| [&entry["inputTokens"], &entry["outputTokens"]]);
        let activities = activities(format, input);
        let usages = outcomes(&activities).into_iter().map(|outcome| outcome.usage);
        let spent = usages.flat_map(|it| [it.input, it.output, it.cache_read, it.cache_write]);
        assert_eq!(
            counts.filter_map(Value::as_u64).sum::<u64>(),
            spent.flatten().sum::<u64>(),
            "{name}"
        );
    });
}
