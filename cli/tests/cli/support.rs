//! Running the built binary.

use std::io::Write;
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

/// It gets no other variable but `PATH`, so that no width, proxy or trace of the machine's counts.
pub fn spawn_with(variables: &[(&str, &str)], args: &[&str]) -> Child {
    let mut command = Command::new(GUESTWIRE);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.envs(variables.iter().copied());
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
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
