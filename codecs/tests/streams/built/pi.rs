//! Pi, and alineo, which passes Pi's types through.

use guestwire_codecs::protocol::format::{Alineo, Pi, PiCommands, PiSession};
use guestwire_codecs::protocol::pi::*;
use guestwire_codecs::protocol::{Json, alineo};
use serde_json::json;

use super::{check, records};

const RATE_LIMIT: &str = "429 Rate limit reached, slow down";
const STEPS: &str = "step 1\nstep 2\nstep 3\n";
const KIT: &str = "/srv/guest-pi/ext/kit.ts";

fn text(text: &str) -> Vec<Block> {
    vec![TextBlock::new(text).into()]
}

fn user(said: &str, timestamp: u64) -> UserMessage {
    UserMessage::new(text(said)).with_timestamp(timestamp)
}

fn cost([input, output, cache_read, total]: [f64; 4]) -> Cost {
    let cost = Cost::new().with_input(input).with_output(output).with_cache_read(cache_read);
    cost.with_cache_write(0.0).with_total(total)
}

fn usage([input, output, cache_read]: [u64; 3], cost: Cost) -> Usage {
    let usage = Usage::new(input, output).with_cache_read(cache_read).with_cache_write(0);
    usage.with_total_tokens(input + output + cache_read).with_cost(cost)
}

fn no_usage() -> Usage {
    usage([0; 3], cost([0.0; 4]))
}

fn assistant(content: Vec<Block>, stop: StopReason, usage: Usage, time: u64) -> AssistantMessage {
    AssistantMessage::new(content, stop)
        .with_api("openai-completions")
        .with_provider("mock")
        .with_model("mock-large")
        .with_usage(usage)
        .with_timestamp(time)
}

#[test]
fn events() {
    let failed = |time| {
        assistant(vec![], StopReason::Error, no_usage(), time).with_error_message(RATE_LIMIT)
    };
    let custom = CustomEntry::new("survey-state", "1864d4a4")
        .with_data(json!({"asked": 4}))
        .with_parent_id(Some("fee9ccf8".into()))
        .with_timestamp("2026-12-25T15:13:49.994Z");
    let widget = ui::SetWidget::new("tips").with_id("95a82865-212d-4149-8ab6-19325c12a51e");
    check(
        Pi,
        &records![
            SessionHeader::new("01a2adc3-3388-7623-a5eb-d79fdf158818", "/srv/guest-pi/app")
                .with_timestamp("2026-12-25T15:13:00.810Z"),
            AgentStart::new(),
            AgentEnd::new([failed(1_798_211_682_894).into()]).with_will_retry(true),
            AgentSettled::new().with_aborted(true),
            TurnStart::new(),
            TurnEnd::new(failed(1_798_211_681_273)),
            MessageStart::new(user("Try once.", 1_798_211_621_350)),
            MessageUpdate::new(TextStart::new(0)).with_usage(no_usage()),
            MessageEnd::new(user("Try once.", 1_798_211_621_350)),
            ToolExecutionStart::new("call_001", "survey").with_args(json!({})),
            ToolExecutionUpdate::new("call_003", "bash")
                .with_args(json!({"command": "echo oops >&2; exit 3"}))
                .with_partial_result(ToolResult::new([])),
            ToolExecutionEnd::new("call_001", "bash")
                .with_result(ToolResult::new(text(STEPS)))
                .with_is_error(false),
            QueueUpdate::new(),
            CompactionStart::new(CompactionReason::Manual),
            CompactionEnd::new(CompactionReason::Manual)
                .with_error_message("Compaction failed: Nothing to compact (session too small)"),
            AutoRetryStart::new(1)
                .with_max_attempts(2)
                .with_delay_ms(150)
                .with_error_message(RATE_LIMIT),
            AutoRetryEnd::new(true).with_attempt(1),
            SummarizationRetryScheduled::new(1)
                .with_max_attempts(2)
                .with_delay_ms(150)
                .with_error_message(
                    r#"503: {"message":"Service unavailable","type":"mock_error"}"#
                ),
            SummarizationRetryAttemptStart::new(SummarySource::Compaction)
                .with_reason(CompactionReason::Manual),
            SummarizationRetryFinished::new(),
            EntryAppended::new(custom),
            SessionInfoChanged::new().with_name("sweep"),
            ThinkingLevelChanged::new(ThinkingLevel::Off),
            BashExecutionUpdate::new("one\n").with_id("c24"),
            ExtensionError::new(KIT, "turn_end", "audit hook fell over"),
            ui::Request::from(widget),
            Response::AbortRetry(rpc::Reply::new(true).into()),
            Response::Fork(
                rpc::Reply::new(false)
                    .with_id("c40")
                    .with_error("Invalid entry ID for forking")
                    .into()
            ),
        ],
    );
}

