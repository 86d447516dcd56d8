//! One of a guest's outputs.

use std::io;
use std::pin::pin;
use std::task::{Context, Poll};

use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdout};

use super::connection::Stream;

pub enum Reader {
    Attached(Stream),
    Stdout(ChildStdout),
    Stderr(ChildStderr),
}

/// How a pipe is checked for output.
#[derive(Debug, Clone, Copy)]
pub enum ReadMode {
    /// Through tokio, which wakes the task when there is output.
    Runtime,
    /// By a direct system call. tokio learns of output late, and a deadline must not miss output
    /// that is already there.
    System,
}

impl Reader {
    /// Reads into the spare capacity of `bytes`.
    pub fn poll_read(
        &mut self,
        context: &mut Context<'_>,
        bytes: &mut Vec<u8>,
        mode: ReadMode,
    ) -> Poll<io::Result<usize>> {
        match (self, mode) {
            #[cfg(unix)]
            (Self::Stdout(pipe), ReadMode::System) => read_now(pipe, bytes),
            #[cfg(unix)]
            (Self::Stderr(pipe), ReadMode::System) => read_now(pipe, bytes),
            (Self::Stdout(pipe), _) => pin!(pipe.read_buf(bytes)).poll(context),
            (Self::Stderr(pipe), _) => pin!(pipe.read_buf(bytes)).poll(context),
            (Self::Attached(stream), _) => pin!(stream.read_buf(bytes)).poll(context),
        }
    }
}

/// Reads without tokio. The call cannot block, since tokio has made the pipe non-blocking.
#[cfg(unix)]
fn read_now(pipe: impl std::os::fd::AsFd, bytes: &mut Vec<u8>) -> Poll<io::Result<usize>> {
    match rustix::io::read(pipe, rustix::buffer::spare_capacity(bytes)) {
        Err(rustix::io::Errno::AGAIN) => Poll::Pending,
        read => Poll::Ready(read.map_err(Into::into)),
    }
}
