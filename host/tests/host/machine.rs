//! The session machine, driven directly. There is no runtime, and the clock is a number.

use std::time::Duration;

use guestwire_host::machine::{
    Action, AgentCommand, Answer, Ask, AskForm, CallError, Input, Limits, Machine, Output, Prompt,
    PromptLimits, Reception, SessionOptions, ToolKind, Transport, TurnEnd, TurnId, Wiring,
};
use guestwire_host::protocol::claude::InterruptRequest;
use guestwire_host::protocol::pi::rpc::GetState;
use guestwire_host::protocol::{Format, Json};
use guestwire_host::{
    ActivityKind, Budget, Cause, Exit, ExitFile, Follower, Pipe, Status, StopSignal, Update, Usage,
};
use serde_json::{Value, json};

use crate::wire::claude::{self, INIT, INTERRUPTED};
use crate::wire::{END, SETTLED, START, assistant};

/// A machine, with a host that does all that it asks.
struct Bench {
    machine: Machine,
    now: Duration,
    signals: Vec<(StopSignal, u64)>,
}

impl Bench {
    fn with_limits(format: Format, limits: Limits) -> Self {
        let (follower, wiring) = (Follower::new(format), Wiring::new(Transport::Child));
        let machine = Machine::session(follower, limits, wiring, SessionOptions::new(0)).unwrap();
        Self { machine, now: Duration::ZERO, signals: Vec::new() }
    }

    fn claude() -> Self {
        let mut limits = Limits::default();
        limits.idle_timeout = Some(Duration::from_secs(60));
        Self::with_limits(Format::Claude, limits)
    }

    /// A Pi that is past its handshake.
    fn pi() -> Self {
        let mut bench = Self::with_limits(Format::Pi, Limits::default());
        let request = bench.hear();
        bench.pi_replies(&request, json!({"success": true, "data": {"sessionId": "p1"}}));
        bench
    }

    fn pi_replies(&mut self, command: &Value, mut response: Value) {
        response["type"] = "response".into();
        (response["id"], response["command"]) = (command["id"].clone(), command["type"].clone());
        self.say(&format!("{response}\n"));
    }

    fn start(&mut self, limits: PromptLimits) -> TurnId {
        let turn = self.machine.prompt(Prompt::new("go").with_limits(limits), self.now);
        let prompt = self.hear();
        if self.machine.format() == Some(Format::Pi) {
            self.pi_replies(&prompt, json!({"success": true, "data": {"disposition": "started"}}));
            self.say(START);
        } else {
            self.say(INIT);
        }
        turn
    }

    fn say(&mut self, stdout: &str) {
        self.machine.handle(Input::Read(Pipe::Stdout, stdout.as_bytes()), self.now);
    }

    /// The next line of stdin, or `null` if there is none.
    fn hear(&mut self) -> Value {
        let line = self.machine.unwritten().split_inclusive(|byte| *byte == b'\n').next();
        let line = line.unwrap_or_default().to_vec();
        self.machine.mark_written(line.len());
        serde_json::from_slice(&line).unwrap_or_default()
    }

    fn outputs(&mut self) -> Vec<Output> {
        std::iter::from_fn(|| self.machine.poll_output(self.now)).collect()
    }

    fn asks(&mut self) -> Vec<Ask> {
        let ask = |output| if let Output::Ask(ask) = output { Some(*ask) } else { None };
        self.outputs().into_iter().filter_map(ask).collect()
    }

    fn ends(&mut self) -> Vec<(TurnId, TurnEnd)> {
        let end = |it| if let Output::TurnEnd(id, end) = it { Some((id, end)) } else { None };
        self.outputs().into_iter().filter_map(end).collect()
    }

    fn statuses(&mut self) -> Vec<(TurnId, Status)> {
        self.ends().into_iter().map(|(id, end)| (id, end.outcome.status)).collect()
    }

    /// Gives what is then written.
    fn answer(&mut self, ask: &Ask, answer: Answer) -> Value {
        self.machine.answer(ask, answer, self.now).unwrap();
        self.hear()
    }

