//! Bytes of either pipe in, updates out.

use std::fmt::Display;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Detector, Undetected};
use guestwire_protocol::internal::Stderr;
use guestwire_protocol::{Format, WireFormat};

use super::detection::Detection;
use super::engines::{engine_for, next_pipe};
use super::pipe::{Flow, ItemPipe, make_plain};
use crate::model::{Exit, Outcome, Pipe, Stop, Update};
use crate::runs::{AnyEngine, ExitContext, HostEvent, Source, ThymePhase};

/// Follows every run in a guest's output: it finds the format, decodes both pipes and judges each run.
///
/// It does no I/O and reads no clock. [`feed`](Self::feed) it bytes as they come, and after each
/// call take [`next_update`](Self::next_update) until that gives `None`. Do the same after
/// [`finish`](Self::finish). Its memory then does not grow with the stream.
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
/// Where records name their run, runs can overlap, and [`Activity::run`](crate::Activity::run) tells
/// them apart. A run that 4,096 others have come after is given up as `incomplete`, with a warning.
#[derive(Debug, Clone)]
pub struct Follower {
    stdout: ItemPipe,
    stderr: ItemPipe,
    source: Source,
    reading: Reading,
    stage: Stage,
}

#[derive(Debug, Clone)]
enum Reading {
    /// With what the host has said so far, for the engine to come.
    Detecting(Box<Detection>, ExitContext, Option<Stop>),
    Following(Box<dyn AnyEngine>),
}

#[derive(Debug, Clone)]
enum Stage {
    Running,
    /// The guest is gone, and items may be left.
    Exited(Option<Exit>),
    /// Activities may be left, ahead of this outcome.
    Concluded(Arc<Outcome>),
    Finished,
}

impl Follower {
    /// A follower for a format, or for a [`Decoder`] that has options set.
    pub fn new<F: WireFormat>(decoder: impl Into<Decoder<F>>) -> Self {
        let decoder = decoder.into().into_any();
        let mut follower = Self::of(Reading::Following(engine_for(decoder.format())));
        follower.set_decoder(decoder);
        follower
    }

    /// A follower that finds the format from the first records. It gives no update until then.
    pub fn detecting() -> Self {
        Self::detecting_with(Detector::new(), Decoder::new)
    }

    /// The same, with options for the detector and for the decoder of whichever format it finds.
    pub fn detecting_with(
        detector: Detector,
        decoder: impl Fn(Format) -> Decoder<Format> + Send + Sync + 'static,
    ) -> Self {
        let detection = Box::new(Detection::new(detector, decoder));
        Self::of(Reading::Detecting(detection, ExitContext::default(), None))
    }

    fn of(reading: Reading) -> Self {
        let (stdout, stderr) = Default::default();
        Self { stdout, stderr, source: Source::Log, reading, stage: Stage::Running }
    }

    /// Says that it gets both pipes of one process. A workflow then needs its result to succeed,
    /// where a single log can make do with the terminal event.
    #[must_use]
    pub fn with_both_pipes(mut self, both_pipes: bool) -> Self {
        self.source = if both_pipes { Source::Process } else { Source::Log };
        if let Reading::Following(engine) = &mut self.reading {
            engine.set_source(self.source);
        }
        self
    }

    /// Says what a Thyme task was started for. Other formats ignore it.
    #[must_use]
    pub fn with_thyme_phase(mut self, phase: ThymePhase) -> Self {
        self.context().thyme_phase = phase;
        self
    }

    /// The format that it follows. `None` until that is detected.
    pub fn format(&self) -> Option<Format> {
        self.stdout.decoder.as_ref().map(Decoder::format)
    }

