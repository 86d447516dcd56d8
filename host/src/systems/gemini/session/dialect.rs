//! The messages of a run, and its verdict so far.

use guestwire_protocol::gemini::session::{Content, Entry, Header, Reply, UserMessage};
use guestwire_protocol::{AnyRecord, TextOr, Timestamp};

use super::calls::{self, Calls};
use super::content::{self, Sent};
use super::notices;
use crate::model::{
    ActivityKind, Cause, Level, Measure, Status, StepKind, StepStatus, Usage, WarningCode, clip,
};
use crate::recent::{Key, Recent};
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, KnownBy, Lost, NestedRecords, Opening, Run,
    Spending, Verdict,
};
use crate::systems::gemini::tokens;
use crate::systems::shared::fields::{checked_usage, is_ill_typed};
use crate::systems::shared::model_calls::ModelCalls;

/// How many of the latest messages are remembered, so that their repeats are recognised.
const RECENT_MESSAGES: usize = 4096;

#[derive(Debug, Clone, Default)]
pub struct Chat {
    progress: Progress,
    model_calls: ModelCalls,
    /// Whether the model itself has replied, rather than the CLI in its name.
    has_real_reply: bool,
    /// The id of the prompt, which begins no other run if it is written again.
    prompt: Option<Key>,
    history: History,
}

#[derive(Debug, Clone, Default)]
enum Progress {
    #[default]
    NoPrompt,
    /// The model owes a reply, to a prompt or to the results of its tools.
    AwaitsReply,
    /// The CLI took the request back. Only an interactive session goes on to say why.
    TakenBack(Verdict),
    /// The verdict, unless more work follows.
    Stopped(Verdict),
}

/// Whether the next messages are new or copies.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum History {
    #[default]
    New,
    /// The copies that a compression keeps. They have new ids, and a `$patch` ends them.
    Copied,
}

#[derive(Debug, Clone, Default)]
pub struct File {
    session_id: Option<String>,
    replies: Recent<Reported, RECENT_MESSAGES>,
    calls: Calls,
    /// Whether the user has gone back, so that the next prompt begins a branch.
    was_rewound: bool,
}

/// How much of a reply has been reported.
#[derive(Debug, Clone, Copy, Default)]
struct Reported {
    usage: Option<Usage>,
    thoughts: usize,
    text_length: usize,
}

impl Chat {
    fn read_header(&mut self, header: &Header, file: &mut File, run: &mut Run) {
        let session_id = Some(clip(&header.session_id));
        *file = File { session_id, ..File::default() };
        if is_ill_typed(header.messages.as_ref(), header, "messages") {
            self.lose("the chat's `messages`", run);
        }
    }

    fn read_sent(&mut self, message: &UserMessage, file: &mut File, run: &mut Run) {
        match Sent::of(message) {
            _ if self.history == History::Copied => {}
            Sent::Prompt(_) if self.is_own_prompt(message) => {}
            Sent::Prompt(text) => {
                run.set_timestamp(message.timestamp.as_ref());
                if std::mem::take(&mut file.was_rewound) {
                    run.branch();
                }
                run.prompt_with_id(&text, Some(&message.id));
                self.prompt = Some(Key::of(message.id.as_str()));
                self.await_reply(run);
            }
            Sent::Nudge(text) => {
                run.set_timestamp(message.timestamp.as_ref());
                run.begin();
                run.log(Level::Info, text);
                self.await_reply(run);
            }
            // The calls have their own copies of the results, but only this message says when the
            // last call ended.
            Sent::ToolResults => {
                run.set_timestamp(message.timestamp.as_ref());
                self.model_calls.note_input(run);
            }
            Sent::Summary => {
                self.history = History::Copied;
                if matches!(self.progress, Progress::AwaitsReply) {
                    run.start_step(StepKind::Compaction, (), "compaction");
                    run.end_step(StepKind::Compaction, (), StepStatus::Succeeded);
                }
            }
            Sent::Context => {}
        }
    }

    fn is_own_prompt(&self, message: &UserMessage) -> bool {
        self.prompt == Some(Key::of(message.id.as_str()))
    }

    fn await_reply(&mut self, run: &Run) {
        self.model_calls.note_input(run);
        self.progress = Progress::AwaitsReply;
    }

