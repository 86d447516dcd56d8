//! The agent's requests for permission, and the client's answers.

use guestwire_protocol::acp::{PermissionKind, PermissionOption, PermissionParams};
use guestwire_protocol::rpc::{Method, RequestId};

use super::responses::Response;
use crate::model::{ActivityKind, Decision};
use crate::recent::Key;
use crate::runs::{AskedCall, HostAnswer, Run};
use crate::systems::shared::fields::present;

/// Reports the question. Returns each option that allows the call, with its decision.
pub fn ask(
    id: &RequestId,
    params: &PermissionParams,
    call: Option<AskedCall>,
    run: &mut Run,
) -> Vec<(Key, Decision)> {
    let prompt = match (params.call().and_then(|call| present(&call.title)), &params.title) {
        (Some(title), _) => format!("Allow {title}?"),
        (None, question) => question.as_deref().unwrap_or("Allow this call?").into(),
    };
    let label = |it: &PermissionOption| it.name.as_ref().unwrap_or(&it.option_id).to_string();
    let question = run.ask(ActivityKind::InputRequest {
        id: Some(id.to_string()),
        prompt,
        options: params.options.iter().map(label).collect(),
        method: Some(PermissionParams::NAME.into()),
        timeout: None,
        call: call.as_ref().and_then(|call| call.id.clone()),
    });
    question.call = call;
    let decision = |option: &PermissionOption| match option.kind {
        PermissionKind::AllowOnce => Some(Decision::Allow),
        PermissionKind::AllowAlways => Some(Decision::AllowForSession),
        _ => None,
    };
    params
        .options
        .iter()
        .filter_map(|it| Some((Key::of(it.option_id.as_str()), decision(it)?)))
        .collect()
}

/// Reports the client's answer. Any answer other than one of the `allowing` options denies the
/// call.
pub fn read_answer(response: Response<'_>, allowing: &[(Key, Decision)], run: &mut Run) {
    let value = response.result.ok().and_then(|result| result.get("outcome")?.get("optionId"));
    let chosen = value.as_ref().and_then(|id| id.to_text()).map(|id| Key::of(id.as_str()));
    let allowed = allowing.iter().find(|(option, _)| Some(*option) == chosen);
    let decision = Some(allowed.map_or(Decision::Deny, |(_, decision)| *decision));
    let id = response.id.map(ToString::to_string).unwrap_or_default();
    run.answer_question(&id, HostAnswer { value, decision, args: None });
}
