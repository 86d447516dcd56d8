//! agent-compose's neutral events, alineo's permissions and harnesses, and agentctl's text lines.

use guestwire_host::codecs::Detector;
use guestwire_host::protocol::Format;
use guestwire_host::{Activity, ActivityKind, Cause, ExitFile, Follower, Pipe, Status, Usage};

use crate::outcome_table::{assert_warns, check_every_row, follow, only_run, take_activities};
use crate::{outcomes, recording, wire};

/// A session of one turn. In `events`, `'` stands for `"`.
fn frames(provider: &str, thread: &str, events: &[&str]) -> String {
    let ending =
        format!("'provider':'{provider}','threadId':'{thread}','finalText':'Earlier words'");
    let mut frames = vec![format!("'type':'started','provider':'{provider}'")];
    frames.extend(events.iter().map(|event| format!("'type':'agent_event','event':{{{event}}}")));
    frames.push(format!("'type':'agent_turn_completed',{ending}"));
    frames.push(format!("'type':'result','stopReason':'eof',{ending}"));
    let line = |(seq, members)| format!("{{'v':1,'seq':{seq},{members}}}\n");
    frames.iter().enumerate().map(line).collect::<String>().replace('\'', "\"")
}

/// All but the run's end, whose line numbers differ between two spellings of one run.
fn kinds(format: Format, input: impl AsRef<[u8]>) -> Vec<ActivityKind> {
    let kinds = follow(format, input, None).into_iter().map(|activity| activity.kind);
    kinds.filter(|kind| !matches!(kind, ActivityKind::RunEnd(_))).collect()
}

fn with_tag(tag: &str, activities: &[Activity]) -> Vec<String> {
    let own = activities.iter().filter(|activity| activity.kind.tag() == tag);
    own.map(Activity::to_json).collect()
}

#[test]
fn every_row_of_the_table_holds() {
    check_every_row("later");
}

#[test]
fn old_and_new_frames_give_the_same_activities() {
    let [old, new] = ["0.9.0", "rebuilt"].map(|version| {
        kinds(
            Format::ComposeFrames,
            recording(&format!("later/frames-codex-turns-{version}.out.jsonl")),
        )
    });
    assert_eq!(old, new);
}

