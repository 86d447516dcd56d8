//! The session machine. Times are milliseconds since the agent's start.

use std::collections::HashMap;
use std::time::Duration;

use guestwire_host::machine::{
    self, Action, Answer, Ask, AskForm, Input, Limits, Machine, Output, Prompt, PromptLimits,
    SessionOptions, ToolKind, Transport, TurnId, Wiring,
};
use guestwire_host::{Budget, Exit, Follower, StopSignal, Update};
use guestwire_protocol::{Format, Json, Text};
use wasm_bindgen::prelude::*;

use crate::options::Options;
use crate::reader::pipe_of;

/// The arguments that an agent must be started with.
#[wasm_bindgen]
pub fn session_arguments(format: &str, resume: Option<String>) -> Result<Vec<String>, JsError> {
    Ok(machine::session_arguments(format.parse()?, resume.as_deref())?)
}

#[wasm_bindgen]
pub struct Session {
    machine: Machine,
    turns: HashMap<u32, TurnId>,
    asks: HashMap<u32, Ask>,
    last_ask: u32,
}

fn time(millis: f64) -> Duration {
    Duration::try_from_secs_f64(millis / 1000.0).unwrap_or(Duration::MAX)
}

fn budget(options: &Options) -> Budget {
    Budget::new()
        .with_max_cost(options.value::<f64>("maxCost"))
        .with_max_tokens(options.value::<u64>("maxTokens"))
        .with_max_tool_calls(options.value::<u64>("maxToolCalls"))
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(format: &str, options: &str, nonce: &[u8]) -> Result<Self, JsError> {
        let options = Options::parse(options)?;
        let has = |key| options.value(key).unwrap_or(false);
        let mut limits = Limits::default();
        limits.timeout = options.value("timeoutMs").map(time);
        limits.idle_timeout = options.value("idleTimeoutMs").map(time);
        limits.grace = options.value("graceMs").map_or(limits.grace, time);
        limits.budget = budget(&options);
        let mut wiring = Wiring::new(Transport::Attached {
            reports_exit: has("hasExit"),
            can_stop: has("hasKill"),
        });
        wiring.has_stderr = has("hasStderr");
        let mut session = SessionOptions::new(u128::from_le_bytes(nonce.try_into()?));
        (session.resume, session.folder) = (options.text("resume"), options.text("folder"));
        let machine =
            Machine::session(Follower::new(format.parse::<Format>()?), limits, wiring, session)?;
        Ok(Self { machine, turns: HashMap::new(), asks: HashMap::new(), last_ask: 0 })
    }

    /// Whether the handshake is over. It throws if that has failed.
    pub fn has_begun(&self) -> Result<bool, JsError> {
        Ok(self.machine.handshake().transpose()?.is_some())
    }

    pub fn id(&self) -> Option<String> {
        self.machine.session_id().map(Into::into)
    }

    pub fn wants_bytes(&mut self, pipe: u8) -> bool {
        self.machine.read_size(pipe_of(pipe)).is_some()
    }

    /// Takes the next bytes of a pipe, or none at its end.
    pub fn feed(&mut self, pipe: u8, bytes: &[u8], now: f64) {
        let pipe = pipe_of(pipe);
        self.handle(
            if bytes.is_empty() { Input::Closed(pipe) } else { Input::Read(pipe, bytes) },
            now,
        );
    }

    pub fn fail(&mut self, pipe: u8, error: String, now: f64) {
        self.handle(Input::Broken(pipe_of(pipe), error), now);
    }

    pub fn exited(&mut self, code: Option<i32>, signal: Option<i32>, now: f64) {
        self.handle(Input::Exited(signal.map(Exit::Signal).or(code.map(Exit::Code))), now);
    }

    pub fn stdin_closed(&mut self, now: f64) {
        self.handle(Input::StdinClosed, now);
    }

    pub fn cancel(&mut self, now: f64) {
        self.handle(Input::Cancel, now);
    }

    pub fn on_timer(&mut self, now: f64) {
        self.handle(Input::Timer, now);
    }

    pub fn deadline(&self) -> Option<f64> {
        self.machine.poll_timeout().map(|deadline| deadline.as_secs_f64() * 1000.0)
    }

    /// The next signal to send. Only the agent itself can be reached, so there is nothing to clean up.
    pub fn next_signal(&mut self, now: f64) -> Option<String> {
        loop {
            match self.machine.poll_action()? {
                Action::Signal(StopSignal::Kill) => return Some("SIGKILL".into()),
                Action::Signal(_) => return Some("SIGTERM".into()),
                _ => self.handle(Input::CleanedUp { left_behind: false }, now),
            }
        }
    }

    pub fn unwritten(&self) -> Vec<u8> {
        self.machine.unwritten().into()
    }

    pub fn mark_written(&mut self, length: usize) {
        self.machine.mark_written(length.min(self.machine.unwritten().len()));
    }

    pub fn wants_stdin_closed(&self) -> bool {
        self.machine.wants_stdin_closed()
    }

    pub fn prompt(&mut self, text: &str, options: &str, now: f64) -> Result<u32, JsError> {
        let options = Options::parse(options)?;
        let limits = PromptLimits::new().with_timeout(options.value("timeoutMs").map(time));
        let turn = self
            .machine
            .prompt(Prompt::new(text).with_limits(limits.with_budget(budget(&options))), time(now));
        self.turns.insert(turn.get() as u32, turn);
        Ok(turn.get() as u32)
    }

    pub fn interrupt(&mut self, turn: u32, now: f64) {
        if let Some(turn) = self.turns.get(&turn) {
            self.machine.interrupt(*turn, time(now));
        }
    }

    pub fn set_model(&mut self, model: &str, now: f64) -> Result<u32, JsError> {
        Ok(self.machine.set_model(model, time(now))?.get() as u32)
    }

    /// Whether the agent still waits for the answer to this ask. One that it does not is forgotten.
    pub fn awaits(&mut self, ask: u32) -> bool {
        let is_open = |ask: &Ask| self.machine.open_requests().any(|id| id == ask.id);
        self.asks.retain(|number, known| *number != ask || is_open(known));
        self.asks.contains_key(&ask)
    }

    /// `value` is the JSON that goes with the `kind` of answer.
    pub fn answer(
        &mut self,
        number: u32,
        kind: &str,
        value: &str,
        now: f64,
    ) -> Result<(), JsError> {
        let Some(ask) = self.asks.get(&number) else { return Ok(()) };
        let value = Json::from_json(value)?;
        let answer = match kind {
            "allow" => Answer::Allow,
            "allowForSession" => Answer::AllowForSession,
            "allowWith" => Answer::AllowWith(value),
            "deny" => Answer::Deny(value.parse()?),
            "chosen" => Answer::Chosen(value.parse()?),
            _ => Answer::Dismiss,
        };
        self.machine.answer(ask, answer, time(now))?;
        self.asks.remove(&number);
        Ok(())
    }

    pub fn close(&mut self, now: f64) {
        self.machine.close(time(now));
    }

    /// The next output as JSON: its kind, the number of its turn, call or ask, and its value.
    pub fn next_output(&mut self, now: f64) -> Option<String> {
        let (kind, number, value) = loop {
            break match self.machine.poll_output(time(now))? {
                Output::Update(Update::Activity(activity)) => ("event", 0, activity.to_json()),
                Output::Update(Update::Finished(outcome)) => ("finished", 0, outcome.to_json()),
                Output::TurnEnd(turn, end) => {
                    self.turns.remove(&(turn.get() as u32));
                    ("turnEnd", turn.get() as u32, end.outcome.to_json())
                }
                Output::Response(call, result) => (
                    "response",
                    call.get() as u32,
                    json(&result.err().map(|it| it.to_string())).to_string(),
                ),
                Output::Ask(ask) => {
                    let (kind, value) = describe(&ask.form);
                    self.last_ask += 1;
                    self.asks.insert(self.last_ask, *ask);
                    (kind, self.last_ask, value.to_string())
                }
                _ => continue,
            };
        };
        Some(format!(r#"{{"kind":"{kind}","number":{number},"value":{value}}}"#))
    }
}

impl Session {
    fn handle(&mut self, input: Input<'_>, now: f64) {
        self.machine.handle(input, time(now));
    }
}

fn null() -> Json {
    Json::from_json("null").expect("it is JSON")
}

fn json(text: &Option<String>) -> Json {
    text.as_ref().map_or_else(null, |text| Text::from(text).into())
}

fn describe(form: &AskForm) -> (&'static str, Json) {
    let text = |text: &str| Json::from(Text::from(text));
    let flag = |flag: bool| Json::new(&flag).expect("it is a boolean");
    match form {
        AskForm::Approval(form) => {
            let kind = match form.call.kind {
                ToolKind::Execute => "execute",
                ToolKind::Read => "read",
                ToolKind::Edit => "edit",
                ToolKind::Fetch => "fetch",
                _ => "other",
            };
            let members = [
                ("id", json(&form.call.id)),
                ("tool", text(&form.call.tool)),
                ("kind", text(kind)),
                ("args", form.call.args.clone().unwrap_or_else(null)),
                ("reason", json(&form.reason)),
                ("canEdit", flag(form.can_edit)),
                ("canAllowForSession", flag(form.can_allow_for_session)),
            ];
            ("approval", Json::object(members))
        }
        AskForm::Question(form) => {
            let choice = |it: &machine::Choice| {
                Json::object([("label", text(&it.label)), ("description", json(&it.description))])
            };
            let choices: Vec<_> = form.choices.iter().map(choice).collect();
            let members = [
                ("text", text(&form.text)),
                ("choices", Json::new(&choices).expect("they are JSON")),
                ("takesSeveral", flag(form.takes_several)),
                ("takesOther", flag(form.takes_other)),
            ];
            ("question", Json::object(members))
        }
        _ => ("request", null()),
    }
}
