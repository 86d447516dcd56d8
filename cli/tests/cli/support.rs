//! Running the built binary.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

pub const GUESTWIRE: &str = env!("CARGO_BIN_EXE_guestwire");

#[derive(Debug)]
pub struct Printed {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn spawn(args: &[&str]) -> Child {
    spawn_with(&[], args)
}

pub fn spawn_with(variables: &[(&str, &str)], args: &[&str]) -> Child {
    command(variables, args).spawn().unwrap()
}

/// It gets no other variable but `PATH`, so that no width, proxy or trace of the machine's counts.
fn command(variables: &[(&str, &str)], args: &[&str]) -> Command {
    let mut command = Command::new(GUESTWIRE);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.envs(variables.iter().copied());
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: &Path, args: &[&str]) -> Printed {
    feed(command(&[], args).current_dir(folder).spawn().unwrap(), b"")
}

pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Printed {
    feed(spawn(args), input.as_ref())
}

pub fn run_with(variables: &[(&str, &str)], args: &[&str], input: impl AsRef<[u8]>) -> Printed {
    feed(spawn_with(variables, args), input.as_ref())
}

pub fn feed(mut child: Child, input: &[u8]) -> Printed {
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may exit before it has read everything.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    // Protobuf is no text.
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Printed {
        code: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Printed {
    /// What a run printed that exited 0 with nothing on stderr.
    #[track_caller]
    pub fn quiet_success(self) -> String {
        assert_eq!((self.code, &*self.stderr), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn assert_exit(&self, code: i32, in_stderr: &[&str]) {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(in_stderr.iter().all(|part| self.stderr.contains(part)), "{self:?}");
    }
}
