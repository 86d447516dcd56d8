//! Which format a follower reads its pipes as: the named one, or the one that each run shows.

use std::fmt;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Detector, Undetected};
use guestwire_protocol::Format;

use super::detection::Detection;
use super::other_format::{Decision, Foreign, Lookahead};
use super::pipe::ItemPipe;
use crate::model::{PerPipe, Pipe};
use crate::runs::{Detail, Engine, InputKind};

/// The format whose decoder cuts a stream into lines while it has no format. Its records count as text.
const LINE_CUTTER: Format = Format::Pi;

type Pipes = PerPipe<ItemPipe>;

#[derive(Clone)]
pub struct FormatChoice {
    /// Makes the decoder of a format, with the host's options.
    decoder: Arc<dyn Fn(Format) -> Decoder<Format> + Send + Sync>,
    pub custom_formats: Arc<[Format]>,
    state: State,
}

#[derive(Debug, Clone)]
enum State {
    /// The host has named the format, so it never changes.
    Named,
    /// All output is held back. `searched` is how many bytes of each pipe the detection has been
    /// fed.
    DetectingFirst { detection: Box<Detection>, searched: PerPipe<usize> },
    /// Another format can take over, from these offsets on.
    Detected { fixed_until: PerPipe<u64> },
    /// The next item of this pipe is held back, since it may begin a run of another format.
    LookingAhead(Pipe, Box<Lookahead>),
}

impl FormatChoice {
    pub fn named(decoder: Decoder<Format>) -> Self {
        let custom = Some(decoder.format()).filter(|format| matches!(format, Format::Custom(_)));
        Self {
            custom_formats: custom.into_iter().collect(),
            decoder: Arc::new(move |_| decoder.clone()),
            state: State::Named,
        }
    }

    pub fn detecting(
        detector: Detector,
        decoder: impl Fn(Format) -> Decoder<Format> + Send + Sync + 'static,
    ) -> Self {
        let custom_formats = detector.custom_formats().into();
        let (detection, searched) = (Box::new(Detection::new(detector)), PerPipe::default());
        Self {
            decoder: Arc::new(decoder),
            custom_formats,
            state: State::DetectingFirst { detection, searched },
        }
    }

    #[inline]
    pub fn lacks_first_format(&self) -> bool {
        matches!(self.state, State::DetectingFirst { .. })
    }

    pub fn holds_output_back(&self) -> bool {
        matches!(self.state, State::DetectingFirst { .. } | State::LookingAhead(..))
    }

    /// The pipe from which the detection of the first format needs more bytes.
    pub fn needs(&self, engine: &Engine) -> Option<Pipe> {
        let State::DetectingFirst { detection, .. } = &self.state else { return None };
        let wants_stderr =
            engine.input_kind() == InputKind::Process && detection.wants_more(Pipe::Stderr);
        let stdout = detection.wants_more(Pipe::Stdout).then_some(Pipe::Stdout);
        wants_stderr.then_some(Pipe::Stderr).or(stdout)
    }

    pub fn pause(&mut self) {
        match &mut self.state {
            State::DetectingFirst { detection, .. } => detection.pause(),
            State::LookingAhead(_, lookahead) => lookahead.pause(),
            State::Named | State::Detected { .. } => {}
        }
    }

    /// Reads the pipes as `format` from their start. Without one, they are text until a record shows a format.
    pub fn begin(&mut self, format: Option<Format>, pipes: &mut Pipes, engine: &mut Engine) {
        if self.lacks_first_format() {
            self.state = State::Detected { fixed_until: PerPipe::default() };
        }
        let decoder = (self.decoder)(format.unwrap_or(LINE_CUTTER));
        pipes.stderr.set_decoder(decoder.clone());
        pipes.stdout.set_decoder(decoder.with_skimming(engine.detail() != Detail::All));
        if let Some(format) = format {
            engine.switch_to_format(format);
        }
    }

    /// Searches what is new in the pipes for the first format.
    pub fn detect(&mut self, pipes: &mut Pipes, engine: &mut Engine) -> Result<(), Undetected> {
        let State::DetectingFirst { detection, searched } = &mut self.state else { return Ok(()) };
        for name in [Pipe::Stderr, Pipe::Stdout] {
            let (pipe, searched) = (pipes.get_mut(name), searched.get_mut(name));
            while detection.wants_more(name)
                && let bytes @ [_, ..] = pipe.bytes_ahead(*searched)
            {
                detection.feed(name, bytes);
                *searched += bytes.len();
            }
            if !pipe.is_open() {
                detection.close(name);
            }
        }
        match detection.format() {
            Ok(format) => self.begin(Some(format), pipes, engine),
            Err(_) if self.needs(engine).is_some() => {}
            Err(undetected) => return Err(undetected),
        }
        Ok(())
    }

    /// Decides the format of the next item. If that needs more input, returns the pipe to read.
    #[inline]
    pub fn look_ahead(&mut self, pipes: &mut Pipes, engine: &mut Engine) -> Option<Pipe> {
        if let State::Detected { fixed_until } = self.state {
            let name = engine.next_pipe(pipes.stdout.peek(), pipes.stderr.peek())?;
            let (pipe, at_hand) = (pipes.get_mut(name), engine.format());
            let item = pipe.peek().filter(|item| item.offset >= *fixed_until.get(name))?;
            let may_begin_here = |foreign: &Foreign| {
                name == Pipe::Stdout
                    || (at_hand.is_none() && foreign.format.has_records_on_stderr())
            };
            let foreign =
                Foreign::find(item, at_hand, &self.custom_formats).filter(may_begin_here)?;
            self.state = State::LookingAhead(
                name,
                Box::new(Lookahead::new(foreign, pipe, engine, &self.custom_formats)?),
            );
        }
        let State::LookingAhead(name, lookahead) = &mut self.state else { return None };
        let (name, mut fixed_until) = (*name, PerPipe::default());
        *fixed_until.get_mut(name) = match lookahead.decide(pipes.get_mut(name)) {
            Decision::Undecided => return Some(name),
            Decision::Stay { until } => until,
            Decision::Switch(format) => {
                let start = pipes.get_mut(name).peek().map_or(0, |item| item.offset);
                engine.switch_to_format(format);
                pipes.stdout.switch_to(format);
                pipes.stderr.switch_to(format);
                start + 1
            }
        };
        self.state = State::Detected { fixed_until };
        None
    }
}

impl fmt::Debug for FormatChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
