//! Bytes of either pipe in, updates out. An item is judged only when its update is taken.

use std::fmt::Display;
use std::sync::Arc;

use guestwire_codecs::log::{Piece, Unwrapper};
use guestwire_codecs::{Decoder, Detector, Undetected};
use guestwire_protocol::{Format, FormatOption, WireFormat};

use super::format_choice::FormatChoice;
use super::host_actions::HostActions;
use super::journal::{Due, JournalWriter};
use super::other_format::Foreign;
use super::pipe::{Flow, ItemPipe, make_plain};
use super::stdin::Stdin;
use crate::model::{Exit, ExitFile, Outcome, PerPipe, Pipe, Stop, Update};
use crate::pricing::Prices;
use crate::runs::{Detail, Engine, HostEvent, InputKind};

/// Follows every run in a guest's output: it finds the format, decodes both pipes and judges each run.
///
/// It does no I/O and reads no clock. Set its options first. Then [`feed`](Self::feed) it bytes as
/// they come, and after each call take [`next_update`](Self::next_update) until that gives `None`.
/// Do the same after [`finish`](Self::finish). Its memory then does not grow with the stream.
///
/// ```
/// use guestwire_host::{ActivityKind, Exit, Follower, Pipe, Status, Update};
///
/// let stdout = br#"{"type":"agent_start"}
/// {"type":"message_end","message":{"role":"assistant","stopReason":"error","errorMessage":"no credit"}}
/// {"type":"agent_end","messages":[],"willRetry":false}
/// "#;
/// let mut follower = Follower::detecting();
/// follower.feed(Pipe::Stdout, stdout)?;
/// follower.finish(Some(Exit::Code(0)))?;
/// while let Some(update) = follower.next_update() {
///     if let Update::Activity(activity) = update && let ActivityKind::RunEnd(outcome) = activity.kind {
///         assert_eq!((outcome.status, outcome.reason.as_str()), (Status::Failed, "no credit"));
///     }
/// }
/// # Ok::<(), guestwire_host::codecs::Undetected>(())
/// ```
///
/// Where records name their run, runs can overlap, and [`Activity::run`](crate::Activity::run)
/// tells them apart. A run that stays silent while more than 4,096 others begin is given up as
/// `incomplete`, with a warning.
#[derive(Debug, Clone)]
pub struct Follower {
    pub(crate) pipes: PerPipe<ItemPipe>,
    pub(crate) engine: Engine,
    pub(crate) host_actions: HostActions,
    /// The log of the host's actions, if the guest is recorded.
    pub(crate) journal: Option<JournalWriter>,
    pub(super) stdin: Stdin,
    choice: FormatChoice,
    progress: Progress,
}

#[derive(Debug, Clone)]
enum Progress {
    Running,
    /// The guest is gone, and items may be left.
    Exited(Option<Exit>),
    /// Every run has its outcome. Activities may be left to take before this one, the last run's.
    Judged(Arc<Outcome>),
    Finished,
}

impl Follower {
    /// A follower for a format, or for a [`Decoder`] that has options set. The start of another
    /// format's run gives a warning.
    pub fn new<F: WireFormat>(decoder: impl Into<Decoder<F>>) -> Self {
        let decoder = decoder.into().into_any();
        let format = decoder.format();
        let mut follower = Self::with_choice(FormatChoice::named(decoder));
        follower.begin(Some(format));
        follower
    }

    /// A follower that finds each run's format from its records.
    ///
    /// It gives no update until two records agree on the first format. So that a live guest's first
    /// record need not wait for its second, call [`pause`](Self::pause).
    pub fn detecting() -> Self {
        Self::detecting_with(Detector::new(), Decoder::new)
    }

    /// Like [`detecting`](Self::detecting), with options for the detector and for the decoder of
    /// whichever format it finds.
    ///
    /// To find a [format of your own](crate::dialect) too, pass `Detector::new().with_format(yours)` and `Decoder::new`.
    pub fn detecting_with(
        detector: Detector,
        decoder: impl Fn(Format) -> Decoder<Format> + Send + Sync + 'static,
    ) -> Self {
        Self::with_choice(FormatChoice::detecting(detector, decoder))
    }

