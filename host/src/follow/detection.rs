//! Finding the first format of a guest's two pipes.

use guestwire_codecs::{Detector, Undetected};
use guestwire_protocol::Format;

use crate::model::{PerPipe, Pipe};

/// A detector that has seen nothing, and also looks for these formats of the host's own.
pub fn detector_for(custom_formats: &[Format]) -> Detector {
    custom_formats.iter().copied().fold(Detector::new(), Detector::with_format)
}

#[derive(Debug, Clone)]
pub struct Detection(PerPipe<Detector>);

impl Detection {
    /// Detection waits for a second record, so that one stray line does not decide the format.
    pub fn new(detector: Detector) -> Self {
        let detector = detector.with_second_record(true);
        Self(PerPipe { stdout: detector.clone(), stderr: detector })
    }

    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) {
        self.0.get_mut(pipe).feed(bytes);
    }

    pub fn pause(&mut self) {
        self.0.stdout.pause();
        self.0.stderr.pause();
    }

    pub fn close(&mut self, pipe: Pipe) {
        self.0.get_mut(pipe).finish();
    }

    pub fn wants_more(&self, pipe: Pipe) -> bool {
        self.0.get(pipe).wants_more()
    }

    /// The format found so far. A workflow that was killed has records only on stderr, so that pipe
    /// is asked first.
    pub fn format(&self) -> Result<Format, Undetected> {
        let on_stderr = self.0.stderr.format().ok().filter(|format| format.has_records_on_stderr());
        on_stderr.map_or_else(|| self.0.stdout.format(), Ok)
    }
}