#[test]
fn commands() {
    use rpc::*;
    let session = "/srv/guest-pi/sessions/2026-12-25T15-14-59-554Z_01a2adc5-0362-79c8-9a0d-d495f6260b18.jsonl";
    check(
        PiCommands,
        &records![
            Prompt::new("Try once.").with_id("c1"),
            Steer::new("Just one knot.").with_id("c3"),
            FollowUp::new("Also queued.").with_id("c44"),
            Abort::new().with_id("c8"),
            AbortRetry::new(),
            AbortBash::new().with_id("c17"),
            ClearQueue::new().with_id("c45"),
            GetState::new().with_id("c1"),
            GetMessages::new().with_id("c9"),
            GetLastAssistantText::new().with_id("c2"),
            GetSessionStats::new().with_id("c4"),
            GetCommands::new().with_id("c21"),
            GetAvailableModels::new().with_id("c4"),
            SetModel::new("mock", "absent").with_id("c10"),
            CycleModel::new().with_id("c8"),
            SetThinkingLevel::new(ThinkingLevel::High).with_id("c6"),
            CycleThinkingLevel::new().with_id("c7"),
            GetAvailableThinkingLevels::new().with_id("c5"),
            SetSteeringMode::new(QueueMode::All).with_id("c12"),
            SetFollowUpMode::new(QueueMode::All).with_id("c6"),
            SetAutoCompaction::new(false).with_id("c14"),
            SetAutoRetry::new(false).with_id("c15"),
            Compact::new().with_id("c1"),
            Bash::new("echo started; sleep 20").with_id("c26"),
            NewSession::new().with_id("c41"),
            SwitchSession::new(session).with_id("c42"),
            CloneSession::new().with_id("c38"),
            Fork::new("absent").with_id("c40"),
            GetForkMessages::new().with_id("c36"),
            GetEntries::new().with_id("c32"),
            GetTree::new().with_id("c34"),
            SetSessionName::new(" ").with_id("c19"),
            ExportHtml::new().with_id("c35").with_output_path("/srv/guest-pi/app/out.html"),
            ui::Answer::new("975f3695-e703-48fe-a6c0-25a9a752f458").with_value("south"),
        ],
    );
}