#[test]
fn claude_reports_its_tokens_and_its_calls_twice_and_they_count_once() {
    let log = frames(
        "claude",
        "t1",
        &[
            "'kind':'step_start'",
            "'kind':'tool_call','id':'c1','name':'Bash','status':'in_progress'",
            "'kind':'tool_call','id':'c1','name':'Bash','status':'completed','input':{'command':'ls'}",
            "'kind':'usage','scope':'step','inputTokens':10,'outputTokens':2",
            "'kind':'step_end'",
            "'kind':'tool_result','id':'c1','ok':false,'output':'denied','error':'tool error'",
            "'kind':'usage','scope':'run','inputTokens':13,'outputTokens':2,'costUsd':0.5",
        ],
    );
    let run = only_run(Format::ComposeFrames, &log, None);
    assert_eq!((run.tool_calls, run.tool_errors), (Some(1), Some(1)));
    assert_eq!((run.usage.input, run.usage.output, run.usage.cost), (Some(13), Some(2), Some(0.5)));
    let starts = with_tag("tool_start", &follow(Format::ComposeFrames, &log, None));
    assert!(starts[0].ends_with(r#""args":{"command":"ls"}}"#), "{starts:?}");
}

#[test]
fn a_codex_search_ends_without_a_result() {
    let search = |status, query| {
        format!(
            "'kind':'tool_call','id':'s','name':'web_search','status':'{status}','input':{{'query':'{query}'}}"
        )
    };
    let log = frames("codex", "t1", &[&search("in_progress", ""), &search("completed", "tides")]);
    let activities = follow(Format::ComposeFrames, log, None);
    let [start] = &with_tag("tool_start", &activities)[..] else { panic!("{activities:?}") };
    assert!(start.contains("tides"));
    assert_eq!(with_tag("tool_end", &activities).len(), 1);
}

#[test]
fn a_codex_total_counts_from_the_earlier_prompts_of_its_own_thread() {
    let prompt = |thread, input: u64| {
        let usage =
            format!("'kind':'usage','scope':'turn','inputTokens':{input},'outputTokens':{input}");
        frames("codex", thread, &[&usage])
    };
    let log = [prompt("a", 10), prompt("b", 15), prompt("a", 30)].concat();
    let activities = follow(Format::ComposeFrames, log, None);
    let usage: Vec<_> = outcomes(&activities).iter().map(|run| run.usage).collect();
    assert_eq!(usage, [Usage::new(10, 10), Usage::new(15, 15), Usage::new(20, 20)]);
}

#[test]
fn a_token_limit_warns_and_without_an_answer_fails() {
    let of = |name| {
        only_run(
            Format::ComposeFrames,
            recording(&format!("later/frames-{name}-max-tokens-rebuilt.out.jsonl")),
            None,
        )
    };
    assert_warns(&of("pi"), "output limit");
    assert_eq!(of("dsh0.1.2").cause, Some(Cause::Limit));

    let events = [
        "'kind':'text_delta','text':'Earlier words'",
        "'kind':'step_start'",
        "'kind':'step_end','rawStopReason':'length'",
    ];
    let run = only_run(Format::ComposeFrames, frames("pi", "t1", &events), None);
    assert_eq!((run.status, run.cause), (Status::Failed, Some(Cause::Limit)));
}

#[test]
fn what_a_provider_repeats_or_wraps_is_given_once_and_plainly() {
    let of = |name| {
        follow(
            Format::ComposeFrames,
            recording(&format!("later/frames-{name}-rebuilt.out.jsonl")),
            None,
        )
    };
    assert_eq!(with_tag("retry", &of("dsh0.1.2-retry")).len(), 1);
    assert_eq!(with_tag("error", &of("codex-api-401")).len(), 1);
    assert!(with_tag("tool_end", &of("pi-turns"))[0].contains(r#""output":"tide=42\n""#));
    assert_eq!(with_tag("text", &of("dsh0.2.1-turns")).len(), 2);
    let failed = of("prompt-dsh0.2.1-api-401");
    let run = outcomes(&failed)[0];
    assert!(run.cause == Some(Cause::Auth) && !run.reason.contains("file://"), "{run:?}");
}

#[test]
fn a_permission_is_a_question_with_its_answer() {
    let activities =
        follow(Format::Alineo, recording("later/alineo-pi-permission-rebuilt.sse"), None);
    assert!(with_tag("input_request", &activities)[1].contains(r#""prompt":"Run bash: exit 3""#));
    let answers = with_tag("input_answer", &activities);
    assert!(answers[0].ends_with(r#""once"}"#) && answers[1].ends_with(r#""reject"}"#));
}

#[test]
fn a_harness_succeeds_only_by_its_done() {
    for (ending, status) in [
        ("{'type':'done','reason':'completed'}", Status::Succeeded),
        ("{'type':'error','message':'no key'}\n[DONE]", Status::Failed),
        ("{'error':'codex exited'}\n[DONE]", Status::Failed),
        ("[DONE]", Status::Incomplete),
        ("{'type':'done','reason':'paused'}\n[DONE]", Status::Incomplete),
        ("{'type':'done','reason':'compl\n[DONE]", Status::Incomplete),
    ] {
        let log = wire::sse(&format!("{{'type':'run_start'}}\n{ending}").replace('\'', "\""));
        assert_eq!(only_run(Format::Alineo, log, Some(0)).status, status, "{ending}");
    }
}

#[test]
fn a_harness_does_not_run_on_under_a_budget_that_it_cannot_keep() {
    let budget = ExitFile::parse("0\nmax-tokens 100").unwrap();
    let mut follower = Follower::new(Format::Alineo).with_exit_file(budget);
    follower.feed(Pipe::Stdout, &recording("later/alineo-codex-tools-rebuilt.sse")).unwrap();
    follower.finish(None).unwrap();
    let activities = take_activities(&mut follower);
    let run = outcomes(&activities)[0];
    assert!(run.status == Status::Cancelled && run.reason.contains("not report tokens"), "{run:?}");
}

#[test]
fn text_lines_give_the_work_of_their_events() {
    for case in ["pi-tools", "codex-tools", "claude-model-error"] {
        let events = kinds(Format::Agentctl, recording(&format!("agentctl/{case}.ndjson")));
        let lines = kinds(Format::AgentctlText, recording(&format!("agentctl/{case}-rebuilt.txt")));
        // Only the session's id is lost, and with it what tells its tokens from a copy's.
        let without_session = |kind: &ActivityKind| match kind {
            ActivityKind::Usage { usage, .. } => ActivityKind::usage(*usage),
            other => other.clone(),
        };
        assert!(
            events[1..].iter().map(without_session).eq(lines[1..].iter().map(without_session)),
            "{case}"
        );
    }
}

#[test]
fn a_lone_error_line_fails_neither_the_run_before_it_nor_the_one_after() {
    let log = ["codex-tools", "pi-bad-spec", "pi-tools"]
        .map(|case| recording(&format!("agentctl/{case}-rebuilt.txt")));
    let activities = follow(Format::AgentctlText, log.concat(), None);
    let statuses: Vec<_> = outcomes(&activities).iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Succeeded, Status::Failed, Status::Succeeded]);
}

#[test]
fn another_log_with_levels_in_brackets_is_not_agentctls() {
    let mut detector = Detector::new();
    detector
        .feed(b"[error] disk full\n[info] {\"port\":80}\n[warning] {\"disk\":9}\n[app.db] {torn\n");
    detector.finish();
    assert!(detector.format().is_err(), "{:?}", detector.format());
}