    fn wait(&mut self, seconds: u64) {
        let until = self.now + Duration::from_secs(seconds);
        while let Some(deadline) = self.machine.poll_timeout().filter(|at| *at <= until) {
            self.now = self.now.max(deadline);
            self.machine.handle(Input::Timer, self.now);
            while let Some(Action::Signal(signal)) = self.machine.poll_action() {
                self.signals.push((signal, self.now.as_secs()));
            }
        }
        self.now = until;
    }

    fn exit(&mut self, exit: Exit) {
        let closed = [Pipe::Stdout, Pipe::Stderr].map(Input::Closed);
        let gone = [Input::Exited(Some(exit)), Input::CleanedUp { left_behind: false }];
        closed.into_iter().chain(gone).for_each(|input| self.machine.handle(input, self.now));
    }
}

fn no_limits() -> PromptLimits {
    PromptLimits::new()
}

#[test]
fn a_prompt_waits_for_the_handshake_and_for_the_turn_before() {
    let mut bench = Bench::with_limits(Format::Pi, Limits::default());
    let [first, second] = ["1", "2"].map(|text| bench.machine.prompt(Prompt::new(text), bench.now));
    let (request, more) = (bench.hear(), bench.hear());
    assert_eq!(
        (&request["type"], more, bench.machine.handshake()),
        (&json!("get_state"), Value::Null, None)
    );

    bench.pi_replies(&request, json!({"success": true, "data": {"sessionId": "p1"}}));
    assert_eq!((bench.machine.handshake(), bench.machine.session_id()), (Some(Ok(())), Some("p1")));
    let (prompt, more) = (bench.hear(), bench.hear());
    assert_eq!((&prompt["message"], more), (&json!("1"), Value::Null));

    bench.pi_replies(&prompt, json!({"success": true, "data": {"disposition": "started"}}));
    bench.say(&[START, &assistant("stop"), END, SETTLED].concat());
    let prompt = bench.hear();
    bench.pi_replies(&prompt, json!({"success": false, "error": "no model"}));
    let ends = bench.ends();
    let summary = |(id, end): &(_, TurnEnd)| (*id, end.outcome.status, end.reception.clone());
    assert_eq!(
        ends.iter().map(summary).collect::<Vec<_>>(),
        [
            (first, Status::Succeeded, Reception::Ran),
            (second, Status::Failed, Reception::Refused("no model".into()))
        ]
    );
    assert_eq!(ends[0].1.outcome.id.as_deref(), Some("p1"));
}

#[test]
fn a_refused_handshake_closes_the_session_and_fails_its_prompts() {
    let mut bench = Bench::with_limits(Format::Pi, Limits::default());
    let (turn, request) = (bench.machine.prompt(Prompt::new("go"), bench.now), bench.hear());
    bench.pi_replies(&request, json!({"success": false, "error": "locked"}));
    assert_eq!(bench.machine.handshake(), Some(Err(CallError::Refused("locked".into()))));
    assert!(bench.machine.wants_stdin_closed());
    bench.exit(Exit::Code(0));
    assert_eq!(bench.statuses(), [(turn, Status::Failed)]);
}

#[test]
fn a_handshake_that_is_never_answered_is_silence() {
    let mut limits = Limits::default();
    limits.idle_timeout = Some(Duration::from_secs(9));
    let mut bench = Bench::with_limits(Format::Pi, limits);
    bench.wait(10);
    assert_eq!(bench.signals, [(StopSignal::Terminate, 9)]);
}

