//! Bytes of either pipe in, updates out.

use std::collections::VecDeque;
use std::fmt::Display;

use guestwire_codecs::log::Piece;
use guestwire_codecs::{Decoder, Detector, Undetected};
use guestwire_protocol::{Format, WireFormat};

use super::detection::Detection;
use super::pipe::Flow;
use super::pipeline::Pipeline;
use crate::model::{Activity, Exit, ExitFile, Pipe, Stop, ThymePhase, Update};
use crate::runs::{Detail, ExitContext, HostEvent, Source};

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
pub struct Follower(Reading);

#[derive(Debug, Clone)]
enum Reading {
    Detecting(Box<Detection>),
    Following(Box<Pipeline>),
}

impl Follower {
    /// A follower for a format, or for a [`Decoder`] that has options set.
    pub fn new<F: WireFormat>(decoder: impl Into<Decoder<F>>) -> Self {
        Self(Reading::Following(Box::new(Pipeline::new(decoder.into().into_any()))))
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
        Self(Reading::Detecting(Box::new(Detection::new(detector, decoder))))
    }

    /// Says that it gets both pipes of one process. A workflow then needs its result to succeed,
    /// where a single log can make do with the terminal event.
    #[must_use]
    pub fn with_both_pipes(mut self, both_pipes: bool) -> Self {
        let source = if both_pipes { Source::Process } else { Source::Log };
        match &mut self.0 {
            Reading::Detecting(detection) => detection.source = source,
            Reading::Following(pipeline) => pipeline.set_source(source),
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
        match &self.0 {
            Reading::Detecting(_) => None,
            Reading::Following(pipeline) => Some(pipeline.engine.format()),
        }
    }

    /// Takes the next bytes of a pipe. A file, a log or an HTTP body counts as stdout.
    ///
    /// # Errors
    ///
    /// If it is to detect the format, and has given up. It then gives no updates.
    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) -> Result<(), Undetected> {
        match &mut self.0 {
            Reading::Detecting(detection) => detection.feed(pipe, bytes),
            Reading::Following(pipeline) => pipeline.feed(pipe, bytes),
        }
        self.decide()
    }

