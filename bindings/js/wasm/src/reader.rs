//! One stream, from its first bytes to its exit.

use guestwire_host::internal::{Detail, Entries, ExitFile, Following, Step};
use guestwire_host::{Exit, Pipe, Redactor, Update};
use wasm_bindgen::prelude::*;

use crate::options::{Input, Options};
use crate::output::Output;

/// Pipes are known by their numbers: 0 is stdout, and 1 is stderr.
#[wasm_bindgen]
pub struct Reader {
    following: Following,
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
            "findings" => (Output::Findings(None), Input::Stream),
            _ => (Output::Items, Input::Stream),
        };
        let (following, redactor) = (options.following(input)?, options.redactor()?);
        Ok(Self { following, redactor, output, needs: Pipe::Stdout })
    }

    /// The pipe to read next.
    pub fn needs(&self) -> u8 {
        (self.needs == Pipe::Stderr).into()
    }

    /// Takes the next bytes of a pipe, or none at its end.
    pub fn feed(&mut self, pipe: u8, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.following.take(pipe_of(pipe), Ok(bytes))?)
    }

    pub fn fail(&mut self, pipe: u8, error: &str) -> Result<(), JsError> {
        Ok(self.following.take(pipe_of(pipe), Err(&error))?)
    }

    /// Says that a live log has nothing for now, so that it need not wait to be sure of its wrapper.
    pub fn pause(&mut self) -> Result<(), JsError> {
        Ok(self.following.pause_if(|| true)?)
    }

    pub fn finish(&mut self, code: Option<i32>, signal: Option<i32>) -> Result<(), JsError> {
        let exit = signal.map(Exit::Signal).or(code.map(Exit::Code));
        Ok(self.following.finish(ExitFile { exit, ..ExitFile::default() }, None)?)
    }

    /// All the output that is ready. It does not wait for a pipe that is quiet, to merge it with the other.
    pub fn take(&mut self, is_stdout_quiet: bool, is_stderr_quiet: bool) -> String {
        if let Output::Outcomes(_) = self.output {
            self.following.set_detail(Detail::Outcomes);
        }
        let mut out = String::new();
        while let Some(update) = self.next_update([is_stdout_quiet, is_stderr_quiet]) {
            let mut write = |update| self.output.write(update, self.following.format(), &mut out);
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
        match self.following.step() {
            Step::Update(update) => Some(update),
            Step::Read(pipe) => {
                self.needs = pipe;
                is_quiet[usize::from(self.needs())].then(|| self.following.next_update())?
            }
            Step::Finish => None,
        }
    }
}

fn pipe_of(number: u8) -> Pipe {
    if number == 0 { Pipe::Stdout } else { Pipe::Stderr }
}