#[test]
fn each_answer_to_an_approval_is_encoded_as_claude_code_takes_it() {
    let (own, other) = (json!({"command": "touch a"}), json!({"command": "touch b"}));
    let rule = json!({"type": "addRules", "rules": [{"toolName": "Bash", "ruleContent": "touch a"}], "behavior": "allow", "destination": "session"});
    let cases = [
        (Answer::Allow, json!({"behavior": "allow", "updatedInput": own})),
        (
            Answer::AllowWith(other.clone().into()),
            json!({"behavior": "allow", "updatedInput": other}),
        ),
        (
            Answer::AllowForSession,
            json!({"behavior": "allow", "updatedInput": own, "updatedPermissions": [rule]}),
        ),
        (Answer::Deny("Not now.".into()), json!({"behavior": "deny", "message": "Not now."})),
        (Answer::Dismiss, json!({"behavior": "deny", "message": "The host gave no answer."})),
    ];
    for (answer, expected) in cases {
        let mut bench = Bench::claude();
        bench.start(no_limits());
        bench.say(&claude::approval("q1"));
        let ask = bench.asks().remove(0);
        let AskForm::Approval(form) = &ask.form else { panic!("{ask:?}") };
        assert_eq!((form.call.id.as_deref(), form.call.kind), (Some("c1"), ToolKind::Execute));
        assert_eq!(bench.answer(&ask, answer)["response"]["response"], expected);
        assert_eq!(bench.answer(&ask, Answer::Allow), Value::Null, "a second answer is not sent");
    }
}

#[test]
fn several_questions_in_one_request_are_asked_apart_and_answered_together() {
    let mut bench = Bench::claude();
    bench.start(no_limits());
    let questions = json!([{"question": "Size?"}, {"question": "Colours?", "multiSelect": true}, {"question": "Why?"}]);
    let input = json!({"questions": questions});
    bench.say(&claude::request(
        "q1",
        json!({"subtype": "can_use_tool", "tool_name": "AskUserQuestion", "input": input}),
    ));
    let asks = bench.asks();
    let two = || Answer::Chosen(vec!["Red".into(), "Blue".into()]);
    assert!(asks[0].accepts(&two()).is_err() && asks[0].accepts(&Answer::Allow).is_err());
    assert_eq!(bench.answer(&asks[1], two()), Value::Null);
    assert_eq!(bench.answer(&asks[2], Answer::Dismiss), Value::Null);
    assert_eq!(
        bench.answer(&asks[0], Answer::Chosen(vec!["M".into()]))["response"]["response"]["updatedInput"],
        json!({"questions": questions, "answers": {"Size?": "M", "Colours?": "Red, Blue"}})
    );
}

#[test]
fn pis_confirm_is_an_approval_during_a_call_and_what_pi_cannot_do_is_an_error() {
    let confirm = |id| {
        format!(
            "{}\n",
            json!({"type": "extension_ui_request", "id": id, "method": "confirm", "title": "Sure?"})
        )
    };
    let call = json!({"type": "tool_execution_start", "toolCallId": "c1", "toolName": "bash", "args": {"command": "ls"}});
    let mut bench = Bench::pi();
    bench.start(no_limits());
    bench.say(&format!("{}{call}\n{}", confirm("d1"), confirm("d2")));
    let [question, approval] = &bench.asks()[..] else { panic!() };
    let AskForm::Approval(form) = &approval.form else { panic!("{approval:?}") };
    assert_eq!(form.call.args, Some(Json::from(call["args"].clone())));
    for answer in [Answer::AllowForSession, Answer::AllowWith(json!({"command": "id"}).into())] {
        let refusal = bench.machine.answer(approval, answer, bench.now);
        assert!(matches!(refusal, Err(CallError::Unsupported(_))));
    }
    assert_eq!(bench.answer(approval, Answer::Allow)["confirmed"], true);
    assert!(question.accepts(&Answer::Chosen(vec!["Perhaps".into()])).is_err());
    assert_eq!(bench.answer(question, Answer::Chosen(vec!["No".into()]))["confirmed"], false);
}

#[test]
fn an_interrupt_that_comes_ahead_of_its_run_is_repeated_and_the_session_lives_on() {
    let mut bench = Bench::claude();
    let turn = bench.machine.prompt(Prompt::new("go"), bench.now);
    bench.machine.interrupt(turn, bench.now);
    assert_eq!(
        [bench.hear(), bench.hear()].map(|it| it["type"].clone()),
        ["user", "control_request"]
    );
    bench.say(INIT);
    assert_eq!(bench.hear()["request"]["subtype"], "interrupt");
    bench.say(INTERRUPTED);
    assert_eq!(bench.statuses(), [(turn, Status::Cancelled)]);

    bench.wait(3600);
    let next = bench.start(no_limits());
    bench.say(&claude::result("Here."));
    assert_eq!((bench.statuses(), bench.signals), (vec![(next, Status::Succeeded)], vec![]));
}

