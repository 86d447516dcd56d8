use guestwire_codecs::protocol::format::Opencode;
use guestwire_codecs::protocol::opencode::*;
use serde_json::json;

use super::{check, records};

#[test]
fn events() {
    let (session, message) = ("ses_d4e302ad1ffe4ACprfmDmihxf6", "msg_2b1d002c7001gvIEZArSjKdzMX");
    let start =
        StepStart::new(message).with_id("prt_2b1d0176e001Hn73L7qM6NdrES").with_session_id(session);
    let reasoning = Reasoning::new(message, "Six times seven is 42.")
        .with_id("prt_2b1d0183e001bLjV2uPpEvYxnO")
        .with_session_id(session)
        .with_time(Times::new(1_798_279_534_654, 1_798_279_534_707));
    let text = TextPart::new(message, "It is 42.")
        .with_id("prt_2b1d01894001lbM0AlMkmthW1l")
        .with_session_id(session)
        .with_time(Times::new(1_798_279_534_740, 1_798_279_534_809));
    let cache = CacheTokens::new().with_write(0).with_read(343);
    let finish = StepFinish::new(FinishReason::Stop, message)
        .with_id("prt_2b1d01924001CEsXyeqEekI7Oz")
        .with_session_id(session)
        .with_tokens(Tokens::new(1056, 77).with_total(1492).with_reasoning(16).with_cache(cache))
        .with_cost(0.0046659);

    let tool_session = "ses_d4e32a608ffezW2J9XGjV5ZOvh";
    let refused = ToolState::new(ToolStatus::Error, json!({"sku": "Z9"}))
        .with_error("no such product")
        .with_time(Times::new(1_798_279_391_478, 1_798_279_391_721));
    let call = ToolUse::new("shop_refuse", "call_015", refused, "msg_2b1cde651001bf8TrRQm37dnKx")
        .with_id("prt_2b1cde8b0001yNc03RguIfjsVV")
        .with_session_id(tool_session);
    let aborted = Failure::new()
        .with_name(FailureName::MessageAborted)
        .with_data(FailureData::new().with_message("Aborted"));

    let built = records![
        Envelope::new(session, start).with_timestamp(1_798_279_537_171),
        Envelope::new(session, reasoning).with_timestamp(1_798_279_537_171),
        Envelope::new(session, text).with_timestamp(1_798_279_537_172),
        Envelope::new(session, finish).with_timestamp(1_798_279_537_172),
        Envelope::new(tool_session, call).with_timestamp(1_798_279_391_833),
        ErrorEvent::new("ses_d4e29a32effe1SVBe6IL4CgbNx", aborted)
            .with_timestamp(1_798_279_976_367),
    ];
    check(Opencode, &built);
}
