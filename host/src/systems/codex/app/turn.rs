//! One run: the turn that the user has started, the turns of its sub-agents, and their tokens.

use guestwire_protocol::codex::app::{
    Counts, ErrorParams, ItemParams, Message, TokenUsageParams, Turn, TurnStatus,
};
use guestwire_protocol::rpc::RpcError;
use guestwire_protocol::{Text, codex};

use super::items::{Items, Speaker};
use super::server::{Server, key_of};
use crate::model::{ActivityKind, Level, Status, StepKind, WarningCode, clip};
use crate::recent::{Key, Recent};
use crate::runs::{Identity, KnownBy, MAX_OPEN_STEPS, Phase, Run, Spending, Verdict};
use crate::systems::codex::failure::failed_turn;
use crate::systems::shared::codex::{ItemState, usage};
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{self, Place, RunNumber};

#[derive(Debug, Clone, Default)]
pub struct RootTurn {
    number: RunNumber,
    id: Option<Key>,
    thread: String,
    has_host: bool,
    items: Items,
    /// The turns of sub-agents that have not ended.
    sub_agents: Recent<(), MAX_OPEN_STEPS>,
    /// The threads whose model has written since their total last rose.
    unreported: Recent<(), MAX_OPEN_STEPS>,
    verdict: Option<Verdict>,
}

impl RootTurn {
    /// The run's phase. A command or a sub-agent can outlast the turn, and still belongs to it, but
    /// a host that sends prompts is not kept waiting for a command.
    pub fn phase(&self) -> Phase {
        match self.verdict {
            None => Phase::Working,
            Some(_)
                if (self.items.has_open_calls() && !self.has_host)
                    || !self.sub_agents.is_empty() =>
            {
                Phase::Trailing
            }
            Some(_) => Phase::Closed,
        }
    }

    fn begin(&mut self, thread: Option<&str>, server: &mut Server, run: &mut Run) {
        (self.number, self.thread) = (server.open_run(), thread.map(clip).unwrap_or_default());
        let settings = thread.and_then(|thread| server.settings(thread));
        let model = settings.and_then(|it| it.model.as_deref());
        run.begin_as(&Identity { model, ..Identity::of(thread) });
        run.set_project(settings.and_then(|it| it.project.as_deref()));
    }

    pub fn items(&self) -> &Items {
        &self.items
    }

    /// Reports a failed run for a refused request that a prompt depends on.
    pub fn refuse(&mut self, error: &RpcError, server: &mut Server, run: &mut Run) {
        self.begin(None, server, run);
        self.verdict = Some(rpc::failure(error, run));
        server.close_run(self.number);
    }

    pub fn read(
        &mut self,
        message: &Message,
        (thread, turn): (&Text, &Text),
        place: Place,
        server: &mut Server,
        run: &mut Run,
    ) {
        let key = key_of(turn);
        if place == Place::New {
            self.begin(Some(thread), server, run);
            (self.id, self.has_host) = (Some(key), server.has_stdin);
            for id in server.accepted.remove(key).unwrap_or_default() {
                if let Some(prompt) = rpc::take_prompt(&id, run) {
                    run.answer_prompt(prompt);
                }
            }
            if !server.has_start || !matches!(message, Message::TurnStarted(_)) {
                rpc::warn_of_missing_start(run);
            }
        }
        let speaker = if self.id == Some(key) { Speaker::Root } else { Speaker::SubAgent };
        if !server.has_started(turn) {
            server.add_turn(turn, self.number);
            if speaker == Speaker::SubAgent {
                self.sub_agents.insert(key, ());
                run.start_parallel_step(StepKind::Agent, key, thread);
            }
        }
        run.enter_step(StepKind::Agent, key);
        match message {
            Message::ItemStarted(note) => self.start_item(&note.params, speaker, server, run),
            Message::ItemCompleted(note) => {
                _ = self.items.read(&note.params, ItemState::Completed, speaker, server, run)
            }
            Message::MessageDelta(note) if speaker == Speaker::Root => {
                self.items.read_text(&note.params, run)
            }
            Message::TokenUsage(note) => self.read_tokens(&note.params, server, run),
            Message::Error(note) => read_error(&note.params, run),
            Message::Plan(note) => {
                let steps = note.params.plan.iter().map(|it| (&it.step, it.status.as_ref()));
                run.log(Level::Info, rpc::checklist(steps));
            }
            Message::Rerouted(note) => {
                server.set_model(thread, Some(&note.params.to_model));
                run.set_model(
                    Some(note.params.to_model.as_str()).filter(|_| speaker == Speaker::Root),
                );
            }
            Message::TurnCompleted(note) => self.end(&note.params.turn, speaker, run),
            _ => {}
        }
        if self.phase() == Phase::Closed {
            server.close_run(self.number);
        }
    }

