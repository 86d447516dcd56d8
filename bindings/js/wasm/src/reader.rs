//! One stream, from its first bytes to its exit.

use guestwire_host::{Detail, Entries, Exit, LogFollower, Pipe, Redactor, Stop, Update};
use wasm_bindgen::prelude::*;

use crate::options::{Input, Options};
use crate::output::Output;

/// Pipes are known by their numbers: 0 is stdout, and 1 is stderr.
#[wasm_bindgen]
pub struct Reader {
    follower: LogFollower,
    redactor: Option<Redactor>,
    output: Output,
    needs: Pipe,
}

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(output: &str, options: &str, has_stderr: bool) -> Result<Self, JsError> {
        let options = Options::parse(options)?;
        let of_runs = if has_stderr { Input::BothPipes } else { Input::Log };
        let (output, input) = match output {
            "events" => (Output::Events, of_runs),
            "outcomes" => (Output::Outcomes(Entries::default()), of_runs),
            "ag-ui" => (Output::AgUi(Box::new(options.ag_ui())), of_runs),
            "findings" => (Output::Findings(Box::default()), Input::Stream),
            _ => (Output::Items, Input::Stream),
        };
        let detail = if let Output::Outcomes(_) = output { Detail::Outcomes } else { Detail::All };
        let (follower, redactor) = (options.follower(input, detail)?, options.redactor()?);
        Ok(Self { follower, redactor, output, needs: Pipe::Stdout })
    }

    /// The pipe to read next.
    pub fn needs(&self) -> u8 {
        (self.needs == Pipe::Stderr).into()
    }

    /// Takes the next bytes of a pipe, or none at its end.
    pub fn feed(&mut self, pipe: u8, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.follower.feed_read(pipe_of(pipe), Ok(bytes))?)
    }

    pub fn fail(&mut self, pipe: u8, error: &str) -> Result<(), JsError> {
        Ok(self.follower.feed_read(pipe_of(pipe), Err(&error))?)
    }

    /// Says that a live log has nothing for now, so that it need not wait to be sure of its wrapper and format.
    pub fn pause(&mut self) -> Result<(), JsError> {
        Ok(self.follower.pause()?)
    }

    /// Says that the host has stopped the guest, so that its exit is no crash.
    pub fn stop(&mut self, is_timeout: bool) {
        self.follower.stop(if is_timeout { Stop::Timeout } else { Stop::Cancel });
    }

    pub fn finish(&mut self, code: Option<i32>, signal: Option<i32>) -> Result<(), JsError> {
        let exit = signal.map(Exit::Signal).or(code.map(Exit::Code));
        Ok(self.follower.finish(exit)?)
    }

    /// All the output that is ready. It does not wait for a pipe that is quiet, to merge it with the other.
    pub fn take(&mut self, is_stdout_quiet: bool, is_stderr_quiet: bool) -> String {
        let mut out = String::new();
        while let Some(update) = self.next_update([is_stdout_quiet, is_stderr_quiet]) {
            let mut write = |update| self.output.write(update, self.follower.format(), &mut out);
            match &mut self.redactor {
                Some(redactor) => redactor.push_update(update).for_each(write),
                None => write(update),
            }
        }
        out
    }
}

impl Reader {
    fn next_update(&mut self, is_quiet: [bool; 2]) -> Option<Update> {
        self.follower.next_update().or_else(|| {
            self.needs = self.follower.needs()?;
            is_quiet[usize::from(self.needs())].then(|| self.follower.next_update_now())?
        })
    }
}

pub fn pipe_of(number: u8) -> Pipe {
    if number == 0 { Pipe::Stdout } else { Pipe::Stderr }
}
