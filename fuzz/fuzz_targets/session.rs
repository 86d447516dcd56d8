//! The session machine, between any agent and any host. See [`Move`] for how an input is read.
#![no_main]

use std::collections::VecDeque;
use std::time::Duration;

use guestwire_fuzz::activities::check_order;
use guestwire_fuzz::{Case, Move, SESSION_FORMATS};
use guestwire_host::machine::{
    Action, Answer, Ask, CallId, Input, Limits, Machine, Output, Prompt, PromptLimits,
    SessionOptions, Transport, TurnId, Wiring,
};
use guestwire_host::{Activity, Exit, Follower, LogFollower, LogReader, Pipe, StopSignal, Update};
use guestwire_protocol::Format;
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let format = SESSION_FORMATS[usize::from(bytes[0]) % SESSION_FORMATS.len()];
    let mut host = Host::new(format);
    if case.seed >= 8 {
        host.shake_hands(1 + case.seed % 2);
    }
    for line in case.stream.split_inclusive(|&byte| byte == b'\n') {
        match Move::of(line) {
            Some(next) => host.play(next),
            None => host.read(line),
        }
        host.take_outputs();
    }
    host.end(Exit::Code(case.container_log.into()));
    if case.seed & 2 != 0 {
        host.check_replay(format);
    }
});

struct Host {
    machine: Machine,
    now: Duration,
    /// The ids of the requests that the agent has yet to answer.
    requests: VecDeque<Value>,
    /// Each open turn, with the length of stdout at its start.
    turns: Vec<(TurnId, usize)>,
    calls: Vec<CallId>,
    asks: VecDeque<Ask>,
    stdout: Vec<u8>,
    activities: Vec<Activity>,
    has_exited: bool,
}

impl Host {
    fn new(format: Format) -> Self {
        let mut options = SessionOptions::new(0);
        options.folder = Some("/srv".into());
        let mut limits = Limits::default();
        limits.idle_timeout = Some(Duration::from_secs(20));
        let (follower, wiring) =
            (Follower::new(format).with_recording(), Wiring::new(Transport::Child));
        Self {
            machine: Machine::session(follower, limits, wiring, options).unwrap(),
            now: Duration::ZERO,
            requests: VecDeque::new(),
            turns: Vec::new(),
            calls: Vec::new(),
            asks: VecDeque::new(),
            stdout: Vec::new(),
            activities: Vec::new(),
            has_exited: false,
        }
    }

    fn shake_hands(&mut self, version: u8) {
        let result = json!({"protocolVersion": version, "userAgent": "a", "sessionId": "s", "thread": {"id": "s"}});
        let response = match self.machine.format() {
            Some(Format::Pi) => {
                json!({"type": "response", "id": 0, "command": "get_state", "success": true, "data": result})
            }
            _ => json!({"id": 0, "result": result}),
        };
        for _ in 0..2 {
            self.take_outputs();
            if self.machine.handshake().is_none() {
                self.read(format!("{response}\n").as_bytes());
            }
        }
        self.take_outputs();
        assert!(matches!(self.machine.handshake(), Some(Ok(()))));
    }

    /// No mutation would guess a request's id, so a response with a number for one gets an open request's.
    fn read(&mut self, line: &[u8]) {
        let with_id = serde_json::from_slice::<Value>(line).ok().and_then(|mut record| {
            let number = record.get("id")?.as_u64().filter(|_| record.get("method").is_none())?;
            record["id"] = match number % 2 {
                0 => self.requests.pop_front()?,
                _ => self.requests.pop_back()?,
            };
            Some(format!("{record}\n"))
        });
        let line = with_id.as_ref().map_or(line, String::as_bytes);
        if self.machine.is_open(Pipe::Stdout) {
            self.stdout.extend(line);
            self.machine.handle(Input::Read(Pipe::Stdout, line), self.now);
        }
    }

    fn play(&mut self, next: Move) {
        let now = self.now;
        match next {
            Move::Prompt => self.prompt(PromptLimits::default()),
            Move::PromptWithDeadline => {
                self.prompt(PromptLimits::default().with_timeout(Duration::from_secs(4)));
            }
            Move::Interrupt => {
                self.turns.first().into_iter().for_each(|it| self.machine.interrupt(it.0, now));
            }
            Move::Allow => self.answer(Answer::Allow),
            Move::Deny => self.answer(Answer::Deny("No.\n".into())),
            Move::Dismiss => self.answer(Answer::Dismiss),
            Move::SetModel => self.calls.extend(self.machine.set_model("a/b", now)),
            Move::Wait => self.wait(Duration::from_secs(6)),
            Move::Close => self.machine.close(now),
        }
    }