    /// Takes the end of a pipe, so that a last line without a newline counts.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn close(&mut self, pipe: Pipe) -> Result<(), Undetected> {
        self.end(pipe, Flow::Closed);
        self.decide()
    }

    /// Takes an error in place of a pipe's end. That is no ending, so a run without a final one cannot succeed.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn fail(&mut self, pipe: Pipe, error: impl Display) -> Result<(), Undetected> {
        self.end(pipe, Flow::Broken(error.to_string()));
        self.decide()
    }

    /// Says that the host is stopping the guest. That decides each run whose final ending has not been taken.
    pub fn stop(&mut self, stop: Stop) {
        match &mut self.0 {
            Reading::Detecting(detection) => detection.stop = detection.stop.or(Some(stop)),
            Reading::Following(pipeline) => pipeline.engine.handle(HostEvent::Stop(stop)),
        }
    }

    /// Says that a live guest has gone quiet. A run that has had its ending then gets its outcome now,
    /// rather than when another begins or the input ends. What still comes for it is a new run.
    #[doc(hidden)]
    pub fn idle(&mut self) {
        if let Reading::Following(pipeline) = &mut self.0 {
            pipeline.engine.handle(HostEvent::Idle);
        }
    }

    /// Lets it leave out what the host will not look at. Call it when the format is known.
    #[doc(hidden)]
    pub fn set_detail(&mut self, detail: Detail) {
        if let Reading::Following(pipeline) = &mut self.0 {
            pipeline.set_detail(detail);
        }
    }

    /// Judges the first records that it holds, if their items are left out. Their activities wait to be taken.
    #[doc(hidden)]
    pub fn work_ahead(&mut self) {
        if let Reading::Following(pipeline) = &mut self.0 {
            pipeline.pass_records();
        }
    }

    /// The activities that [`next_update`](Self::next_update) would give next. To take them from
    /// here spares moving each through an [`Update`].
    #[doc(hidden)]
    #[inline]
    pub fn waiting_activities(&mut self) -> Option<&mut VecDeque<Activity>> {
        let Reading::Following(pipeline) = &mut self.0 else { return None };
        Some(pipeline.engine.activities())
    }

    /// Does to a recording what its host did to the guest. Call it when the format is known, ahead of any update.
    #[doc(hidden)]
    pub fn replay(&mut self, ending: ExitFile) {
        if let Reading::Following(pipeline) = &mut self.0 {
            pipeline.engine.set_budget(ending.budget);
            pipeline.intervention.stop = ending.stop;
            pipeline.intervention.gap = ending.gap;
        }
        if let Some(phase) = ending.thyme_phase {
            self.context().thyme_phase = phase;
        }
    }

    /// Takes the file that a Thyme task wrote its storage to, just ahead of [`finish`](Self::finish).
    pub fn set_thyme_storage(&mut self, json: impl Into<String>) {
        self.context().thyme_storage = Some(json.into());
    }

    /// Ends both pipes. The exit belongs to the run that began last.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn finish(&mut self, exit: Option<Exit>) -> Result<(), Undetected> {
        self.end(Pipe::Stdout, Flow::Closed);
        self.end(Pipe::Stderr, Flow::Closed);
        self.decide()?;
        if let Reading::Following(pipeline) = &mut self.0 {
            pipeline.finish(exit);
        }
        Ok(())
    }

    /// An open pipe that has no item waiting.
    ///
    /// When both pipes are files, feed this one ahead of each [`next_update`](Self::next_update).
    /// The updates then come in the same order however the files are read.
    #[inline]
    pub fn needs(&mut self) -> Option<Pipe> {
        match &mut self.0 {
            Reading::Detecting(detection) => detection.needs(),
            Reading::Following(pipeline) => pipeline.needs(),
        }
    }

    /// The next update. `None` means that more bytes are needed, or that [`Update::Finished`] has come.
    #[inline]
    pub fn next_update(&mut self) -> Option<Update> {
        match &mut self.0 {
            Reading::Detecting(_) => None,
            Reading::Following(pipeline) => pipeline.next_update(),
        }
    }

    /// The updates that are ready: [`next_update`](Self::next_update) until it gives `None`.
    pub fn updates(&mut self) -> impl Iterator<Item = Update> + use<'_> {
        std::iter::from_fn(|| self.next_update())
    }

    /// A follower with the same options, for one source of a wrapped log.
    pub(super) fn for_source(&self, format: Format) -> Self {
        let decoder = match &self.0 {
            Reading::Detecting(detection) => detection.decoder(format),
            Reading::Following(pipeline) => {
                pipeline.pipes.stdout.decoder.clone().unwrap_or_else(|| Decoder::new(format))
            }
        };
        let mut follower = Self::new::<Format>(decoder.with_container_log(false));
        follower.context().thyme_phase = self.clone().context().thyme_phase;
        follower
    }

    pub(super) fn feed_piece(&mut self, pipe: Pipe, piece: &Piece) {
        if let Reading::Following(pipeline) = &mut self.0 {
            if piece.is_omitted {
                let error = format!("journalctl left out line {}; run it with --all", piece.line);
                pipeline.engine.handle(HostEvent::ReadError(error));
            }
            pipeline.pipes.get_mut(pipe).feed_piece(piece);
        }
    }

    fn end(&mut self, pipe: Pipe, flow: Flow) {
        match &mut self.0 {
            Reading::Detecting(detection) => detection.end(pipe, flow),
            Reading::Following(pipeline) => pipeline.pipes.get_mut(pipe).end(flow),
        }
    }

    fn decide(&mut self) -> Result<(), Undetected> {
        if let Reading::Detecting(detection) = &mut self.0
            && let Some(pipeline) = detection.decide()?
        {
            self.0 = Reading::Following(Box::new(pipeline));
        }
        Ok(())
    }

    fn context(&mut self) -> &mut ExitContext {
        match &mut self.0 {
            Reading::Detecting(detection) => &mut detection.context,
            Reading::Following(pipeline) => pipeline.engine.context(),
        }
    }
}
