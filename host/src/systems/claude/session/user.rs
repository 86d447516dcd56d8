//! The `user` entries: prompts, commands, tool results, and what Claude Code says in the user's name.

use std::time::Duration;

use guestwire_protocol::claude::UserEntry;
use guestwire_protocol::{Text, Timestamp};

use super::cue::{Cue, Effect};
use super::lineage::Place;
use super::turn::{Question, Turn};
use super::{SavedSession, SessionFile, agent_at, log};
use crate::model::{Cause, Level, Status};
use crate::recent::Key;
use crate::runs::Run;
use crate::systems::claude::content::{text_of, tool_results};
use crate::systems::claude::markup::UserText;

/// Prompts that waited in the queue are saved within this time of each other, and get one reply.
const SENT_TOGETHER: Duration = Duration::from_secs(1);

impl SavedSession {
    pub(super) fn user_begins_another(&self, entry: &UserEntry, place: Place<'_>) -> bool {
        let Some(text) = text_in(entry) else { return false };
        if is_instruction(entry, &text) {
            return self.cue_effect == Some(Effect::AwaitsGoal);
        }
        match (text, &self.turn) {
            (UserText::Prompt(_), Turn::Asked(Question::Prompt { uuid, time })) => {
                let now = entry.timestamp.as_ref().and_then(Timestamp::instant);
                let wait = now.zip(*time).and_then(|(now, then)| now.duration_since(then).ok());
                let follows = uuid.is_some() && *uuid == place.parent_uuid.map(Key::of);
                entry.is_meta != Some(true)
                    && !(follows && wait.is_some_and(|wait| wait < SENT_TOGETHER))
            }
            (UserText::Prompt(_), Turn::Asked(Question::Notice))
            | (UserText::Notice { .. }, Turn::Asked(_) | Turn::Working) => false,
            (UserText::Prompt(_), _) => entry.is_meta != Some(true),
            (UserText::Notice { .. }, _) => true,
            _ => false,
        }
    }

    pub(super) fn read_user(
        &mut self,
        entry: &UserEntry,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        file.replies.note_input();
        let time = entry.timestamp.as_ref();
        let Some(text) = text_in(entry) else { return self.read_results(entry, place, file, run) };
        if is_instruction(entry, &text) {
            return self.read_instruction(text, time, place, file, run);
        }
        match text {
            UserText::Prompt(_) if entry.is_meta == Some(true) => return,
            UserText::Prompt(_) | UserText::Notice { .. } => {
                run.set_timestamp(time);
                let question = match text {
                    UserText::Notice { .. } => Question::Notice,
                    _ => Question::Prompt { uuid: place.uuid.map(Key::of), time: run.time() },
                };
                self.ask(&text.into_prompt().unwrap_or_default(), question, place, file, run);
            }
            UserText::Command(command) => {
                let is_idle = !matches!(self.turn, Turn::Asked(_) | Turn::Working);
                return self.read_command(command, is_idle, time, place, file, run);
            }
            UserText::Output(output) => return log(&output, run),
            // Between turns, an interrupt stops a command rather than a run.
            UserText::Interrupt if self.is_between_turns() => return,
            UserText::Interrupt => {
                run.set_timestamp(time);
                self.turn = Turn::Over(run.verdict(Status::Cancelled, "the run was interrupted"));
            }
            UserText::HookFeedback if self.turn.has_begun() => {
                run.set_timestamp(time);
                log(&text_of(&entry.message.content), run);
                (self.turn, self.cue_effect) = (Turn::Working, None);
            }
            UserText::Blocked => {
                self.block(&text_of(&entry.message.content), time, place, file, run)
            }
            UserText::HookFeedback | UserText::Context => return,
        }
        self.model_calls.note_input(run);
    }

    fn ask(
        &mut self,
        prompt: &str,
        question: Question,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        file.cue.take_if(|(agent, _)| *agent == agent_at(place));
        let is_under_way = matches!(self.turn, Turn::Working);
        self.begin(place, file, run);
        if file.lineage.branches_at(place) {
            run.branch();
        }
        run.prompt_with_id(prompt, place.uuid.map(Text::as_str));
        if !is_under_way {
            self.turn = Turn::Asked(question);
        }
    }

    fn read_results(
        &mut self,
        entry: &UserEntry,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        if !self.turn.has_stopped() {
            run.set_timestamp(entry.timestamp.as_ref());
        }
        self.model_calls.note_input(run);
        for result in tool_results(&entry.message.content) {
            if !self.turn.has_begun() {
                self.begin(place, file, run);
            }
            if self.tools.end(result, run) && !self.turn.has_stopped() {
                (self.turn, self.cue_effect) = (Turn::Working, None);
            }
        }
    }

    /// Takes text that Claude Code wrote for the model, such as a skill or a scheduled prompt.
    fn read_instruction(
        &mut self,
        text: UserText,
        time: Option<&Timestamp>,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        let command = file.cue.as_ref().filter(|(agent, _)| *agent == agent_at(place));
        match command {
            Some((_, cue)) if cue.is_goal() && !self.turn.has_begun() => {
                self.begin(place, file, run);
                self.turn = Turn::Asked(Question::Prompt { uuid: None, time: None });
            }
            _ if self.cue_effect.is_some() => self.cue_effect = Some(Effect::StartsRun),
            _ if self.is_between_turns() => {
                let cue = Cue::new(text.into_prompt().unwrap_or_default(), place, time);
                self.set_cue(Effect::StartsRun, cue, place, file);
            }
            _ => {}
        }
    }

    pub(super) fn read_command(
        &mut self,
        command: String,
        is_idle: bool,
        time: Option<&Timestamp>,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        let cue = Cue::new(command, place, time);
        // A goal is shown as the prompt of its run.
        if !cue.is_goal() {
            log(&cue.text, run);
        }
        if let Some(effect) = cue.effect_of_command(is_idle) {
            self.set_cue(effect, cue, place, file);
        }
    }

    /// Reports that a hook kept the prompt from the model.
    pub(super) fn block(
        &mut self,
        reason: &str,
        time: Option<&Timestamp>,
        place: Place<'_>,
        file: &mut SessionFile,
        run: &mut Run,
    ) {
        if !matches!(self.turn, Turn::NotBegun | Turn::Asked(_)) {
            return run.log(Level::Warning, reason);
        }
        run.set_timestamp(time);
        file.cue = None;
        self.begin(place, file, run);
        run.error(reason);
        self.turn = Turn::Over(run.verdict(Status::Failed, reason).with_cause(Cause::Refused));
    }
}

/// What the text of `entry` is. `None` for tool results and summaries.
fn text_in(entry: &UserEntry) -> Option<UserText> {
    let content = &entry.message.content;
    let is_text = entry.is_compact_summary != Some(true) && tool_results(content).next().is_none();
    is_text.then(|| UserText::of(&text_of(content)))
}

/// Whether `text` is what Claude Code tells the model to do, as against a caveat on local commands.
fn is_instruction(entry: &UserEntry, text: &UserText) -> bool {
    entry.is_meta == Some(true)
        && matches!(text, UserText::Prompt(text) if !text.starts_with("Caveat: "))
}
