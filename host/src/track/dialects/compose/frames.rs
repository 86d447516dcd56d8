//! agent-compose's stream frames: the last `result` or `error` decides.

use guestwire_codecs::Fault;
use guestwire_protocol::compose::codex::{self, Item, ItemStatus};
use guestwire_protocol::compose::{
    CommandResult, OutputFrame, OutputSource, ProviderEvent, ResultFrame, StopReason,
    TurnCompletedFrame,
};
use guestwire_protocol::{AnyRecord, Json, Text, WireForm};

use super::{agent_verdict, command_verdict};
use crate::outcome::clip;
use crate::track::dialects::{Circumstances, Dialect, Progress, Verdict};
use crate::track::run::{Identity, MAX_OPEN_STEPS, Run, words};
use crate::track::speech::{Speech, Voice};
use crate::{Level, Pipe, Status, StepKind, StepStatus, Usage};

#[derive(Debug, Default)]
pub(in crate::track::dialects) struct Frames {
    speech: Speech,
    turns: u64,
    /// Whether this turn's answer has been given in pieces.
    has_spoken: bool,
    /// Whether the last frame was `stdout` or `stderr`, which the next `output` frame repeats.
    after_chunk: bool,
    /// The Codex message whose cumulative text is being followed.
    codex_message: Option<Text>,
    open_calls: Vec<String>,
    last: Option<Verdict>,
    has_result: bool,
}

impl Frames {
    fn enter_turn(&mut self, run: &mut Run) {
        if !run.has_step(StepKind::Turn, ()) {
            (self.turns, self.has_spoken) = (self.turns + 1, false);
            run.start_step(StepKind::Turn, (), &format!("turn {}", self.turns));
        }
    }

    fn end_turn(&mut self, answer: Option<&str>, status: StepStatus, run: &mut Run) {
        self.has_spoken |= self.speech.has_text();
        self.speech.end(answer, run);
        if let Some(answer) = answer.filter(|_| !self.has_spoken) {
            run.say(answer);
        }
        run.end_step(StepKind::Turn, (), status);
        self.open_calls.clear();
    }

    fn complete_turn(&mut self, turn: &TurnCompletedFrame, run: &mut Run) {
        self.enter_turn(run);
        let status = match turn.stop_reason {
            Some(StopReason::Cancelled) => StepStatus::Unfinished,
            Some(StopReason::Error) => StepStatus::Failed("the agent stopped with an error".into()),
            _ => StepStatus::Succeeded,
        };
        self.end_turn(turn.final_text.as_deref(), status, run);
    }

    fn read_event(&mut self, event: &ProviderEvent, run: &mut Run) {
        self.enter_turn(run);
        match event {
            ProviderEvent::Output(piece) => self.speech.piece(Voice::Text, &piece.text, run),
            ProviderEvent::TurnStarted(_) => _ = run.tools(),
            ProviderEvent::TurnCompleted(it) => {
                it.usage.iter().for_each(|usage| run.spend(codex_usage(usage), None, None))
            }
            ProviderEvent::ItemStarted(it) => self.read_item(&it.item, false, run),
            ProviderEvent::ItemUpdated(it) => self.read_item(&it.item, false, run),
            ProviderEvent::ItemCompleted(it) => self.read_item(&it.item, true, run),
            ProviderEvent::Error(it) => {
                run.warn(words(it.message.as_ref(), "Codex reported an error"))
            }
            // An `error` frame repeats `turn.failed`.
            _ => {}
        }
    }

    fn read_item(&mut self, item: &Item, is_final: bool, run: &mut Run) {
        let argument = |key| item.get(key).map(|value| Json::object([(key, value)]));
        let (name, args, output, status) = match item {
            Item::AgentMessage(it) => {
                return self.follow(item.id(), Voice::Text, &it.text, is_final, run);
            }
            Item::Reasoning(it) => {
                return self.follow(item.id(), Voice::Reasoning, &it.text, is_final, run);
            }
            Item::Error(it) if is_final => {
                return run.warn(words(it.message.as_ref(), "Codex reported an error"));
            }
            Item::TodoList(it) => {
                let line = |todo: &codex::Todo| {
                    format!(
                        "[{}] {}",
                        if todo.completed == Some(true) { 'x' } else { ' ' },
                        todo.text
                    )
                };
                return run
                    .log(Level::Info, it.items.iter().map(line).collect::<Vec<_>>().join("\n"));
            }
            Item::CommandExecution(it) => (
                item.tag(),
                argument("command"),
                it.aggregated_output.as_ref().map(Text::to_string),
                &it.status,
            ),
            Item::FileChange(it) => (item.tag(), argument("changes"), None, &it.status),
            Item::McpToolCall(it) => (
                words(it.tool.as_ref(), item.tag()),
                it.arguments.clone(),
                it.result.as_ref().map(Json::to_string),
                &it.status,
            ),
            Item::WebSearch(_) => (item.tag(), argument("query"), None, &None),
            _ => return,
        };
        let id = clip(&item.id().unwrap_or_default());
        if !self.open_calls.contains(&id) {
            run.start_tool(&id, Some(name), args, None);
        }
        self.open_calls.retain(|open| *open != id);
        if is_final {
            run.end_tool(&id, Some(name), output, *status == Some(ItemStatus::Failed), None);
        } else {
            run.tool_progress(&id, output.unwrap_or_default());
            self.open_calls.truncate(MAX_OPEN_STEPS);
            self.open_calls.insert(0, id);
        }
    }

