//! Answering an agent's approvals and questions, by a rule or by asking the user.

use std::io::{self, IsTerminal, Write};

use guestwire_host::Redactor;
use guestwire_host::session::{Approval, Event, Question};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin};

use crate::output::write_inert;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Approve {
    /// Deny each, and leave questions unanswered
    None,
    /// Allow each, and leave questions unanswered
    All,
    /// Ask on stderr, and read the answer from stdin
    Ask,
}

pub struct Asker {
    rule: Approve,
    redactor: Option<Redactor>,
    answers: Lines<BufReader<Stdin>>,
}

impl Asker {
    pub fn new(rule: Option<Approve>, redactor: Option<Redactor>) -> Self {
        let default = if io::stdin().is_terminal() { Approve::Ask } else { Approve::None };
        let answers = BufReader::new(tokio::io::stdin()).lines();
        Self { rule: rule.unwrap_or(default), redactor, answers }
    }

    /// An event that is dropped here has no answer, and the agent goes on.
    pub async fn answer(&mut self, event: Event) {
        match (event, self.rule) {
            (Event::Approval(approval), Approve::All) => approval.allow(),
            (Event::Approval(approval), Approve::None) => {
                approval.deny("No call that needs approval may run in this session.");
            }
            (Event::Approval(approval), Approve::Ask) => self.ask_for_approval(approval).await,
            (Event::Question(question), Approve::Ask) => self.ask_question(question).await,
            _ => {}
        }
    }

    /// The arguments are shown whole, since the user answers for all of them.
    async fn ask_for_approval(&mut self, approval: Approval) {
        let call = approval.call();
        let args = call.args.as_ref().map(|args| match &self.redactor {
            Some(redactor) => redactor.json(args).to_string(),
            None => args.to_string(),
        });
        self.say(approval.reason().unwrap_or_default());
        self.say(&format!("Allow {} {}?", call.tool, args.unwrap_or_default()));
        let has_session = approval.can_allow_for_session();
        let hint = if has_session { "y, s for the session, or N" } else { "y or N" };
        let answer = self.read(hint, approval.withdrawn()).await;
        match answer.to_lowercase().as_str() {
            "y" | "yes" => approval.allow(),
            "s" if has_session => _ = approval.allow_for_session(),
            _ => approval.deny("The user did not allow this call."),
        }
    }

    async fn ask_question(&mut self, question: Question) {
        self.say(question.text());
        for (index, choice) in question.choices().iter().enumerate() {
            let description = choice.description.as_deref().unwrap_or_default();
            self.say(format!("  {}. {}  {description}", index + 1, choice.label).trim_end());
        }
        let hint = match (question.choices().is_empty(), question.takes_several()) {
            (true, _) => "your answer",
            (false, false) => "a number",
            (false, true) => "numbers, with commas between them",
        };
        let answer = self.read(hint, question.withdrawn()).await;
        let label = |number: &str| {
            let index = number.trim().parse::<usize>().ok()?.checked_sub(1)?;
            Some(question.choices().get(index)?.label.clone())
        };
        let chosen: Option<Vec<_>> = answer.split(',').map(label).collect();
        if !answer.is_empty()
            && let Err(error) = question.answer_several(chosen.unwrap_or(vec![answer]))
        {
            self.say(&format!("It stays unanswered: {error}."));
        }
    }

    fn say(&self, text: &str) {
        let text = self.redactor.as_ref().map_or_else(|| text.into(), |it| it.text(text));
        _ = write_inert(text.as_bytes(), io::stderr());
    }

    /// Reads the user's answer. It is empty at the end of stdin, and if the agent stops waiting first.
    async fn read(&mut self, hint: &str, withdrawn: impl Future<Output = ()>) -> String {
        _ = write!(io::stderr(), "[{hint}] ");
        let line = tokio::select! {
            biased;
            () = withdrawn => None,
            line = self.answers.next_line() => line.ok().flatten(),
        };
        if line.is_none() || !io::stdin().is_terminal() {
            _ = writeln!(io::stderr());
        }
        line.unwrap_or_default().trim().into()
    }
}
