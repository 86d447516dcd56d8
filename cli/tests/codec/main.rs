//! `guestwire decode` and `guestwire encode`, run as a user runs them.

mod decode;
mod encode;
mod input;
mod pipes;

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread;

const START: &str = "{\"type\":\"turn_start\"}\n";
const START_ITEM: &str = "{\"kind\":\"record\",\"line\":1,\"offset\":0,\"length\":22,\"value\":{\"type\":\"turn_start\"}}\n";

#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn spawn(args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guestwire"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn run(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    feed(spawn(args), input.as_ref())
}

fn feed(mut child: Child, input: &[u8]) -> Run {
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may exit before it has read everything.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

impl Run {
    /// What a run printed that exited 0 with nothing on stderr.
    #[track_caller]
    fn quiet_success(self) -> String {
        assert_eq!((self.code, &*self.stderr), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    fn assert_exit(&self, code: i32, in_stderr: &[&str]) {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(in_stderr.iter().all(|part| self.stderr.contains(part)), "{self:?}");
    }
}
