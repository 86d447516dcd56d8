use guestwire_codecs::protocol::agentctl::*;
use guestwire_codecs::protocol::format::{Agentctl, AgentctlSse};
use guestwire_codecs::protocol::{TextOr, pi};
use serde_json::json;

use super::{check, check_lines, records};

const CHAT: &str = "s_18f48806595c29aa";

fn today(time: &str) -> guestwire_codecs::protocol::Timestamp {
    format!("2026-12-25T{time}Z").as_str().into()
}

fn at<D>(time: &str, session: &str, data: D) -> Envelope<D> {
    Envelope::new(session, data).with_ts(today(time))
}

fn started() -> SessionStarted {
    let model = ModelSpec::new(ModelProvider::Anthropic, "claude-sonnet-4-5");
    SessionStarted::new().with_agent_name("depot-clerk").with_model(TextOr::Structured(model))
}

#[test]
fn lines() {
    let call =
        ToolCall::new("read", "toolu_01hp3dQ47YGLSG5C95pQqrtj").with_args(json!({"limit": 5}));
    let content = TextOr::Structured(pi::ToolResult::new([pi::TextBlock::new("4\n").into()]));
    let result = ToolResult::new("toolu_01qCYzriqA3sxGC3ajFgzTw5", false, content);
    let unmet = concat!(
        r#"binding "laptop" does not advertise capability "sandbox"; running anyway (set "#,
        "target.strict: true to refuse runs with unmet requirements, or add the capability to the ",
        "binding's selector.capabilities once the target actually provides it)"
    );
    let warning = Warning::new(WarningKind::UnmetRuntimeRequirement, unmet)
        .with_binding("laptop")
        .with_requirement("sandbox");
    let failure = Failure::new("agent-runtime exited: signal: interrupt\nstderr:\n");
    let resumed = SessionResumed::new(CHAT)
        .with_agent_name("depot-clerk")
        .with_created_at(today("15:15:12.078064042"))
        .with_previous_last_active_at(today("15:15:15.663198709"))
        .with_previous_status(SessionStatus::Paused);
    let expired = SessionExpired::new(CHAT).with_last_active_at(today("15:15:18.673244562"));
    check(
        Agentctl,
        &records![
            at("15:15:03.419", "s_my34ticz", started()),
            at("15:15:03.528", "s_my34ticz", Message::new("", Role::Assistant)),
            at("15:14:53.168", "s_my34t9uo", call),
            at("15:14:53.112", "s_my34t9uo", result),
            at("15:15:01.874091781", "", warning),
            at("15:15:04.177237175", "local", failure),
            at("15:15:15.6", "s_my34tri4", SessionEnded::new(EndReason::Completed)),
            at("15:15:15.663198709", CHAT, SessionPaused::new(CHAT)),
            at("15:15:15.698972065", CHAT, resumed),
            at("15:15:18.704559113", CHAT, expired),
        ],
    );
}

#[test]
fn server_sent_events_are_named_after_their_type() {
    check_lines(
        AgentctlSse,
        &records![
            at("15:14:55.889", "s_my34tcic", started()),
            at("15:15:18.886", "s_y78s1bao", SessionEnded::new(EndReason::Error)),
        ],
    );
}