    fn read_reply(&mut self, reply: &Reply, file: &mut File, run: &mut Run) {
        if is_made_up(reply) {
            return self.read_restored_reply(reply, run);
        }
        (self.history, self.has_real_reply) = (History::New, true);
        run.set_timestamp(reply.timestamp.as_ref());
        run.begin();
        run.set_model(reply.model.as_deref());

        let id = Key::of(reply.id.as_str());
        let earlier = file.replies.remove(id);
        let text = reply.content.as_ref().map(content::text).unwrap_or_default();
        let calls = reply.tool_calls.as_deref().unwrap_or_default();
        // Calls that end after a notice get a message of their own, which is no call of the model.
        let holds_only_calls = reply.tokens.is_none() && text.is_empty() && !calls.is_empty();
        if earlier.is_none() && !holds_only_calls {
            run.set_answer(None);
            self.model_calls.start(Some(&reply.id), reply.model.as_deref(), run);
            self.model_calls.note_output(run);
            self.progress = Progress::AwaitsReply;
        }
        let mut reported = earlier.unwrap_or_default();
        self.model_calls.within(run, |run| reported.catch_up(reply, &text, run));
        self.model_calls.end(StepStatus::Succeeded, run);
        file.replies.insert(id, reported);

        if is_ill_typed(reply.tool_calls.as_ref(), reply, "toolCalls") {
            run.warn(
                WarningCode::CallsMissing,
                "a reply's tool calls could not be read, so the totals leave them out",
            );
            self.lose("the last reply's `toolCalls`", run);
        } else if file.calls.report(reply, run) {
            let ended = calls.iter().filter_map(|call| call.timestamp.as_ref()?.instant()).max();
            run.at(ended, |run| self.model_calls.note_input(run));
            self.after_calls(calls::ending(calls, run));
        } else if calls.is_empty()
            && !text.trim().is_empty()
            && earlier.is_none_or(|earlier| earlier.text_length == 0)
        {
            self.progress = Progress::Stopped(run.verdict(Status::Succeeded, "the model answered"));
        }
    }

    fn after_calls(&mut self, ending: Option<Verdict>) {
        match (ending, &self.progress) {
            // The notice of an interrupt can come ahead of the calls that it cut short.
            (_, Progress::Stopped(verdict)) if verdict.status == Status::Cancelled => {}
            (Some(verdict), _) => self.progress = Progress::Stopped(verdict),
            (None, _) => self.progress = Progress::AwaitsReply,
        }
    }

    /// `/chat resume` saves an earlier conversation again, without its tokens and calls.
    fn read_restored_reply(&mut self, reply: &Reply, run: &mut Run) {
        let Some(said) = &reply.content else { return };
        let is_restored = self.history == History::New && !self.has_real_reply && run.has_begun();
        let asks_for_tool = content::parts(said).iter().any(|part| part.function_call.is_some());
        let text = content::text(said);
        if is_restored && !asks_for_tool && !text.trim().is_empty() {
            run.emit_text(&text);
            let verdict = run.verdict(Status::Succeeded, "the chat holds a copy of the answer");
            self.progress = Progress::Stopped(verdict);
        }
    }

    fn read_notice(
        &mut self,
        level: Level,
        words: &Content,
        saved: Option<&Timestamp>,
        run: &mut Run,
    ) {
        let words = content::text(words);
        if !matches!(self.progress, Progress::AwaitsReply | Progress::TakenBack(_)) {
            // The run is over, and the time of a later notice must not lengthen it.
            if run.has_begun() && notices::cuts_reply_short(&words) {
                run.warn(WarningCode::Guest, &words);
            } else if !words.is_empty() {
                run.log(level, words);
            }
            return;
        }
        run.set_timestamp(saved);
        if let Some(verdict) = notices::ending(&words, run) {
            self.progress = Progress::Stopped(verdict);
        } else if level == Level::Error {
            let failure = run.verdict(Status::Failed, &words);
            let is_of_api = words.starts_with("[API Error");
            let cause = if is_of_api { Cause::Provider } else { Cause::Other };
            self.progress = Progress::Stopped(failure.or_cause(cause));
            return run.error(&words);
        }
        if !words.is_empty() {
            run.log(level, words);
        }
    }

    fn rewind(&mut self, file: &mut File, run: &Run) {
        match &self.progress {
            Progress::AwaitsReply => {
                let reason = "the request failed or was cancelled, and the chat does not say which";
                let verdict = run.verdict(Status::Incomplete, reason).with_cause(Cause::Other);
                self.progress = Progress::TakenBack(verdict);
            }
            Progress::Stopped(verdict) => file.was_rewound |= verdict.is_success(),
            Progress::NoPrompt | Progress::TakenBack(_) => {}
        }
    }

    fn lose(&mut self, what: &str, run: &mut Run) {
        run.begin();
        self.progress = Progress::Stopped(run.unreadable(what));
    }
}

