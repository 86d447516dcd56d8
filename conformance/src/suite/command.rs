//! Another program under test.

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use guestwire_protocol::Format;
use subprocess::{Exec, Job, Redirection};

use super::{Implementation, Options};

/// A command that prints more than this beyond ten times its input is taken to be in a loop.
const OUTPUT_ALLOWANCE: usize = 16 << 20;

/// How much of the end of stderr a failure shows.
const STDERR_TAIL: usize = 1000;

/// A program that acts like `guestwire decode`.
///
/// It runs once for each case, with `--format F` and the case's options appended and the input on
/// stdin. It must print the items and exit with 0, whatever they are.
#[derive(Debug, Clone)]
pub struct Command {
    program: PathBuf,
    args: Vec<OsString>,
    timeout: Duration,
}

impl Command {
    /// The command with these first arguments, and a timeout of 10 seconds.
    ///
    /// # Errors
    ///
    /// If `program` is not an executable file, by its path or on `PATH`.
    pub fn new(
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> io::Result<Self> {
        let program = which::which(program)
            .map_err(|_| io::Error::new(io::ErrorKind::NotFound, "no such executable"))?;
        let args = args.into_iter().map(Into::into).collect();
        Ok(Self { program, args, timeout: Duration::from_secs(10) })
    }

    /// Sets the time for one case. After it the command is killed, on Unix with its process group.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        // A deadline must fit an `Instant`.
        self.timeout = timeout.min(Duration::from_secs(u32::MAX.into()));
        self
    }

    fn collect(&self, job: &mut Job, limit: usize) -> Result<String, Box<dyn Error + Send + Sync>> {
        let (started, timeout) = (Instant::now(), self.timeout);
        let timed_out = || format!("the command timed out after {timeout:?}").into();
        let (stdout, stderr) = match job.communicate()?.limit_time(timeout).limit_size(limit).read()
        {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => return Err(timed_out()),
            other => other?,
        };
        if stdout.len() + stderr.len() >= limit {
            return Err(format!("the command printed more than {limit} bytes").into());
        }
        let status =
            job.wait_timeout(timeout.saturating_sub(started.elapsed()))?.ok_or_else(timed_out)?;
        if !status.success() {
            let tail = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(STDERR_TAIL)..]);
            return Err(format!("the command crashed: {status}\n{tail}").into());
        }
        Ok(String::from_utf8(stdout).map_err(|_| "the output is not UTF-8")?)
    }
}

impl Implementation for Command {
    fn decode(
        &mut self,
        format: Format,
        options: &Options,
        input: &[u8],
    ) -> Result<String, Box<dyn Error + Send + Sync>> {
        // Stdin is a file, since `subprocess` reports a timeout when a command leaves a full pipe
        // unread.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let exec = Exec::cmd(&self.program)
            .args(&self.args)
            .args(["--format", format.name()])
            .args(options.to_args())
            .stdin(stdin)
            .stdout(Redirection::Pipe)
            .stderr(Redirection::Pipe);
        #[cfg(unix)]
        let exec = subprocess::ExecExt::setpgid(exec);
        let mut job = exec
            .start()
            .map_err(|error| format!("cannot run {}: {error}", self.program.display()))?;
        let items = self.collect(&mut job, input.len() * 10 + OUTPUT_ALLOWANCE);
        if items.is_err() {
            kill(&job);
        }
        items
    }
}

/// Kills the command and its group. Errors are ignored, since either may be gone already.
fn kill(job: &Job) {
    #[cfg(unix)]
    {
        const SIGKILL: i32 = 9;
        _ = subprocess::JobExt::send_signal_group(job, SIGKILL);
    }
    _ = job.kill();
}
