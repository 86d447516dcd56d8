//! What the server asks its user, and the answers.

use guestwire_protocol::codex::app::{Message, UserInputParams};
use guestwire_protocol::rpc::RequestId;
use guestwire_protocol::{Json, Text};

use super::items::{COMMAND_TOOL, FILE_TOOL, Items};
use crate::model::{ActivityKind, Decision, clip};
use crate::runs::{AskedCall, HostAnswer, Run};
use crate::systems::shared::fields::present;

pub fn ask(id: &RequestId, message: &Message, items: &Items, run: &mut Run) {
    let approval = |what: &str, item: &Text, tool: &str, args| {
        let call = AskedCall { id: Some(clip(item)), tool: tool.into(), args };
        (format!("Allow {what}?"), vec!["accept".into(), "decline".into()], Some(call))
    };
    let (prompt, options, call) = match message {
        Message::ApproveCommand(request) => {
            let (params, command) = (&request.params, present(&request.params.command));
            let args = command.map(|command| Json::object([("command", command.clone().into())]));
            let args = args.or_else(|| items.args_of(&params.thread_id, &params.item_id));
            approval(
                command.map_or("this command", Text::as_str),
                &params.item_id,
                COMMAND_TOOL,
                args,
            )
        }
        Message::ApproveFileChange(request) => {
            let args = items.args_of(&request.params.thread_id, &request.params.item_id);
            approval("these changes to files", &request.params.item_id, FILE_TOOL, args)
        }
        Message::RequestUserInput(request) => wording(&request.params),
        _ => return,
    };
    let question = run.ask(ActivityKind::InputRequest {
        id: Some(id.to_string()),
        prompt,
        options,
        method: Some(message.tag().into()),
        timeout: None,
        call: call.as_ref().and_then(|call| call.id.clone()),
    });
    // The server withdraws each request that it stops waiting for.
    (question.call, question.outlives_run) = (call, true);
}

fn wording(params: &UserInputParams) -> (String, Vec<String>, Option<AskedCall>) {
    let texts: Vec<_> = params.questions.iter().map(|it| it.question.as_str()).collect();
    let options = if let [only] = &params.questions[..] { present(&only.options) } else { None };
    (texts.join("\n"), options.into_iter().flatten().map(|it| it.label.to_string()).collect(), None)
}

/// `result` is `None` for an error, which denies a call.
pub fn read_answer(id: &RequestId, result: Option<&Json>, run: &mut Run) {
    let id = id.to_string();
    let is_approval = run.questions().get(&id).is_some_and(|question| question.call.is_some());
    let value = result.and_then(|it| it.get(if is_approval { "decision" } else { "answers" }));
    let decision = is_approval.then(|| match value.as_ref().map(Json::as_str) {
        Some(r#""accept""#) => Decision::Allow,
        Some(r#""acceptForSession""#) => Decision::AllowForSession,
        _ if value.as_ref().is_some_and(amends_and_allows) => Decision::AllowForSession,
        _ => Decision::Deny,
    });
    run.answer_question(&id, HostAnswer { value, decision, args: None });
}

/// Whether `decision` is an object that changes a policy and allows the call. A change to the
/// network policy can also deny it.
fn amends_and_allows(decision: &Json) -> bool {
    let action = || {
        decision
            .get("applyNetworkPolicyAmendment")?
            .get("network_policy_amendment")?
            .get("action")?
            .to_text()
    };
    decision.get("acceptWithExecpolicyAmendment").is_some()
        || action().is_some_and(|it| it == "allow")
}
