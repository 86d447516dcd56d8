//! Holding a guest's output until its format is known.

use std::fmt;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Detector, Undetected};
use guestwire_protocol::Format;
use guestwire_protocol::internal::Stderr;

use super::pipe::{Flow, ItemPipe, PerPipe};
use super::pipeline::Pipeline;
use crate::model::{Pipe, Stop};
use crate::runs::{ExitContext, HostEvent, Source};

#[derive(Clone)]
pub struct Detection {
    pipes: PerPipe<ItemPipe>,
    detectors: PerPipe<Detector>,
    decoder: Arc<dyn Fn(Format) -> Decoder<Format> + Send + Sync>,
    /// What the host has said so far, for the engine to come.
    pub source: Source,
    pub context: ExitContext,
    pub stop: Option<Stop>,
}

impl Detection {
    pub fn new(
        detector: Detector,
        decoder: impl Fn(Format) -> Decoder<Format> + Send + Sync + 'static,
    ) -> Self {
        Self {
            pipes: PerPipe::default(),
            detectors: PerPipe { stdout: detector.clone(), stderr: detector },
            decoder: Arc::new(decoder),
            source: Source::Log,
            context: ExitContext::default(),
            stop: None,
        }
    }

    pub fn decoder(&self, format: Format) -> Decoder<Format> {
        (self.decoder)(format)
    }

    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) {
        if self.needs().is_some() {
            self.detectors.get_mut(pipe).feed(bytes);
            self.pipes.get_mut(pipe).feed(bytes);
        }
    }

    pub fn end(&mut self, pipe: Pipe, flow: Flow) {
        self.detectors.get_mut(pipe).finish();
        self.pipes.get_mut(pipe).end(flow);
    }

    /// A workflow that was killed has records only on stderr, so that is asked first.
    pub fn needs(&self) -> Option<Pipe> {
        let wants_stderr = self.source == Source::Process && self.detectors.stderr.wants_more();
        let stdout = self.detectors.stdout.wants_more().then_some(Pipe::Stdout);
        wants_stderr.then_some(Pipe::Stderr).or(stdout)
    }

    /// Hands all that it holds to a pipeline, once the format is known.
    pub fn decide(&mut self) -> Result<Option<Pipeline>, Undetected> {
        let has_records_there = |format: &Format| format.stderr() == Stderr::Records;
        let on_stderr = self.detectors.stderr.format().ok().filter(has_records_there);
        let format = match on_stderr.map_or_else(|| self.detectors.stdout.format(), Ok) {
            Ok(format) => format,
            Err(_) if self.needs().is_some() => return Ok(None),
            Err(undetected) => return Err(undetected),
        };
        let mut pipeline =
            Pipeline::with_pipes((self.decoder)(format), std::mem::take(&mut self.pipes));
        pipeline.set_source(self.source);
        *pipeline.engine.context() = std::mem::take(&mut self.context);
        if let Some(stop) = self.stop {
            pipeline.engine.handle(HostEvent::Stop(stop));
        }
        Ok(Some(pipeline))
    }
}

impl fmt::Debug for Detection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detection").field("pipes", &self.pipes).finish_non_exhaustive()
    }
}
