//! Claude Code's requests to its host, and what the host sends.

use guestwire_protocol::WireForm;
use guestwire_protocol::claude::{
    Answer, CanUseToolRequest, ControlRequest, HostReply, Input, Permission, Request, Response,
};

use super::content::text_of;
use crate::model::{ActivityKind, Decision, WarningCode};
use crate::runs::{AskedCall, HostAnswer, Run};
use crate::systems::shared::fields::text_or;

pub fn read_sent(input: &Input, run: &mut Run) {
    match input {
        Input::Prompt(prompt) => {
            run.add_sent_prompt(prompt.uuid.as_deref(), &text_of(&prompt.message.content));
        }
        Input::ControlResponse(control) => _ = read_answer(&control.response, run),
        _ => {}
    }
}

/// Claude Code withdraws each request that it stops waiting for, and a sub-agent in the background
/// can wait through any number of runs.
pub fn read_request(control: &ControlRequest, run: &mut Run) {
    let id = control.request_id.as_str();
    match &control.request {
        Request::CanUseTool(request) => {
            let call = request.tool_use_id.as_ref().map(ToString::to_string);
            let tool = text_or(request.tool_name.as_ref(), "a tool");
            let (prompt, options) = wording(request, tool);
            let question = run.ask(ActivityKind::InputRequest {
                id: Some(id.into()),
                prompt,
                options,
                method: Some(control.request.tag().into()),
                timeout: None,
                call: call.clone(),
            });
            question.call =
                Some(AskedCall { id: call, tool: tool.into(), args: request.input.clone() });
            question.outlives_run = true;
        }
        request if request.is_from_host() => run.note_host_input(),
        _ => run.await_host(id).outlives_run = true,
    }
}

fn wording(request: &CanUseToolRequest, tool: &str) -> (String, Vec<String>) {
    match &request.questions()[..] {
        [] => (format!("Allow {tool}?"), vec!["allow".into(), "deny".into()]),
        [only] => (only.question.to_string(), only.labels().map(Into::into).collect()),
        several => {
            let texts: Vec<_> = several.iter().map(|it| it.question.as_str()).collect();
            (texts.join("\n"), Vec::new())
        }
    }
}

pub fn read_cancel(id: &str, run: &mut Run) {
    if !run.answer_question(id, HostAnswer::default()) && !run.has_host_input() {
        run.emit(ActivityKind::input_answer(id, None));
    }
}

/// On stdout, a response to one of Claude Code's own requests is the host's: an echo, or a line of a
/// log that mixes both directions.
pub fn read_response(response: &Response, run: &mut Run) {
    let is_hosts = run.questions().get(&response.request_id).is_some()
        && HostReply::from_json(response.to_json().as_str())
            .is_ok_and(|reply| read_answer(&reply, run));
    if let Some(error) = response.error.as_ref().filter(|_| !is_hosts) {
        run.warn(WarningCode::Guest, &format!("Claude Code refused a request: {error}"));
    }
}

/// Reports the host's answer, and returns whether its question was open.
fn read_answer(reply: &HostReply, run: &mut Run) -> bool {
    let call = run.questions().get(&reply.request_id).and_then(|question| question.call.as_ref());
    let is_question = call.is_some_and(|call| call.tool == CanUseToolRequest::QUESTION_TOOL);
    let value = reply.response.as_ref().map(WireForm::to_json);
    let answer = match &reply.response {
        Some(Answer::Permission(Permission::Allow(allow))) if is_question => {
            let value = allow.updated_input.as_ref().and_then(|input| input.get("answers"));
            HostAnswer { value, ..HostAnswer::default() }
        }
        _ if is_question => HostAnswer::default(),
        Some(Answer::Permission(Permission::Allow(allow))) => {
            let lasts = allow.updated_permissions.as_ref().is_some_and(|it| !it.is_empty());
            let decision = if lasts { Decision::AllowForSession } else { Decision::Allow };
            // An empty object leaves the arguments as they were.
            let args = allow.updated_input.clone().filter(|args| args.members().next().is_some());
            HostAnswer { value, decision: Some(decision), args }
        }
        // An error, or an answer that is not valid, fails the call as a denial does.
        _ => HostAnswer { value, decision: Some(Decision::Deny), args: None },
    };
    run.answer_question(&reply.request_id, answer)
}