    /// Codex repeats all of a message's text in each of its events.
    fn follow(
        &mut self,
        id: Option<Text>,
        voice: Voice,
        text: &Text,
        is_final: bool,
        run: &mut Run,
    ) {
        if self.codex_message != id {
            self.speech.end(None, run);
            self.codex_message = id;
        }
        let mut whole = text.clone();
        if !is_final {
            whole.split_off_open_pair();
        }
        self.speech.catch_up(voice, &whole, run);
        self.has_spoken |= self.speech.has_text();
        if is_final {
            self.speech.end(matches!(voice, Voice::Text).then_some(text.as_str()), run);
        }
    }

    fn read_result(&mut self, result: &ResultFrame, run: &mut Run) -> Verdict {
        match result {
            ResultFrame::Agent(it) => {
                self.speech.end(None, run);
                match it.final_text.as_deref().filter(|text| !text.is_empty()) {
                    Some(text) if run.has_answer() => run.set_answer(text),
                    text => run.say(text.unwrap_or_default()),
                }
                agent_verdict(&it.stop_reason, run)
            }
            // A result that lacks `exitCode` is still a command's if it says how that ended.
            other if other.get("success").is_some() => {
                let fields = other
                    .to_json()
                    .members()
                    .filter(|(key, _)| !["v", "seq", "type"].contains(&key.as_str()))
                    .collect::<Vec<_>>();
                match CommandResult::from_json(Json::object(fields).as_str()) {
                    Ok(result) => command_verdict(result, run),
                    Err(_) => run.unreadable("the result"),
                }
            }
            ResultFrame::Bare(it) => agent_verdict(&it.stop_reason, run),
            _ => run.unreadable("the result"),
        }
    }
}

/// Codex counts cached tokens as part of its input.
pub(in crate::track::dialects) fn codex_usage(usage: &codex::Usage) -> Usage {
    let input = usage
        .input_tokens
        .map(|input| input.saturating_sub(usage.cached_input_tokens.unwrap_or(0)));
    Usage {
        input,
        output: usage.output_tokens,
        cache_read: usage.cached_input_tokens,
        cache_write: usage.cache_write_input_tokens,
        cost: None,
    }
}

impl Dialect for Frames {
    fn begins_run(&self, record: &AnyRecord) -> bool {
        matches!(record, AnyRecord::ComposeFrames(OutputFrame::Started(_)))
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::ComposeFrames(frame) = record else { return };
        let is_repeat = std::mem::replace(
            &mut self.after_chunk,
            matches!(frame, OutputFrame::Stdout(_) | OutputFrame::Stderr(_)),
        );
        match frame {
            OutputFrame::Started(it) => {
                run.begin_as(&Identity {
                    id: it.thread_id.as_deref(),
                    name: it.provider.as_ref().map(|it| it.as_str()),
                    ..Identity::default()
                });
            }
            OutputFrame::AgentEvent(it) => self.read_event(&it.event, run),
            OutputFrame::AgentTurnCompleted(turn) => self.complete_turn(turn, run),
            OutputFrame::Stdout(it) => run.output(Pipe::Stdout, it.text.to_string()),
            OutputFrame::Stderr(it) => run.output(Pipe::Stderr, it.text.to_string()),
            OutputFrame::Output(it) if !is_repeat => {
                run.output(
                    if it.source == Some(OutputSource::Stderr) {
                        Pipe::Stderr
                    } else {
                        Pipe::Stdout
                    },
                    it.text.to_string(),
                );
            }
            OutputFrame::Result(result) => {
                run.begin();
                (self.last, self.has_result) = (Some(self.read_result(result, run)), true);
            }
            OutputFrame::Error(it) => {
                let message = words(it.message.as_ref(), "the guest reported an error");
                run.error(message);
                self.end_turn(None, StepStatus::Failed(clip(message)), run);
                self.last = Some(run.verdict(Status::Failed, message));
            }
            _ => {}
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        if let Some(tag @ ("result" | "error")) = fault.tag() {
            self.last = Some(run.unreadable(&format!("the last `{tag}` frame")));
        }
    }

    fn progress(&self) -> Progress {
        Progress::ended_if(self.has_result)
    }

    fn conclude(&mut self, _: &Circumstances, run: &mut Run) -> Verdict {
        self.speech.end(None, run);
        std::mem::take(self)
            .last
            .unwrap_or_else(|| Verdict::no_ending("a `result` or `error` frame"))
    }
}
