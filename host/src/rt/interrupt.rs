//! The signals that ask the host to end.

use std::io;
use std::pin::Pin;

pub type Interrupt = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Installs handlers for the signals of
/// [`Supervisor::with_cancel_on_interrupt`](crate::Supervisor::with_cancel_on_interrupt), and
/// returns a future that completes at the first one. Those signals no longer end the host's
/// process, so a host can await this future to know when to exit.
///
/// # Errors
///
/// If a handler cannot be set.
#[cfg(unix)]
pub fn interrupt_signal() -> io::Result<Pin<Box<dyn Future<Output = ()> + Send>>> {
    use std::io::IsTerminal;
    use std::task::Poll;

    use tokio::signal::unix::{SignalKind, signal};

    // SIGHUP is handled only on a terminal. A handler would undo `nohup`, which ignores SIGHUP and
    // redirects all three standard streams away from the terminal.
    let on_terminal =
        io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    let hangup = on_terminal.then(SignalKind::hangup);
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()];
    let mut signals =
        kinds.into_iter().chain(hangup).map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(Box::pin(std::future::poll_fn(move |context| {
        let has_come = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if has_come { Poll::Ready(()) } else { Poll::Pending }
    })))
}

/// Installs a handler for Ctrl-C, and returns a future that completes when it is pressed.
///
/// # Errors
///
/// If a handler cannot be set.
#[cfg(not(unix))]
pub fn interrupt_signal() -> io::Result<Pin<Box<dyn Future<Output = ()> + Send>>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(Box::pin(async move { _ = ctrl_c.recv().await }))
}
