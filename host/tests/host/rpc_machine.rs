//! Sessions with an ACP agent and with Codex's app-server, on the bare machine.

use std::time::Duration;

use guestwire_host::machine::{
    Answer, Ask, AskForm, CallError, Input, Limits, Machine, Output, Prompt, Reception,
    SessionOptions, ToolKind, Transport, TurnEnd, TurnId, Wiring,
};
use guestwire_host::protocol::Format;
use guestwire_host::{ActivityKind, Decision, Exit, Follower, Pipe, Status, Update};
use serde_json::{Value, json};

const NOW: Duration = Duration::ZERO;

/// The agent's end of a session.
struct Agent(Machine);

impl Agent {
    fn start(format: Format, resume: Option<&str>) -> Self {
        let mut options = SessionOptions::new(0);
        (options.folder, options.resume) = (Some("/srv/pond".into()), resume.map(Into::into));
        let wiring = Wiring::new(Transport::Child);
        Self(Machine::session(Follower::new(format), Limits::default(), wiring, options).unwrap())
    }

    fn acp(version: u64) -> Self {
        let mut agent = Self::start(Format::Acp, None);
        let greeting = agent.reply("initialize", json!({"protocolVersion": version}));
        assert_eq!(
            (&greeting["protocolVersion"], &greeting["clientCapabilities"]),
            (&json!(2), &json!({}))
        );
        assert_eq!(agent.reply("session/new", json!({"sessionId": "s"}))["cwd"], "/srv/pond");
        agent
    }

    fn codex() -> Self {
        let mut agent = Self::start(Format::CodexApp, None);
        agent.reply("initialize", json!({"userAgent": "a"}));
        assert_eq!(agent.hear(), json!({"method": "initialized"}));
        agent.reply("thread/start", json!({"thread": {"id": "t"}}));
        agent
    }

    fn say(&mut self, message: Value) {
        self.0.handle(Input::Read(Pipe::Stdout, format!("{message}\n").as_bytes()), NOW);
    }

    /// The next line of stdin, or `null` if there is none.
    fn hear(&mut self) -> Value {
        let line = self.0.unwritten().split_inclusive(|byte| *byte == b'\n').next();
        let line = line.unwrap_or_default().to_vec();
        self.0.mark_written(line.len());
        serde_json::from_slice(&line).unwrap_or_default()
    }

    /// Answers the next request, and gives its parameters.
    fn reply(&mut self, method: &str, result: Value) -> Value {
        let request = self.hear();
        assert_eq!(request["method"], method);
        self.say(json!({"id": request["id"], "result": result}));
        request["params"].clone()
    }

    fn prompt(&mut self) -> TurnId {
        self.0.prompt(Prompt::new("Count the frogs."), NOW)
    }

    fn update(&mut self, update: Value) {
        self.say(
            json!({"method": "session/update", "params": {"sessionId": "s", "update": update}}),
        );
    }

    fn turn(&mut self, method: &str, status: &str) {
        self.say(json!({"method": method, "params": {"threadId": "t", "turn": {"id": "u", "status": status}}}));
    }

    fn outputs(&mut self) -> Vec<Output> {
        std::iter::from_fn(|| self.0.poll_output(NOW)).collect()
    }

    fn ask(&mut self) -> Ask {
        let ask = |output| if let Output::Ask(ask) = output { Some(*ask) } else { None };
        self.outputs().into_iter().find_map(ask).unwrap()
    }

    fn ends(&mut self) -> Vec<TurnEnd> {
        let end = |output| if let Output::TurnEnd(_, end) = output { Some(end) } else { None };
        self.outputs().into_iter().filter_map(end).collect()
    }

    fn statuses(&mut self) -> Vec<Status> {
        self.ends().iter().map(|end| end.outcome.status).collect()
    }

    /// Asks about a command under `id`, with options of these kinds.
    fn request_permission(&mut self, id: Value, kinds: &[&str]) -> Ask {
        let options: Vec<_> = kinds
            .iter()
            .map(|kind| json!({"optionId": format!("my {kind}"), "kind": kind}))
            .collect();
        let call = json!({"toolCallId": "c", "kind": "execute", "title": "rm net"});
        self.say(json!({"id": id, "method": "session/request_permission", "params": {"sessionId": "s", "toolCall": call, "options": options}}));
        self.ask()
    }
}

