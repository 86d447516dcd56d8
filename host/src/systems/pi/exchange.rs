//! What the host sends to Pi in RPC mode, and what Pi does with its prompts.

use guestwire_protocol::pi::rpc::RequestId;
use guestwire_protocol::pi::{Command, Response, ui};
use guestwire_protocol::{Json, Text};

use super::life_cycle::{PromptAnswer, answer_to_prompt};
use crate::model::{Decision, Status};
use crate::runs::{HostAnswer, PromptStage, Reception, Run, SentPrompt};
use crate::systems::shared::fields::text_or;

pub fn read_command(command: &Command, run: &mut Run) {
    match command {
        Command::Prompt(prompt) => {
            run.add_sent_prompt(prompt.id.as_ref().map(spelled).as_deref(), &prompt.message);
        }
        Command::ExtensionUiResponse(answer) => read_answer(answer, run),
        _ => {}
    }
}

fn spelled(id: &RequestId) -> String {
    id.to_text().map_or_else(|| id.to_string(), String::from)
}

fn read_answer(answer: &ui::Answer, run: &mut Run) {
    let confirmed = answer.confirmed.and_then(|confirmed| Json::new(&confirmed).ok());
    let is_cancelled = answer.cancelled == Some(true);
    let value = answer.value.clone().map(Json::from).or(confirmed).filter(|_| !is_cancelled);
    let is_approval = run.questions().get(&answer.id).is_some_and(|it| it.call.is_some());
    let decision = is_approval.then_some(match answer.confirmed {
        Some(true) if !is_cancelled => Decision::Allow,
        _ => Decision::Deny,
    });
    run.answer_question(&answer.id, HostAnswer { value, decision, args: None });
}

/// Reads Pi's response to a prompt. `is_working` says whether a run is under way that the prompt
/// can have joined.
pub fn read_response(response: &Response, is_working: bool, run: &mut Run) {
    if response.tag() != "prompt" {
        return;
    }
    let Some(prompt) = take_prompt(response.id().as_ref().map(spelled).as_deref(), run) else {
        return;
    };
    match answer_to_prompt(response) {
        Some(PromptAnswer::Handled) => {
            let verdict = run.verdict(Status::Succeeded, "an extension handled the prompt");
            run.prompts().end_without_run(prompt, verdict, Reception::Handled);
        }
        Some(PromptAnswer::Refused) => {
            let error = response.error();
            let error = text_or(error.as_ref(), "no reason given");
            let verdict = run.verdict(Status::Failed, &format!("Pi refused the prompt: {error}"));
            run.prompts().end_without_run(prompt, verdict, Reception::Refused(error.into()));
        }
        _ if is_working => run.answer_prompt(prompt),
        _ => run.prompts().put_back(SentPrompt { stage: PromptStage::MayRun, ..prompt }),
    }
}

/// Takes a response of which only the id could be read. If it was to a prompt, a run may follow.
pub fn lose_response(id: Option<Text>, run: &mut Run) {
    let is_meant = |prompt: &&mut SentPrompt| id.is_some() && prompt.id.as_deref() == id.as_deref();
    if let Some(prompt) = run.prompts().iter_mut().find(is_meant) {
        prompt.stage = PromptStage::MayRun;
    }
}

pub fn start_run(run: &mut Run) {
    while let Some(prompt) = run.prompts().take(|prompt| prompt.stage == PromptStage::MayRun) {
        run.answer_prompt(prompt);
    }
}

/// The prompt with this id, or else the oldest that has had no response.
fn take_prompt(id: Option<&str>, run: &mut Run) -> Option<SentPrompt> {
    let is_new = |prompt: &SentPrompt| prompt.stage == PromptStage::Sent;
    let prompts = run.prompts();
    prompts
        .take(|prompt| is_new(prompt) && prompt.id.as_deref() == id)
        .or_else(|| prompts.take(is_new))
}
