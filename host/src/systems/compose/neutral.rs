//! The provider-neutral events of one turn. They have one shape, but each provider fills it in its own way.

use guestwire_protocol::compose::{
    CompactionPhase, NeutralEvent, Provider, ProviderError, Retry, Scope, Severity, StepEnd,
    StepStopReason, TokenUsage, ToolCall, ToolResult, ToolStatus,
};
use guestwire_protocol::{Json, codex, pi};

use crate::model::{Level, StepKind, StepStatus, Usage, WarningCode, clip};
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};
use crate::systems::shared::codex::{MAX_OPEN_CALLS, checklist, report_untyped};
use crate::systems::shared::fields::{checked_usage, is_ill_typed, text_or};
use crate::systems::shared::message::{Channel, StreamedMessage};
use crate::systems::shared::pi_reports::retry;

/// The stop reasons with which providers report the model's output limit.
const OUTPUT_LIMITS: [&str; 5] =
    ["length", "max-tokens", "max_tokens", "max_output_tokens", "MAX_TOKENS"];

#[derive(Debug, Clone, Default)]
pub struct Turn {
    message: StreamedMessage,
    has_text: bool,
    open_calls: Recent<OpenCall, MAX_OPEN_CALLS>,
    /// Whether the current model call has reported its tokens, so that the model has finished.
    has_model_finished: bool,
    /// What the turn's usage activities add up to. A report of wider scope repeats it.
    counted: Usage,
    /// Codex's total for its thread. It is counted at the turn's end, which names the thread.
    pub thread_total: Option<codex::Usage>,
    /// Whether the last event was the first of the two that dsh writes for a retry.
    awaits_repeated_retry: bool,
    /// The last `error` event, which the `error` frame of a failed turn repeats.
    pub last_error: Option<String>,
    /// Whether the model's last reply stopped at its output limit.
    pub is_at_output_limit: bool,
}

#[derive(Debug, Clone)]
struct OpenCall {
    id: String,
    name: String,
    parent: Option<String>,
    /// Claude announces a call before its arguments are whole, so its start waits for those.
    is_reported: bool,
}

impl OpenCall {
    fn report(&mut self, args: Option<Json>, run: &mut Run) {
        if !std::mem::replace(&mut self.is_reported, true) {
            run.start_tool(&self.id, Some(&self.name), args, self.parent.as_deref());
        }
    }
}