#[test]
fn an_approval_takes_the_option_of_its_kind_also_under_the_prompts_own_id() {
    for (answer, option, decided) in [
        (Answer::Allow, "my allow_once", Decision::Allow),
        (Answer::AllowForSession, "my allow_always", Decision::AllowForSession),
        (Answer::Dismiss, "my reject_once", Decision::Deny),
    ] {
        let mut agent = Agent::acp(1);
        agent.prompt();
        let id = agent.hear()["id"].clone();
        let ask = agent.request_permission(
            id.clone(),
            &["allow_always", "reject_always", "reject_once", "allow_once"],
        );
        let AskForm::Approval(form) = &ask.form else { panic!("{ask:?}") };
        assert_eq!(
            (form.call.kind, form.call.args.as_ref().unwrap().as_str()),
            (ToolKind::Execute, r#"{"command":"rm net"}"#)
        );

        agent.0.answer(&ask, answer, NOW).unwrap();
        let response = agent.hear();
        assert_eq!(
            (&response["id"], &response["result"]["outcome"]["optionId"]),
            (&id, &json!(option))
        );
        let is_decided = |output: &Output| matches!(output, Output::Update(Update::Activity(it)) if matches!(it.kind, ActivityKind::InputAnswer { decision, .. } if decision == Some(decided)));
        assert!(agent.outputs().iter().any(is_decided));
        agent.say(json!({"id": id, "result": {"stopReason": "end_turn"}}));
        assert_eq!(agent.statuses(), [Status::Succeeded]);
    }
}

#[test]
fn a_call_that_can_only_be_allowed_for_good_is_a_question() {
    let mut agent = Agent::acp(1);
    agent.prompt();
    let ask = agent.request_permission(json!(0), &["allow_always", "reject_once"]);
    assert!(matches!(ask.form, AskForm::Question(_)) && ask.accepts(&Answer::Allow).is_err());
}

#[test]
fn an_interrupt_cancels_the_turn_and_its_open_question() {
    let mut agent = Agent::acp(1);
    let turn = agent.prompt();
    let id = agent.hear()["id"].clone();
    agent.request_permission(json!(0), &["allow_once"]);
    agent.0.interrupt(turn, NOW);
    assert_eq!(agent.hear()["method"], "session/cancel");
    assert_eq!(agent.hear()["result"], json!({"outcome": {"outcome": "cancelled"}}));
    agent.say(json!({"id": id, "result": {"stopReason": "cancelled"}}));
    // The call never ends, and the run's own end does not wait for it.
    let outputs = agent.outputs();
    assert!(outputs.iter().any(|it| matches!(it, Output::Update(Update::Activity(it)) if matches!(it.kind, ActivityKind::RunEnd(_)))));
    assert!(
        matches!(outputs.last(), Some(Output::TurnEnd(_, end)) if end.outcome.status == Status::Cancelled)
    );
}

#[test]
fn in_version_2_the_state_ends_the_turn_and_not_the_response() {
    let mut agent = Agent::acp(2);
    agent.prompt();
    agent.reply("session/prompt", json!({"messageId": "m"}));
    agent.update(json!({"sessionUpdate": "state_update", "state": "running"}));
    assert_eq!(agent.statuses(), []);
    agent.update(json!({"sessionUpdate": "state_update", "state": "idle", "stopReason": "error"}));
    assert_eq!(agent.statuses(), [Status::Failed]);
}

#[test]
fn a_prompt_never_takes_the_outcome_of_work_that_had_ended_before_it_was_accepted() {
    let mut agent = Agent::acp(2);
    let idle =
        |reason| json!({"sessionUpdate": "state_update", "state": "idle", "stopReason": reason});
    agent.update(json!({"sessionUpdate": "state_update", "state": "running"}));
    agent.prompt();
    agent.update(idle("end_turn"));
    agent.reply("session/prompt", json!({"messageId": "m"}));
    assert_eq!(agent.statuses(), []);
    agent.update(idle("refusal"));
    assert_eq!(agent.statuses(), [Status::Failed]);
}

#[test]
fn any_other_request_is_refused_at_once_even_in_the_handshake() {
    for (format, method) in [
        (Format::Acp, "fs/read_text_file"),
        (Format::Acp, "session/request_permission"),
        (Format::CodexApp, "pond/drain"),
    ] {
        let mut agent = Agent::start(format, None);
        agent.hear();
        agent.say(json!({"id": 7, "method": method, "params": {}}));
        let response = agent.hear();
        assert_eq!(
            (&response["id"], &response["error"]["code"]),
            (&json!(7), &json!(-32601)),
            "{method}"
        );
    }
}

#[test]
fn a_session_is_resumed_in_the_way_that_the_agent_offers() {
    for (offered, method) in [
        (json!({"loadSession": true, "sessionCapabilities": {"resume": {}}}), "session/resume"),
        (json!({"loadSession": true}), "session/load"),
    ] {
        let mut agent = Agent::start(Format::Acp, Some("s"));
        agent.reply("initialize", json!({"protocolVersion": 1, "agentCapabilities": offered}));
        agent.update(json!({"sessionUpdate": "tool_call", "toolCallId": "old"}));
        agent.reply(method, Value::Null);
        assert_eq!((agent.0.session_id(), agent.0.is_idle()), (Some("s"), true));
    }
    let mut agent = Agent::start(Format::Acp, Some("s"));
    agent.reply("initialize", json!({"protocolVersion": 1}));
    assert!(matches!(agent.0.handshake(), Some(Err(CallError::Unsupported(_)))));
}

#[test]
fn an_early_interrupt_waits_until_codex_has_named_its_turn() {
    let mut agent = Agent::codex();
    let turn = agent.prompt();
    agent.0.interrupt(turn, NOW);
    agent.reply("turn/start", json!({"turn": {"id": "u", "status": "inProgress"}}));
    assert_eq!(agent.hear(), Value::Null);
    agent.turn("turn/started", "inProgress");
    assert_eq!(agent.reply("turn/interrupt", json!({})), json!({"threadId": "t", "turnId": "u"}));
    agent.turn("turn/completed", "interrupted");
    assert_eq!(agent.statuses(), [Status::Cancelled]);
}

#[test]
fn codexs_questions_are_answered_together_and_a_change_shows_its_files() {
    let mut agent = Agent::codex();
    agent.prompt();
    agent.turn("turn/started", "inProgress");
    agent.reply("turn/start", json!({"turn": {"id": "u", "status": "inProgress"}}));
    let item = json!({"type": "fileChange", "id": "i", "changes": [{"path": "net.txt"}]});
    agent.say(
        json!({"method": "item/started", "params": {"threadId": "t", "turnId": "u", "item": item}}),
    );
    let mut params = json!({"threadId": "t", "turnId": "u", "itemId": "i"});
    agent.say(json!({"id": 0, "method": "item/fileChange/requestApproval", "params": params}));
    let ask = agent.ask();
    assert!(
        matches!(&ask.form, AskForm::Approval(form) if form.call.args.as_ref().unwrap().as_str().contains("net.txt"))
    );
    agent.0.answer(&ask, Answer::Deny("No.".into()), NOW).unwrap();
    assert_eq!(agent.hear(), json!({"id": 0, "result": {"decision": "decline"}}));

    params["questions"] = json!([{"id": "q", "question": "Which pond?"}]);
    agent.say(json!({"id": 1, "method": "item/tool/requestUserInput", "params": params}));
    let ask = agent.ask();
    agent.0.answer(&ask, Answer::Chosen(vec!["East".into()]), NOW).unwrap();
    assert_eq!(agent.hear()["result"], json!({"answers": {"q": {"answers": ["East"]}}}));
    agent.turn("turn/completed", "completed");
    assert_eq!(agent.statuses(), [Status::Succeeded]);
}

#[test]
fn a_prompt_that_is_refused_or_never_begun_has_an_outcome_of_its_own() {
    let mut agent = Agent::codex();
    agent.prompt();
    let id = agent.hear()["id"].clone();
    agent.say(json!({"id": id, "error": {"code": -32600, "message": "no such thread"}}));
    assert_eq!(agent.ends()[0].reception, Reception::Refused("no such thread".into()));

    agent.prompt();
    agent.reply("turn/start", json!({"turn": {"id": "u", "status": "inProgress"}}));
    let gone = [
        Input::Closed(Pipe::Stdout),
        Input::Closed(Pipe::Stderr),
        Input::Exited(Some(Exit::Code(0))),
    ];
    for input in gone.into_iter().chain([Input::CleanedUp { left_behind: false }]) {
        agent.0.handle(input, NOW);
    }
    assert_eq!(agent.statuses(), [Status::Incomplete]);
}