    fn with_choice(choice: FormatChoice) -> Self {
        Self {
            pipes: PerPipe::default(),
            engine: Engine::new(None),
            host_actions: HostActions::default(),
            journal: None,
            stdin: Stdin::default(),
            choice,
            progress: Progress::Running,
        }
    }

    /// Estimates costs by these prices, in place of the built-in ones.
    #[must_use]
    pub fn with_prices(mut self, prices: Prices) -> Self {
        self.engine.set_prices(prices);
        self
    }

    /// Says that the follower gets both pipes of one process. A workflow then succeeds only with
    /// its result, whereas in a single log its terminal event is enough.
    #[must_use]
    pub fn with_both_pipes(mut self, both_pipes: bool) -> Self {
        self.engine.set_input_kind(if both_pipes { InputKind::Process } else { InputKind::Log });
        self
    }

    /// Tells a format what its guest's output does not say, such as that a Thyme task is a callback.
    #[must_use]
    pub fn with_options(mut self, options: impl IntoIterator<Item: Into<FormatOption>>) -> Self {
        options.into_iter().for_each(|option| self.set_option(option));
        self
    }

    /// Lets the follower leave out what you will not look at, which saves time.
    #[must_use]
    pub fn with_detail(mut self, detail: Detail) -> Self {
        self.engine.set_detail(detail);
        if let Some(format) = self.format() {
            self.begin(Some(format));
        }
        self
    }

    /// Judges a [recording](crate::ExitFile) as its guest was judged: with its exit, and with what
    /// its host did. A recording that has no record is then a run that did not succeed.
    #[must_use]
    pub fn with_exit_file(mut self, exit_file: ExitFile) -> Self {
        self.host_actions.replay(exit_file, &mut self.engine);
        self
    }

    /// Removes what `docker logs --timestamps` and `kubectl logs --prefix --timestamps` add, and
    /// reads all pods' lines as one stream. A [`LogFollower`](crate::LogFollower) keeps them apart,
    /// and knows more wrappers.
    #[must_use]
    pub fn with_container_log(mut self, is_container_log: bool) -> Self {
        let unwrapper = is_container_log.then(Unwrapper::for_container_log);
        self.pipes.stdout.set_unwrapper(unwrapper.clone());
        self.pipes.stderr.set_unwrapper(unwrapper);
        self
    }

    /// The format of the update that was taken last. `None` until one is detected.
    #[inline]
    pub fn format(&self) -> Option<Format> {
        self.engine.format()
    }

    /// Whether the follower has read a record of a known type, or the remains of a damaged record.
    pub fn has_records(&self) -> bool {
        self.engine.has_records()
    }

    /// Whether the follower holds output back because it is not sure of the format.
    pub fn is_detecting(&self) -> bool {
        self.choice.holds_output_back()
    }

