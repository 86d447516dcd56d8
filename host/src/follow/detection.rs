//! Finding the format of a guest that has two pipes.

use std::fmt;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Detector, Undetected};
use guestwire_protocol::Format;
use guestwire_protocol::internal::Stderr;

use crate::model::Pipe;

#[derive(Clone)]
pub struct Detection {
    stdout: Detector,
    stderr: Detector,
    decoder: Arc<dyn Fn(Format) -> Decoder<Format> + Send + Sync>,
}

impl Detection {
    pub fn new(
        detector: Detector,
        decoder: impl Fn(Format) -> Decoder<Format> + Send + Sync + 'static,
    ) -> Self {
        Self { stdout: detector.clone(), stderr: detector, decoder: Arc::new(decoder) }
    }

    pub fn detector(&mut self, pipe: Pipe) -> &mut Detector {
        match pipe {
            Pipe::Stdout => &mut self.stdout,
            Pipe::Stderr => &mut self.stderr,
        }
    }

    /// The decoder of the format, once that is known. `has_stderr` says whether to wait for that pipe.
    ///
    /// A workflow that was killed has records only on stderr, so those count first.
    pub fn decide(&self, has_stderr: bool) -> Result<Option<Decoder<Format>>, Undetected> {
        let on_stderr =
            self.stderr.format().ok().filter(|format| format.stderr() == Stderr::Records);
        match on_stderr.map_or_else(|| self.stdout.format(), Ok) {
            Ok(format) => Ok(Some((self.decoder)(format))),
            Err(_) if self.stdout.wants_more() || (has_stderr && self.stderr.wants_more()) => {
                Ok(None)
            }
            Err(undetected) => Err(undetected),
        }
    }
}

impl fmt::Debug for Detection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detection").finish_non_exhaustive()
    }
}