impl Reported {
    /// Reports what `reply` has gained since it was last written.
    fn catch_up(&mut self, reply: &Reply, text: &str, run: &mut Run) {
        for thought in reply.thoughts.iter().flatten().skip(self.thoughts) {
            self.thoughts += 1;
            let lines = [thought.subject.as_deref(), thought.description.as_deref()];
            let lines = lines.into_iter().flatten().map(str::trim).filter(|line| !line.is_empty());
            let lines: Vec<_> = lines.collect();
            if !lines.is_empty() {
                let (message, thought) = (run.next_message(), run.content(|| lines.join("\n")));
                run.emit(ActivityKind::reasoning(message, thought));
            }
        }
        if text.len() > self.text_length {
            run.emit_text(text.get(self.text_length..).unwrap_or(text));
            run.set_answer(Some(text.into()));
            self.text_length = text.len();
        }
        let counts = reply.tokens.as_ref().and_then(Option::as_ref);
        let Some(usage) = checked_usage(counts, reply, "tokens", run).map(tokens::of_call) else {
            return;
        };
        let more = usage.beyond(self.usage.unwrap_or_default());
        if self.usage.is_none() || !more.is_nothing() {
            *self.usage.get_or_insert_default() += more;
            let (model, id) = (reply.model.as_deref(), &*reply.id);
            let known_by = KnownBy::Id(id);
            run.spend(Spending {
                usage: more,
                model,
                known_by,
                original: Some(id),
                ..Spending::default()
            });
        }
    }
}

/// Whether the CLI wrote `reply` in the model's name, as a copy or to fill a gap in the history.
fn is_made_up(reply: &Reply) -> bool {
    matches!(reply.content, Some(TextOr::Structured(_)))
        && reply.model.is_none()
        && !matches!(reply.tokens, Some(Some(_)))
        && reply.tool_calls.is_none()
}

/// Whether a record that could not be read may have changed the verdict.
fn may_decide(lost: Lost<'_>) -> bool {
    matches!(lost.tag, "" | "user" | "gemini" | "error") && !lost.starts_with(r#"{"$"#)
}

/// The messages of a chat that is one document.
fn messages(record: &AnyRecord) -> NestedRecords<'_> {
    let AnyRecord::GeminiSession(Entry::Header(header)) = record else { return None };
    let messages = header.messages.as_ref()?.iter().cloned();
    Some(Box::new(messages.map(|message| AnyRecord::GeminiSession(message.into()))))
}

impl Dialect for Chat {
    type Record = Entry;
    type Stream = File;

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::Models, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::SavedSession;
    const FAILURES: &'static [&'static str] = &["error"];
    const MAY_HAVE_NO_RUN: bool = true;
    const NESTED: Option<fn(&AnyRecord) -> NestedRecords<'_>> = Some(messages);

    fn opening(input: Input<'_, Entry>) -> Opening {
        match input {
            Input::Record(Entry::Header(_)) => Opening::Start,
            Input::Lost(lost) if lost.member("projectHash").is_some() => Opening::Start,
            _ => Opening::AfterStart,
        }
    }

    fn begins_another(&self, input: Input<'_, Entry>) -> bool {
        match input {
            Input::Record(Entry::Header(_)) => true,
            Input::Record(Entry::User(message)) => {
                self.history == History::New
                    && !self.is_own_prompt(message)
                    && matches!(Sent::of(message), Sent::Prompt(_))
            }
            Input::Lost(lost) if lost.member("projectHash").is_some() => true,
            // An unreadable message of the user's is a prompt, unless the results of tools are due.
            _ => input.tag(Entry::tag) == "user" && !matches!(self.progress, Progress::AwaitsReply),
        }
    }

    fn read(&mut self, input: Input<'_, Entry>, file: &mut File, run: &mut Run) {
        let own_id = input.member("sessionId", |_| None);
        run.identify(&Identity::of(own_id.as_deref().or(file.session_id.as_deref())));
        let entry = match input {
            Input::Record(entry) => entry,
            Input::Lost(lost) if may_decide(lost) => return self.lose("the last record", run),
            _ => return,
        };
        match entry {
            Entry::Header(header) => self.read_header(header, file, run),
            Entry::User(message) => self.read_sent(message, file, run),
            Entry::Reply(reply) => self.read_reply(reply, file, run),
            Entry::Info(notice) => {
                self.read_notice(Level::Info, &notice.content, notice.timestamp.as_ref(), run)
            }
            Entry::Warning(notice) => {
                self.read_notice(Level::Warning, &notice.content, notice.timestamp.as_ref(), run)
            }
            Entry::Error(notice) => {
                self.read_notice(Level::Error, &notice.content, notice.timestamp.as_ref(), run)
            }
            Entry::Rewind(_) => self.rewind(file, run),
            Entry::Patch(_) => self.history = History::New,
            Entry::Update(update) if update.fields.messages.is_some() => {
                self.history = History::New;
            }
            other if matches!(other.tag(), "user" | "gemini" | "error") => {
                self.lose("the last message", run);
            }
            _ => {}
        }
    }

    fn judge(self, _: &File, _: &ExitContext, run: &mut Run) -> Verdict {
        run.count_tools();
        match self.progress {
            Progress::NoPrompt => Verdict::new(Status::Incomplete, "the session has no prompt"),
            Progress::AwaitsReply => {
                Verdict::new(Status::Incomplete, "the session stops in mid-work")
            }
            Progress::TakenBack(verdict) | Progress::Stopped(verdict) => verdict,
        }
    }
}