#[test]
fn a_turn_that_waits_is_withdrawn_without_a_word_to_the_agent() {
    let mut bench = Bench::claude();
    bench.start(no_limits());
    let limits = no_limits().with_timeout(Duration::from_secs(5));
    let waiting = bench.machine.prompt(Prompt::new("next").with_limits(limits), bench.now);
    bench.wait(5);
    assert_eq!((bench.statuses(), bench.hear()), (vec![(waiting, Status::TimedOut)], Value::Null));
}

#[test]
fn a_turn_has_its_own_deadline_and_an_agent_that_ignores_the_interrupt_is_stopped() {
    let mut bench = Bench::claude();
    let turn = bench.start(no_limits().with_timeout(Duration::from_secs(30)));
    bench.wait(36);
    assert_eq!(bench.hear()["request"]["subtype"], "interrupt");
    assert_eq!(bench.signals, [(StopSignal::Terminate, 35)]);
    bench.exit(Exit::Signal(15));
    assert_eq!(bench.statuses(), [(turn, Status::TimedOut)]);
}

#[test]
fn each_turn_has_its_own_budget() {
    let mut bench = Bench::claude();
    for (calls, status) in [
        (&["a"][..], Status::Succeeded),
        (&["b"], Status::Succeeded),
        (&["c", "d"], Status::Cancelled),
    ] {
        let turn = bench.start(no_limits().with_budget(Budget::new().with_max_tool_calls(1)));
        calls.iter().for_each(|id| bench.say(&claude::call(id)));
        bench.say(&claude::result("Done."));
        assert_eq!(bench.statuses(), [(turn, status)]);
    }
}

#[test]
fn a_budget_can_start_from_earlier_spending() {
    for (spent, cause) in [(88, None), (89, Some(Cause::Limit))] {
        let mut bench = Bench::pi();
        let budget = Budget::new().with_max_tokens(100).with_spent(Usage::new(spent, 0));
        bench.start(no_limits().with_budget(budget));
        bench.say(&[&assistant("stop"), END, SETTLED].concat());
        assert_eq!(bench.ends()[0].1.outcome.cause, cause);
    }
}

#[test]
fn a_resumed_codex_thread_is_charged_only_with_its_own_turn() {
    let stdout = "{\"type\":\"thread.started\",\"thread_id\":\"t\"}\n{\"type\":\"turn.completed\",\"usage\":{\"input_tokens\":3000,\"output_tokens\":300}}\n";
    let recorded = ExitFile::parse("0\nearlier-usage 2000 200 0 0 0.0\n").unwrap();
    for mut follower in [
        Follower::new(Format::Codex).with_earlier_usage(Usage::new(2000, 200)),
        Follower::new(Format::Codex).with_exit_file(recorded),
    ] {
        follower.feed(Pipe::Stdout, stdout.as_bytes()).unwrap();
        follower.finish(None).unwrap();
        let Some(Update::Finished(outcome)) = follower.updates().last() else { panic!() };
        assert_eq!(outcome.usage, Usage::new(1000, 100));
    }
}

fn background_agent() -> String {
    let tasks = json!([{"task_id": "t1", "task_type": "local_agent"}]);
    format!(
        "{}\n",
        json!({"type": "system", "subtype": "background_tasks_changed", "tasks": tasks, "session_id": "s1"})
    )
}

#[test]
fn a_turn_ends_ahead_of_its_sub_agent_whose_wait_for_a_person_is_no_silence() {
    let mut bench = Bench::claude();
    let turn = bench.start(no_limits());
    bench.say(&[background_agent(), claude::result("Started.")].concat());
    assert_eq!(bench.statuses(), [(turn, Status::Succeeded)]);
    bench.say(&claude::approval("q1"));
    let ask = bench.asks().remove(0);

    let next = bench.start(no_limits());
    bench.say(&claude::result("Hello."));
    assert_eq!(bench.statuses(), [(next, Status::Succeeded)]);
    bench.wait(3600);
    assert!(bench.signals.is_empty() && !bench.machine.is_idle());

    bench.answer(&ask, Answer::Allow);
    bench.outputs();
    bench.wait(60);
    assert_eq!(bench.signals, [(StopSignal::Terminate, 3660)]);
}

