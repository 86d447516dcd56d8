//! A guest that the host did not start.

use std::fmt;
use std::pin::Pin;

use tokio::io::{AsyncRead, AsyncWrite};

use crate::model::Exit;
use crate::watch::StopSignal;

pub type Stream = Pin<Box<dyn AsyncRead + Send>>;
pub type Writer = Pin<Box<dyn AsyncWrite + Send>>;
pub type Boxed<T> = Pin<Box<dyn Future<Output = T> + Send>>;
pub type Stopper = Box<dyn FnMut(StopSignal) -> Boxed<()> + Send>;

/// The streams and controls of a guest that runs elsewhere, for
/// [`Supervisor::attach`](crate::Supervisor::attach).
///
/// With stdout, stderr, stdin, an exit and a way to stop it, the guest is supervised as a child
/// process is.
///
/// ```no_run
/// use guestwire_host::{Connection, Exit, StopSignal, Supervisor, protocol::Format};
///
/// # struct Sandbox;
/// # impl Sandbox { async fn wait() -> i32 { 0 } async fn signal(_: bool) {} }
/// # async fn host(socket: tokio::net::TcpStream) -> std::io::Result<()> {
/// let (stdout, stdin) = socket.into_split();
/// let connection = Connection::new(stdout)
///     .with_stdin(stdin)
///     .with_exit(async { Exit::Code(Sandbox::wait().await) })
///     .with_stop(|signal| Sandbox::signal(signal == StopSignal::Kill));
/// let outcome = Supervisor::new(Format::Pi).attach(connection)?.outcome().await;
/// # Ok(()) }
/// ```
#[must_use]
pub struct Connection {
    pub(super) stdout: Stream,
    pub(super) stderr: Option<Stream>,
    pub(super) stdin: Option<Writer>,
    pub(super) exit: Option<Boxed<Option<Exit>>>,
    pub(super) stop: Option<Stopper>,
}

impl Connection {
    /// A guest of which the host has only stdout. A read error does not count as the end of its output.
    pub fn new(stdout: impl AsyncRead + Send + 'static) -> Self {
        Self { stdout: Box::pin(stdout), stderr: None, stdin: None, exit: None, stop: None }
    }

    /// Adds the guest's stderr. An agent-compose workflow then succeeds only if its result is read.
    pub fn with_stderr(self, stderr: impl AsyncRead + Send + 'static) -> Self {
        Self { stderr: Some(Box::pin(stderr)), ..self }
    }

    /// Adds the guest's stdin, which [`Guest::take_stdin`](crate::Guest::take_stdin) hands out.
    /// Closing stdin shuts this writer down.
    pub fn with_stdin(self, stdin: impl AsyncWrite + Send + 'static) -> Self {
        Self { stdin: Some(Box::pin(stdin)), ..self }
    }

    /// Adds a future that completes when the guest has exited, with `None` if its exit status is
    /// unknown.
    ///
    /// Without one, the guest is taken to be gone when its output ends.
    pub fn with_exit(self, exit: impl Future<Output: Into<Option<Exit>>> + Send + 'static) -> Self {
        Self { exit: Some(Box::pin(async { exit.await.into() })), ..self }
    }

    /// Adds a way to stop the guest. It is called with [`StopSignal::Terminate`], and with
    /// [`StopSignal::Kill`] if the guest is still there after the grace period. Each future runs in
    /// a task of its own.
    ///
    /// Without one, stopping the guest only drops the connection.
    pub fn with_stop<F>(self, mut stop: impl FnMut(StopSignal) -> F + Send + 'static) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        Self { stop: Some(Box::new(move |signal| Box::pin(stop(signal)))), ..self }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection").finish_non_exhaustive()
    }
}
