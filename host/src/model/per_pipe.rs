//! Something for each of a guest's two pipes.

use super::activity::Pipe;

#[derive(Debug, Clone, Copy, Default)]
pub struct PerPipe<T> {
    pub stdout: T,
    pub stderr: T,
}

impl<T> PerPipe<T> {
    #[inline]
    pub fn get(&self, pipe: Pipe) -> &T {
        match pipe {
            Pipe::Stdout => &self.stdout,
            Pipe::Stderr => &self.stderr,
        }
    }

    #[inline]
    pub fn get_mut(&mut self, pipe: Pipe) -> &mut T {
        match pipe {
            Pipe::Stdout => &mut self.stdout,
            Pipe::Stderr => &mut self.stderr,
        }
    }
}