impl Turn {
    /// Whether any of the agent's text has been emitted.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn read(&mut self, event: &NeutralEvent, provider: Option<&Provider>, run: &mut Run) {
        let is_repeated_retry = std::mem::take(&mut self.awaits_repeated_retry);
        run.count_tools();
        match event {
            NeutralEvent::StepStart(_) => {
                self.message.end(None, run);
                (self.has_model_finished, self.is_at_output_limit) = (false, false);
                run.start_step(StepKind::ModelCall, (), "model");
            }
            NeutralEvent::StepEnd(end) => self.end_step(end, run),
            NeutralEvent::TextDelta(piece) => {
                self.message.piece(Channel::Text, &piece.text, run);
                self.has_text |= self.message.has_text();
            }
            NeutralEvent::ReasoningDelta(piece) => {
                self.message.piece(Channel::Reasoning, &piece.text, run);
            }
            NeutralEvent::ToolCall(call) => self.read_call(call, provider, run),
            NeutralEvent::ToolResult(result) => self.read_result(result, provider, run),
            NeutralEvent::Todo(plan) => run.log(Level::Info, checklist(&plan.items)),
            NeutralEvent::Usage(tokens) => self.read_usage(tokens, run),
            NeutralEvent::Retry(_) if is_repeated_retry => {}
            NeutralEvent::Retry(Retry { attempt, max_attempts, message, .. }) => {
                self.awaits_repeated_retry = provider == Some(&Provider::Dsh);
                let attempt = attempt.filter(|attempt| *attempt > 0);
                run.emit(retry(attempt, *max_attempts, None, message.as_ref()));
            }
            NeutralEvent::Compaction(compaction) => {
                if !run.has_step(StepKind::Compaction, ()) {
                    run.start_step(StepKind::Compaction, (), "compaction");
                }
                if compaction.phase != CompactionPhase::Start {
                    run.end_step(StepKind::Compaction, (), StepStatus::Succeeded);
                }
            }
            NeutralEvent::Error(error) => self.read_error(error, run),
            other => report_untyped(other, run),
        }
    }

    /// Emits what is left of the turn's message and calls.
    pub fn end(&mut self, run: &mut Run) {
        self.message.end(None, run);
        for mut call in self.open_calls.drain() {
            call.report(None, run);
        }
    }

    fn end_step(&mut self, end: &StepEnd, run: &mut Run) {
        let raw_reason = end.raw_stop_reason.as_deref();
        let is_at_limit = end.stop_reason == Some(StepStopReason::MaxTokens)
            || raw_reason.is_some_and(|reason| OUTPUT_LIMITS.contains(&reason));
        // An earlier step's words are not the answer of a reply that was cut off.
        if is_at_limit && run.has_step(StepKind::ModelCall, ()) && !self.message.has_text() {
            run.set_answer(None);
        }
        self.message.end(None, run);
        if is_at_limit && !std::mem::replace(&mut self.is_at_output_limit, true) {
            run.hit_output_limit();
        }
        let status = match end.stop_reason {
            Some(StepStopReason::Error) => StepStatus::Failed("the model call failed".into()),
            Some(StepStopReason::Cancelled) => StepStatus::Unfinished,
            _ => StepStatus::Succeeded,
        };
        let reason = raw_reason.or(end.stop_reason.as_ref().map(StepStopReason::as_str));
        run.end_model_call((), status, reason);
    }

    fn read_call(&mut self, call: &ToolCall, provider: Option<&Provider>, run: &mut Run) {
        self.message.end(None, run);
        // dsh keeps its step open while the tools run.
        if self.has_model_finished {
            run.end_model_call((), StepStatus::Succeeded, None);
        }
        let is_codex = provider == Some(&Provider::Codex);
        let (name, args) = name_and_args(call, is_codex);
        let key = Key::of(call.id.as_str());
        let mut open = self.open_calls.remove(key).unwrap_or_else(|| OpenCall {
            id: clip(&call.id),
            name: clip(name),
            parent: call.parent_tool_use_id.as_deref().map(clip),
            is_reported: false,
        });
        let is_search = is_codex && name == "web_search";
        let is_over = matches!(call.status, Some(ToolStatus::Completed | ToolStatus::Failed));
        // A search's query comes only with its end.
        if is_over || (args.is_some() && !is_search) {
            open.report(args, run);
        }
        if is_search && is_over {
            let is_error = call.status == Some(ToolStatus::Failed);
            run.end_tool(&open.id, ToolEnd { name: Some(name), is_error, ..ToolEnd::default() });
        } else if let Some(mut oldest) = self.open_calls.insert(key, open) {
            oldest.report(None, run);
        }
    }

    fn read_result(&mut self, result: &ToolResult, provider: Option<&Provider>, run: &mut Run) {
        let mut call = self.open_calls.remove(Key::of(result.id.as_str()));
        if let Some(call) = &mut call {
            call.report(None, run);
        }
        if is_ill_typed(result.ok, result, "ok") {
            run.warn(WarningCode::CallsMissing, "whether a tool call failed could not be read");
        }
        let end = ToolEnd {
            name: call.as_ref().map(|call| call.name.as_str()),
            output: run.content(|| output_of(result, provider)),
            is_error: result.ok == Some(false),
            millis: None,
        };
        run.end_tool(&clip(&result.id), end);
    }

    fn read_usage(&mut self, tokens: &TokenUsage, run: &mut Run) {
        checked_usage(Some(tokens), tokens, "", run);
        self.has_model_finished = true;
        let reported = Usage {
            input: tokens.input_tokens,
            output: tokens.output_tokens,
            cache_read: tokens.cached_tokens,
            cache_write: tokens.cache_write_tokens,
            cost: tokens.cost_usd,
        };
        let usage = match tokens.scope {
            Some(Scope::Turn) => return self.thread_total = Some(codex_total(tokens)),
            Some(Scope::Run) => reported.beyond(self.counted),
            _ => reported,
        };
        run.set_model(tokens.model.as_deref());
        if tokens.scope != Some(Scope::Run) || !usage.is_nothing() {
            self.counted += usage;
            run.add_usage(usage, None, tokens.model.as_deref());
        }
    }

    fn read_error(&mut self, error: &ProviderError, run: &mut Run) {
        let message = text_or(error.message.as_ref(), "the provider reported an error");
        if error.severity == Some(Severity::Warning) {
            return run.warn(WarningCode::Guest, message);
        }
        run.error(message);
        self.last_error = Some(clip(message));
    }
}

/// Codex's calls get the names and arguments that they have in its own events, and so in earlier frames.
fn name_and_args(call: &ToolCall, is_codex: bool) -> (&str, Option<Json>) {
    let name = text_or(call.name.as_ref(), "tool");
    let command = || Some(Json::object([("command", call.command.clone()?.into())]));
    let changes = || Some(Json::object([("changes", call.changes.clone()?)]));
    let name = match name {
        "shell" if is_codex => "command_execution",
        "apply_patch" if is_codex => "file_change",
        _ if is_codex => name.split_once('/').map_or(name, |(_server, tool)| tool),
        _ => name,
    };
    (name, call.input.clone().or_else(command).or_else(changes))
}

fn output_of(result: &ToolResult, provider: Option<&Provider>) -> Option<String> {
    let output = result.output.as_ref().filter(|text| !text.is_empty() || result.error.is_none());
    let output = output.or(result.error.as_ref())?;
    let of_pi = (provider == Some(&Provider::Pi)).then(|| pi::ToolResult::from_json(output).ok());
    Some(of_pi.flatten().map_or_else(|| output.to_string(), |result| result.text().into()))
}

/// The total as Codex wrote it. The runtime has taken the cache's reads off the input, but not its writes.
fn codex_total(tokens: &TokenUsage) -> codex::Usage {
    let mut total = codex::Usage::new();
    let cached = tokens.cached_tokens.unwrap_or(0);
    total.input_tokens = tokens.input_tokens.map(|input| input.saturating_add(cached));
    total.output_tokens = tokens.output_tokens;
    total.cached_input_tokens = tokens.cached_tokens;
    total.cache_write_input_tokens = tokens.cache_write_tokens;
    total
}