    fn prompt(&mut self, limits: PromptLimits) {
        let turn = self.machine.prompt(Prompt::new("Go\non.").with_limits(limits), self.now);
        self.turns.push((turn, self.stdout.len()));
    }

    fn answer(&mut self, answer: Answer) {
        if let Some(ask) = self.asks.pop_front() {
            _ = self.machine.answer(&ask, answer, self.now);
        }
    }

    fn wait(&mut self, time: Duration) {
        let until = self.now + time;
        for timers in 0.. {
            let Some(due) = self.machine.poll_timeout().filter(|due| *due <= until) else { break };
            assert!(timers < 4096, "a timer stays due");
            self.now = self.now.max(due);
            self.machine.handle(Input::Timer, self.now);
            self.take_outputs();
        }
        self.now = until;
    }

    fn take_outputs(&mut self) {
        loop {
            while let Some(output) = self.machine.poll_output(self.now) {
                self.take(output);
            }
            self.write();
            match self.machine.poll_action() {
                Some(Action::Signal(StopSignal::Kill)) => self.exit(Exit::Signal(9)),
                Some(Action::CleanUp(_)) => {
                    self.machine.handle(Input::CleanedUp { left_behind: false }, self.now);
                }
                Some(_) => {}
                None => return,
            }
        }
    }

    fn take(&mut self, output: Output) {
        match output {
            Output::Update(Update::Activity(activity)) => self.activities.push(activity),
            Output::Ask(ask) => self.asks.push_back(*ask),
            Output::TurnEnd(turn, end) => {
                let at = self.turns.iter().position(|it| it.0 == turn).expect("a turn ends once");
                let is_unanswered = self.turns.remove(at).1 == self.stdout.len();
                assert!(!(is_unanswered && end.outcome.is_success()), "{end:?}");
            }
            Output::Response(call, _) => {
                let at = self.calls.iter().position(|it| *it == call).expect("a call ends once");
                self.calls.remove(at);
            }
            _ => {}
        }
    }

    /// Whatever the agent has said, each line that it gets is one JSON object.
    fn write(&mut self) {
        for line in self.machine.unwritten().split_inclusive(|&byte| byte == b'\n') {
            let mut record: serde_json::Map<_, _> = serde_json::from_slice(line).unwrap();
            let is_answer = record.contains_key("result")
                || record.contains_key("error")
                || record.get("type").is_some_and(|tag| tag == "extension_ui_response");
            self.requests.extend(record.remove("id").filter(|_| !is_answer));
        }
        self.machine.mark_written(self.machine.unwritten().len());
    }

    fn exit(&mut self, exit: Exit) {
        if !std::mem::replace(&mut self.has_exited, true) {
            for input in [
                Input::Closed(Pipe::Stdout),
                Input::Closed(Pipe::Stderr),
                Input::Exited(Some(exit)),
            ] {
                self.machine.handle(input, self.now);
            }
        }
    }

    /// Law 7: once the agent is gone, no turn and no call is left waiting.
    fn end(&mut self, exit: Exit) {
        self.exit(exit);
        self.take_outputs();
        assert!(self.machine.outcome().is_some());
        assert!(
            self.turns.is_empty() && self.calls.is_empty(),
            "{:?} {:?}",
            self.turns,
            self.calls
        );
        check_order(&self.activities);
    }

    /// Law 9: the recording gives the live activities again.
    fn check_replay(&mut self, format: Format) {
        let follower = Follower::new(format)
            .with_exit_file(self.machine.exit_file().unwrap())
            .with_stdin_file(self.machine.take_recorded_stdin().into_bytes());
        let updates =
            LogReader::new(LogFollower::new(follower), &self.stdout[..]).with_stderr(&[][..]);
        let activity = |it| if let Ok(Update::Activity(it)) = it { Some(it) } else { None };
        let mut replayed = updates.filter_map(activity);
        for live in &self.activities {
            assert_eq!(replayed.next().as_ref(), Some(live));
        }
        assert_eq!(replayed.next(), None);
    }
}