    /// Takes the next bytes of a pipe. A file, a log or an HTTP body counts as stdout.
    ///
    /// # Errors
    ///
    /// If the follower has to detect the format, and has given up. It then gives no updates.
    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) -> Result<(), Undetected> {
        self.detect()?;
        self.pipes.get_mut(pipe).feed(bytes);
        self.detect()
    }

    /// Says that a live guest has gone quiet, so that one record is enough to detect its format.
    pub fn pause(&mut self) {
        self.choice.pause();
        // A pause never makes the detection give up.
        _ = self.detect();
    }

    /// Says that a live guest has nothing more to write for now. A run whose final ending has come
    /// then gets its outcome, which otherwise waits for the next run or the end of the input. Later
    /// records of that run count as a new run.
    pub fn idle(&mut self) {
        self.engine.handle(HostEvent::Idle);
    }

    /// Takes the end of a pipe, so that a last line without a newline counts.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn close(&mut self, pipe: Pipe) -> Result<(), Undetected> {
        self.end(pipe, Flow::Closed)
    }

    /// Ends a pipe with an error. Output may be missing, so a run without a final ending cannot
    /// succeed.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn fail(&mut self, pipe: Pipe, error: impl Display) -> Result<(), Undetected> {
        self.end(pipe, Flow::Broken(error.to_string()))
    }

    /// Says that the host is stopping the guest. The stop decides the verdict of each run whose
    /// final ending has not been taken as an update.
    pub fn stop(&mut self, stop: Stop) {
        self.engine.handle(HostEvent::Stop(stop));
    }

    /// Like [`with_options`](Self::with_options), for an option that you learn only just before
    /// [`finish`](Self::finish).
    pub fn set_option(&mut self, option: impl Into<FormatOption>) {
        self.engine.set_option(option.into());
    }

    /// Ends both pipes. The exit belongs to the run that began last.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn finish(&mut self, exit: Option<Exit>) -> Result<(), Undetected> {
        self.pipes.stderr.end(Flow::Closed);
        self.close(Pipe::Stdout)?;
        if let Progress::Running = self.progress {
            self.progress = Progress::Exited(exit.or(self.host_actions.recorded_exit()));
        }
        Ok(())
    }

    /// The open pipe from which the follower needs more bytes before its next update.
    ///
    /// When both pipes are files, feed this one ahead of each [`next_update`](Self::next_update).
    /// The updates then come in the same order however the files are read.
    #[inline]
    pub fn needs(&mut self) -> Option<Pipe> {
        if self.choice.lacks_first_format() {
            return self.choice.needs(&self.engine);
        }
        let is_starved = |pipe: &mut ItemPipe| pipe.is_open() && pipe.peek().is_none();
        if !self.engine.activities().is_empty() {
            None
        } else if is_starved(&mut self.pipes.stdout) {
            Some(Pipe::Stdout)
        } else if self.has_both_pipes() && is_starved(&mut self.pipes.stderr) {
            Some(Pipe::Stderr)
        } else {
            self.choice.look_ahead(&mut self.pipes, &mut self.engine)
        }
    }

    /// The next update. `None` means that more bytes are needed, or that [`Update::Finished`] has come.
    #[inline]
    pub fn next_update(&mut self) -> Option<Update> {
        loop {
            match self.step() {
                Step::Update(update) => return Some(update),
                Step::Silent => {}
                Step::Stuck => return None,
            }
        }
    }

    /// The updates that are ready: [`next_update`](Self::next_update) until it gives `None`.
    pub fn updates(&mut self) -> impl Iterator<Item = Update> + use<'_> {
        std::iter::from_fn(|| self.next_update())
    }

    /// The next update when both pipes are files. `None` while the follower [`needs`](Self::needs)
    /// more of either.
    #[inline]
    pub(super) fn next_update_in_order(&mut self) -> Option<Update> {
        while self.needs().is_none() {
            match self.step() {
                Step::Update(update) => return Some(update),
                Step::Silent => {}
                Step::Stuck => break,
            }
        }
        None
    }

    /// Stops detecting the first format. Without one, output is text until a record shows a format.
    pub(crate) fn begin(&mut self, format: Option<Format>) {
        self.choice.begin(format, &mut self.pipes, &mut self.engine);
    }

    /// The host's custom formats, which detection also looks for.
    #[inline]
    pub(super) fn custom_formats(&self) -> &[Format] {
        &self.choice.custom_formats
    }

    #[inline]
    pub(super) fn has_both_pipes(&self) -> bool {
        self.engine.input_kind() == InputKind::Process
    }

    /// The pipe that the next item comes from.
    #[inline]
    pub(crate) fn next_pipe(&mut self) -> Option<Pipe> {
        let PerPipe { stdout, stderr } = &mut self.pipes;
        self.engine.next_pipe(stdout.peek(), stderr.peek())
    }

    /// For each pipe, the offset at which the last item that the engine has read ends.
    pub(crate) fn judged(&self) -> PerPipe<u64> {
        PerPipe { stdout: self.pipes.stdout.taken(), stderr: self.pipes.stderr.taken() }
    }

    #[inline]
    fn record_order(&mut self) {
        let place = self.judged();
        if let Some(journal) = &mut self.journal {
            journal.fix_order(place);
        }
    }

    pub(super) fn feed_piece(&mut self, pipe: Pipe, piece: &Piece) {
        if piece.is_stdin {
            return self.feed_stdin(&piece.bytes);
        }
        if piece.is_omitted {
            let error = format!("journalctl left out line {}; run it with --all", piece.line);
            self.engine.handle(HostEvent::ReadError(error));
        }
        self.pipes.get_mut(pipe).feed_piece(piece);
    }

    pub(super) fn end(&mut self, pipe: Pipe, flow: Flow) -> Result<(), Undetected> {
        self.pipes.get_mut(pipe).end(flow);
        self.detect()
    }

    fn detect(&mut self) -> Result<(), Undetected> {
        match self.choice.detect(&mut self.pipes, &mut self.engine) {
            // A recording shows that a guest was started, so it must get a verdict even without a
            // clear format.
            Err(tie) if self.host_actions.is_replay() => {
                self.begin(tie.candidates().first().copied())
            }
            result => result?,
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self) -> Step {
        if let Some(activity) = self.engine.activities().pop_front() {
            return Step::Update(Update::Activity(activity));
        }
        if self.choice.lacks_first_format() {
            return Step::Stuck;
        }
        let has_stderr = self.has_both_pipes();
        let recorded_pipe = match self.host_actions.journal.due(&mut self.pipes, has_stderr) {
            Some(Due::Act(act)) => {
                self.tell(act);
                return Step::Silent;
            }
            Some(Due::MoreBytes) => return Step::Stuck,
            Some(Due::Item(pipe)) => Some(pipe),
            None => None,
        };
        // A stop's position in plain stderr is not used, so the stop waits for the recorded stderr
        // and the host's actions behind it, which may have come first.
        if recorded_pipe != Some(Pipe::Stderr) || self.engine.has_records_on_stderr() {
            self.host_actions.before_item(&mut self.pipes, &mut self.engine);
        }
        if self.choice.look_ahead(&mut self.pipes, &mut self.engine).is_some() {
            return Step::Stuck;
        }
        self.stdin.catch_up(&mut self.engine);
        // The runs of the last format end ahead of the next format's first item.
        if !self.engine.activities().is_empty() {
            return Step::Silent;
        }
        let Some(pipe) = recorded_pipe.or_else(|| self.next_pipe()) else {
            return self.step_without_item();
        };
        if pipe == Pipe::Stdout {
            self.record_order();
        }
        let Some(mut item) = self.pipes.get_mut(pipe).take() else { return Step::Stuck };
        if self.format().is_none() {
            make_plain(&mut item);
        }
        self.engine.push(pipe, &item);
        if pipe == Pipe::Stdout
            && let Some(Foreign { format, opening }) =
                Foreign::find(&item, self.format(), self.custom_formats())
            && opening.is_start()
        {
            self.engine.warn_of_other_format(format);
        }
        if self.engine.detail() != Detail::All {
            return Step::Silent;
        }
        if pipe == Pipe::Stderr && !self.engine.has_records_on_stderr() {
            make_plain(&mut item);
        }
        Step::Update(Update::Item(pipe, item))
    }

    /// Tells the engine how the input ended, if it has.
    fn step_without_item(&mut self) -> Step {
        if let Some(error) = self.pipes.stdout.take_error() {
            self.engine.handle(HostEvent::ReadError(error));
        } else if let Some(error) = self.pipes.stderr.take_error() {
            self.engine.handle(match self.engine.has_records_on_stderr() {
                true => HostEvent::ReadError(error),
                false => {
                    HostEvent::Warning(format!("stderr could not be read to its end: {error}"))
                }
            });
        } else {
            match &self.progress {
                Progress::Running | Progress::Finished => return Step::Stuck,
                &Progress::Exited(exit) => {
                    self.record_order();
                    self.host_actions.before_exit(&mut self.engine);
                    self.progress = Progress::Judged(self.engine.finish(exit));
                }
                Progress::Judged(outcome) => {
                    let finished = Update::Finished(Arc::clone(outcome));
                    self.progress = Progress::Finished;
                    return Step::Update(finished);
                }
            }
        }
        Step::Silent
    }
}

#[expect(clippy::large_enum_variant, reason = "most steps give an update")]
enum Step {
    Update(Update),
    /// The follower made progress that gives no update.
    Silent,
    /// Nothing can be done without more input.
    Stuck,
}