#[test]
fn session_entries() {
    let parent = |id: &str| Some(id.into());
    let cost = Cost::new()
        .with_input(0.01)
        .with_output(0.0)
        .with_cache_read(0.0)
        .with_cache_write(0.0)
        .with_total(0.01);
    let title_usage = Usage::new(30, 3)
        .with_cache_read(0)
        .with_cache_write(0)
        .with_total_tokens(33)
        .with_cost(cost);
    check(
        PiSession,
        &records![
            SessionHeader::new("01a2adc4-a274-7664-9e0f-7dca56da6dcf", "/srv/guest-pi/app")
                .with_timestamp("2026-12-25T15:14:34.742Z"),
            ModelChangeEntry::new("c4be0c8b", "mock", "mock-large")
                .with_timestamp("2026-12-25T15:14:34.778Z"),
            ThinkingLevelChangeEntry::new("58df7b43", ThinkingLevel::Medium)
                .with_parent_id(parent("c4be0c8b"))
                .with_timestamp("2026-12-25T15:14:34.778Z"),
            MessageEntry::new(
                "f0befd51",
                user("Check the notes and count to three.", 1_798_211_674_794)
            )
            .with_parent_id(parent("58df7b43"))
            .with_timestamp("2026-12-25T15:14:34.796Z"),
            CustomMessageEntry::new("fallback", "Try again.", "7cbec3f5")
                .with_display(true)
                .with_parent_id(parent("8bbd2bbb"))
                .with_timestamp("2026-12-26T10:03:36.769Z"),
            UsageEntry::new("19f75ec3", title_usage)
                .with_parent_id(parent("4c5994e6"))
                .with_timestamp("2026-12-26T10:03:34.533Z")
                .with_kind("title")
                .with_provider("mock")
                .with_model("small"),
            CompactionEntry::new("3d669f1a", "Summary: the earlier steps are done.")
                .with_parent_id(parent("ab5a517f"))
                .with_timestamp("2026-12-25T15:14:52.870Z")
                .with_first_kept_entry_id("9c2676b2")
                .with_tokens_before(430)
                .with_details(Json::from_json(r#"{"readFiles":[],"modifiedFiles":[]}"#).unwrap())
                .with_from_hook(false),
            ContextEditEntry::new("ae74c246", "1ffba7b2")
                .with_parent_id(parent("1ffba7b2"))
                .with_timestamp("2026-12-25T15:12:56.007Z"),
        ],
    );
}

#[test]
fn alineo_events() {
    let old = usage([284, 4, 64], cost([8.52e-5, 4.8e-6, 1.92e-6, 9.191999999999999e-5]));
    let new = |input, price, total| {
        let cost = cost([price, 4.8e-6, 1.92e-6, total]).with_total_from_provider(false);
        usage([input, 4, 64], cost).with_reasoning(0)
    };
    let answer = assistant(text("Both berths are free."), StopReason::Stop, old, 1_798_211_718_363)
        .with_response_id("cmpl-4");
    let spent = new(210, 6.3e-5, 6.971999999999999e-5);
    let retried = assistant(text("Second try worked."), StopReason::Stop, spent, 1_798_211_619_725)
        .with_response_id("cmpl-2")
        .with_raw_stop_reason("stop")
        .with_duration_ms(72)
        .with_thinking_level(ThinkingLevel::Medium);
    let summary = concat!(
        "No prior history.\n\n---\n\n**Turn Context (split turn):**\n\n",
        "Summary: the earlier steps are done.\n\n<read-files>\nnotes.txt\n</read-files>"
    );
    let compacted = CompactionResult::new(summary)
        .with_first_kept_entry_id("387eb237")
        .with_tokens_before(7014)
        .with_estimated_tokens_after(390)
        .with_usage(new(247, 7.41e-5, 8.081999999999999e-5))
        .with_details(
            Json::from_json(r#"{"readFiles":["notes.txt"],"modifiedFiles":[]}"#).unwrap(),
        );
    let limited = r#"429: {"message":"Rate limit reached, slow down","type":"rate_limit_error"}"#;
    const REQUEST: &str = "a9250d4a-a641-4a36-8157-2696443021d5";
    check(
        Alineo,
        &records![
            alineo::AgentStart::new(),
            alineo::AgentEnd::new([retried.into()]),
            alineo::TurnStart::new(),
            alineo::TurnEnd::new(answer),
            alineo::MessageStart::new(user("Try once.", 1_798_211_616_878)),
            alineo::MessageUpdate::new(TextStart::new(0)),
            alineo::MessageEnd::new(user("Try once.", 1_798_211_616_878)),
            alineo::TextEvent::new("画像を"),
            alineo::ToolStart::new("call_001", "survey").with_args(json!({})),
            alineo::ToolUpdate::new("call_001", "bash").with_partial_result(ToolResult::new([])),
            alineo::ToolEnd::new("call_001", "bash")
                .with_result(Some(ToolResult::new(text(STEPS)).into())),
            alineo::ExtensionUi::new("setWidget", ui::SetWidget::new("tips"), false),
            alineo::AutoRetryStart::new(1)
                .with_max_attempts(2)
                .with_delay_ms(150)
                .with_error_message(limited),
            alineo::AutoRetryEnd::new(true).with_attempt(1),
            alineo::QueueUpdate::new(),
            alineo::CompactionStart::new(CompactionReason::Threshold),
            alineo::CompactionEnd::new(CompactionReason::Threshold).with_result(Some(compacted)),
            alineo::ExtensionError::new(KIT, "turn_end", "audit hook fell over"),
            alineo::ErrorFrame::new("pi exited"),
            alineo::PermissionRequest::new(REQUEST, "bash")
                .with_target("exit 3")
                .with_title("Run bash: exit 3"),
            alineo::PermissionResolved::new(
                REQUEST,
                alineo::Decision::new(alineo::DecisionKind::Reject).with_feedback("Not now.")
            ),
            alineo::RunStart::new().with_session_ref("01a2cbfa-4d6d-7521-85af-ed6805088323"),
            alineo::Retry::new(alineo::Phase::Start, 1)
                .with_max_attempts(1)
                .with_error("Reconnecting... 1/1"),
            alineo::HarnessError::new(
                "We’re currently experiencing high demand, which may cause temporary errors."
            ),
            alineo::Done::new(alineo::DoneReason::Error),
        ],
    );
}