    fn start_item(
        &mut self,
        params: &ItemParams,
        speaker: Speaker,
        server: &mut Server,
        run: &mut Run,
    ) {
        if self.items.read(params, ItemState::Open, speaker, server, run) {
            self.unreported.insert(key_of(&params.thread_id), ());
        }
    }

    fn read_tokens(&mut self, params: &TokenUsageParams, server: &mut Server, run: &mut Run) {
        if spend(params, Some(&self.thread), server, run) {
            self.unreported.remove(key_of(&params.thread_id));
        }
    }

    fn end(&mut self, turn: &Turn, speaker: Speaker, run: &mut Run) {
        let error = present(&turn.error);
        let verdict = match turn.status {
            TurnStatus::Completed => run.verdict(Status::Succeeded, "the turn completed"),
            TurnStatus::Interrupted => run.verdict(Status::Cancelled, "the turn was interrupted"),
            _ => failed_turn(
                error.map(|it| &it.message),
                error.and_then(|it| present(&it.codex_error_info)),
                run,
            ),
        };
        if speaker == Speaker::SubAgent {
            self.sub_agents.remove(key_of(&turn.id));
            return run.end_step(StepKind::Agent, key_of(&turn.id), verdict.step_status());
        }
        if verdict.is_success() && !run.has_answer() {
            run.warn(WarningCode::AnswerInDoubt, "the turn ended with no answer");
        }
        run.set_duration(turn.duration_ms.flatten());
        self.verdict.get_or_insert(verdict);
    }

    pub fn judge(self, run: &mut Run) -> Verdict {
        run.count_tools();
        if !self.unreported.is_empty() || (self.id.is_some() && !run.has_usage()) {
            let warning = "Codex did not report the tokens of the last model call";
            run.warn_of_ending(WarningCode::TokensMissing, warning);
        }
        self.verdict.unwrap_or_else(|| Verdict::no_ending("`turn/completed`"))
    }
}

fn read_error(params: &ErrorParams, run: &mut Run) {
    let error = &params.error;
    if params.will_retry == Some(true) {
        let error = Some(clip(present(&error.additional_details).unwrap_or(&error.message)));
        run.emit(ActivityKind::Retry { attempt: None, max_attempts: None, delay: None, error });
    } else {
        run.error(&error.message);
    }
}

/// The same counts as `codex exec` writes them.
fn exec_usage(counts: &Counts) -> codex::Usage {
    let mut tokens = codex::Usage::default();
    (tokens.input_tokens, tokens.output_tokens) =
        (Some(counts.input_tokens), Some(counts.output_tokens));
    tokens.cached_input_tokens = counts.cached_input_tokens;
    tokens.cache_write_input_tokens = counts.cache_write_input_tokens;
    tokens
}

/// Reports how much a thread's total has grown, and returns whether it has. A sub-agent that names
/// no model has that of the thread `root`.
pub fn spend(
    params: &TokenUsageParams,
    root: Option<&str>,
    server: &mut Server,
    run: &mut Run,
) -> bool {
    let (thread, tokens) = (key_of(&params.thread_id), &params.token_usage);
    let is_first = !server.totals.has(thread);
    let Some(gain) = server.totals.gain(Some(thread), &exec_usage(&tokens.total)) else {
        // A context overflow sets the total to zero.
        server.totals.reset(thread);
        return false;
    };
    // The total of a turn that did not start in this stream is what a resumed thread starts from.
    if gain.usage.tokens() == 0 || !server.has_started(&params.turn_id) {
        return false;
    }
    let last = tokens.last.as_ref().map_or(0, |last| usage(&exec_usage(last)).tokens());
    if is_first && (1..gain.total.tokens()).contains(&last) {
        let warning =
            "the thread's first total is more than one call's, so it can include earlier turns";
        run.warn(WarningCode::IncludesPast, warning);
    }
    let own = server.settings(&params.thread_id);
    let settings = || own.into_iter().chain(root.and_then(|root| server.settings(root)));
    run.spend(Spending {
        usage: gain.usage,
        provider: settings().find_map(|it| it.provider.as_deref()),
        model: settings().find_map(|it| it.model.as_deref()),
        known_by: KnownBy::Id(&format!("{}/{}", params.turn_id, gain.total.tokens())),
        ..Spending::default()
    });
    true
}