    /// Takes the next bytes of a pipe. A file, a log or an HTTP body counts as stdout.
    ///
    /// # Errors
    ///
    /// If it is to detect the format, and has given up. It then gives no updates.
    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) -> Result<(), Undetected> {
        if self.pipe(pipe).is_open() {
            self.detect(|detection| detection.detector(pipe).feed(bytes))?;
            self.pipe(pipe).feed(bytes);
        }
        Ok(())
    }

    /// Takes the end of a pipe, so that a last line without a newline counts.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn close(&mut self, pipe: Pipe) -> Result<(), Undetected> {
        self.end_pipe(pipe, Flow::Closed)
    }

    /// Takes an error in place of a pipe's end. That is no ending, so a run without a final one cannot succeed.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn fail(&mut self, pipe: Pipe, error: impl Display) -> Result<(), Undetected> {
        self.end_pipe(pipe, Flow::Broken(error.to_string()))
    }

    /// Says that the host is stopping the guest. That decides each run whose final ending has not been taken.
    pub fn stop(&mut self, stop: Stop) {
        match &mut self.reading {
            Reading::Detecting(_, _, first) => *first = first.or(Some(stop)),
            Reading::Following(engine) => engine.handle(HostEvent::Stop(stop)),
        }
    }

    /// Ends both pipes. The exit belongs to the run that began last.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn finish(&mut self, exit: Option<Exit>) -> Result<(), Undetected> {
        if let Stage::Running = self.stage {
            self.stage = Stage::Exited(exit);
        }
        let stderr = self.close(Pipe::Stderr);
        self.close(Pipe::Stdout).and(stderr)
    }

    /// Takes the file that a Thyme task wrote its storage to, just ahead of [`finish`](Self::finish).
    pub fn set_thyme_storage(&mut self, json: impl Into<String>) {
        self.context().thyme_storage = Some(json.into());
    }

    /// An open pipe that has no item waiting.
    ///
    /// When both pipes are files, feed this one ahead of each [`next_update`](Self::next_update).
    /// The updates then come in the same order however the files are read.
    #[inline]
    pub fn needs(&mut self) -> Option<Pipe> {
        let has_stderr = self.source == Source::Process && self.stderr.is_open();
        match &mut self.reading {
            Reading::Detecting(detection, ..) => {
                let stderr = (has_stderr && detection.detector(Pipe::Stderr).wants_more())
                    .then_some(Pipe::Stderr);
                stderr.or(self.stdout.is_open().then_some(Pipe::Stdout))
            }
            Reading::Following(engine) => {
                if !engine.activities().is_empty() {
                    None
                } else if self.stdout.is_open() && !self.stdout.has_item() {
                    Some(Pipe::Stdout)
                } else {
                    (has_stderr && !self.stderr.has_item()).then_some(Pipe::Stderr)
                }
            }
        }
    }

    /// The next update. `None` means that more bytes are needed, or that [`Update::Finished`] has come.
    #[inline]
    pub fn next_update(&mut self) -> Option<Update> {
        loop {
            let Reading::Following(engine) = &mut self.reading else { return None };
            if let Some(activity) = engine.activities().pop_front() {
                return Some(Update::Activity(activity));
            }
            let has_stderr_item = self.stderr.has_item();
            if self.stdout.has_item() && !has_stderr_item {
                let item = self.stdout.next.take()?;
                engine.push(Pipe::Stdout, &item);
                return Some(Update::Item(Pipe::Stdout, item));
            }
            if has_stderr_item {
                return self.take_merged_item();
            }
            if !self.advance() {
                return match std::mem::replace(&mut self.stage, Stage::Finished) {
                    Stage::Concluded(outcome) => Some(Update::Finished(outcome)),
                    stage => {
                        self.stage = stage;
                        None
                    }
                };
            }
        }
    }

    fn take_merged_item(&mut self) -> Option<Update> {
        let Reading::Following(engine) = &mut self.reading else { return None };
        let pipe = next_pipe(&**engine, self.stdout.next.as_ref(), self.stderr.next.as_ref())?;
        let waiting = if pipe == Pipe::Stdout { &mut self.stdout } else { &mut self.stderr };
        let mut item = waiting.next.take()?;
        engine.push(pipe, &item);
        if pipe == Pipe::Stderr && engine.format().stderr() == Stderr::Text {
            make_plain(&mut item);
        }
        Some(Update::Item(pipe, item))
    }

    /// With no item left, tells the engine how the input ended. Gives whether there was anything to tell.
    fn advance(&mut self) -> bool {
        let Reading::Following(engine) = &mut self.reading else { return false };
        if let Some(error) = self.stdout.take_error() {
            engine.handle(HostEvent::ReadError(error));
        } else if let Some(error) = self.stderr.take_error() {
            engine.handle(match engine.format().stderr() {
                Stderr::Records => HostEvent::ReadError(error),
                Stderr::Text => {
                    HostEvent::Warning(format!("stderr could not be read to its end: {error}"))
                }
            });
        } else if let Stage::Exited(exit) = self.stage {
            self.stage = Stage::Concluded(engine.finish(exit));
        } else {
            return false;
        }
        true
    }

    fn pipe(&mut self, pipe: Pipe) -> &mut ItemPipe {
        match pipe {
            Pipe::Stdout => &mut self.stdout,
            Pipe::Stderr => &mut self.stderr,
        }
    }

    fn end_pipe(&mut self, pipe: Pipe, flow: Flow) -> Result<(), Undetected> {
        self.pipe(pipe).end(flow);
        self.detect(|detection| detection.detector(pipe).finish())
    }

    /// While the format is unknown, lets `read` add to the evidence, and starts the engine if that decides.
    #[inline]
    fn detect(&mut self, read: impl FnOnce(&mut Detection)) -> Result<(), Undetected> {
        let Reading::Detecting(detection, context, stop) = &mut self.reading else { return Ok(()) };
        read(detection);
        let Some(decoder) = detection.decide(self.source == Source::Process)? else {
            return Ok(());
        };
        let mut engine = engine_for(decoder.format());
        engine.set_source(self.source);
        *engine.context() = std::mem::take(context);
        if let Some(stop) = *stop {
            engine.handle(HostEvent::Stop(stop));
        }
        self.reading = Reading::Following(engine);
        self.set_decoder(decoder);
        Ok(())
    }

    fn set_decoder(&mut self, decoder: Decoder<Format>) {
        self.stderr.decoder = Some(decoder.clone());
        self.stdout.decoder = Some(decoder);
    }

    fn context(&mut self) -> &mut ExitContext {
        match &mut self.reading {
            Reading::Detecting(_, context, _) => context,
            Reading::Following(engine) => engine.context(),
        }
    }
}
