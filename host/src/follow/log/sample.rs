//! The start of a log, which is held until its wrapper is known.

use guestwire_codecs::log::{Unwrapper, Wrapper, WrapperDetector};

use crate::follow::pipe::Flow;
use crate::model::{PerPipe, Pipe};

#[derive(Debug, Clone)]
pub struct Sample {
    detectors: PerPipe<WrapperDetector>,
    bytes: PerPipe<Vec<u8>>,
    flows: PerPipe<Flow>,
    max_stderr: usize,
}

impl Sample {
    pub fn new(detector: WrapperDetector, max_stderr: usize) -> Self {
        let detectors = PerPipe { stdout: detector.clone(), stderr: detector };
        Self { detectors, bytes: PerPipe::default(), flows: PerPipe::default(), max_stderr }
    }

    /// Whether the wrapper names no source and no pipe, so that two files are one guest's two pipes.
    pub fn leaves_one_stream(unwrapper: &Unwrapper) -> bool {
        matches!(unwrapper.wrapper(), Wrapper::Timestamps | Wrapper::Terminal)
    }

    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) {
        self.detectors.get_mut(pipe).feed(bytes);
        self.bytes.get_mut(pipe).extend_from_slice(bytes);
    }

    pub fn pause(&mut self) {
        self.detectors.stdout.pause();
    }

    pub fn end(&mut self, pipe: Pipe, flow: Flow) {
        self.detectors.get_mut(pipe).finish();
        if *self.flows.get(pipe) == Flow::Open {
            *self.flows.get_mut(pipe) = flow;
        }
    }

    /// The pipe that the sample needs more of. A log with several sources needs all of its stderr,
    /// since any source can need any part of it.
    pub fn needs(&self, has_stderr: bool) -> Option<Pipe> {
        if self.detectors.stdout.wants_more() {
            return Some(Pipe::Stdout);
        }
        let has_sources =
            self.detector().unwrapper().is_some_and(|it| !Self::leaves_one_stream(&it));
        let has_room =
            self.flows.stderr == Flow::Open && self.bytes.stderr.len() <= self.max_stderr;
        let wants_stderr = self.detector().wants_more() || (has_sources && has_room);
        (has_stderr && wants_stderr).then_some(Pipe::Stderr)
    }

    /// The log's unwrapper, the bytes that were held, and whether each pipe has ended.
    pub fn take(&mut self) -> (Option<Unwrapper>, PerPipe<Vec<u8>>, PerPipe<Flow>) {
        let unwrapper = self.detector().unwrapper();
        (unwrapper, std::mem::take(&mut self.bytes), std::mem::take(&mut self.flows))
    }

    /// The detector that decides. A guest may put timestamps on its own stderr, so that pipe
    /// decides the wrapper only if stdout is empty.
    fn detector(&self) -> &WrapperDetector {
        self.detectors.get(if self.bytes.stdout.is_empty() { Pipe::Stderr } else { Pipe::Stdout })
    }
}