#[test]
fn a_run_that_a_task_starts_is_not_taken_for_the_prompts() {
    let life_cycle = |prompt: &Value, state| {
        format!(
            "{}\n",
            json!({"type": "command_lifecycle", "command_uuid": prompt["uuid"], "state": state, "session_id": "s1"})
        )
    };
    let mut bench = Bench::claude();
    bench.machine.prompt(Prompt::new("go"), bench.now);
    let prompt = bench.hear();
    bench.say(
        &[&life_cycle(&prompt, "queued"), INIT, &claude::result("The task is done.")].concat(),
    );
    assert_eq!(bench.statuses(), []);
    bench.say(&[&life_cycle(&prompt, "started"), INIT, &claude::result("Gone.")].concat());
    assert_eq!(bench.ends()[0].1.outcome.text.as_deref(), Some("Gone."));
}

#[test]
fn a_hooks_callback_is_no_silence_and_no_activity_and_fails_if_dismissed() {
    let mut bench = Bench::claude();
    bench.start(no_limits());
    bench.outputs();
    bench.say(&claude::request("h1", json!({"subtype": "hook_callback", "callback_id": "gate"})));
    let [Output::Update(Update::Item(..)), Output::Ask(ask)] = &bench.outputs()[..] else {
        panic!()
    };
    bench.wait(3600);
    assert_eq!(bench.answer(ask, Answer::Dismiss)["response"]["subtype"], "error");
    assert_eq!(bench.signals, []);
}

#[test]
fn a_crash_ends_every_turn_and_call() {
    let mut bench = Bench::claude();
    let running = bench.start(no_limits());
    let waiting = bench.machine.prompt(Prompt::new("next"), bench.now);
    let call = bench.machine.set_model("small", bench.now).unwrap();
    bench.exit(Exit::Signal(9));
    assert!(
        matches!(bench.machine.poll_response(), Some(Output::Response(id, Err(CallError::Gone(_)))) if id == call)
    );
    assert_eq!(bench.statuses(), [(running, Status::Failed), (waiting, Status::Failed)]);
}

#[test]
fn a_call_has_a_typed_reply_and_another_agents_is_refused() {
    let mut bench = Bench::claude();
    assert!(matches!(
        bench.machine.call(GetState::new(), bench.now),
        Err(CallError::Unsupported(_))
    ));
    bench.machine.call(InterruptRequest::new(), bench.now).unwrap();
    let request = bench.hear();
    bench.say(&claude::response(&request, json!({"still_queued": ["u1"]})));
    let Some(Output::Response(_, Ok(response))) = bench.outputs().pop() else { panic!() };
    let reply = InterruptRequest::reply(*response).unwrap().unwrap();
    assert_eq!(reply.still_queued, Some(vec!["u1".into()]));

    bench.wait(3600);
    assert_eq!(bench.signals, [], "it still waits for its first prompt");
}

#[test]
fn a_timeout_between_turns_leaves_the_last_turns_outcome_and_has_an_entry_of_its_own() {
    let mut limits = Limits::default();
    limits.timeout = Some(Duration::from_secs(60));
    let mut bench = Bench::with_limits(Format::Claude, limits);
    bench.start(no_limits());
    bench.say(&claude::result("Done."));
    bench.wait(60);
    bench.exit(Exit::Signal(15));
    let activity = |it| if let Output::Update(Update::Activity(it)) = it { Some(it) } else { None };
    let activities: Vec<_> = bench.outputs().into_iter().filter_map(activity).collect();
    let statuses: Vec<_> = crate::outcomes(&activities).iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::Succeeded, Status::TimedOut]);
    assert!(matches!(&activities[1].kind, ActivityKind::Prompt { text, .. } if text == "go"));
}
