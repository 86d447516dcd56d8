//! The signals that ask the host to end.

use std::io;
use std::pin::Pin;

pub type Interrupt = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Takes over the signals of [`Supervisor::with_cancel_on_interrupt`](crate::Supervisor::with_cancel_on_interrupt),
/// and completes at the first. A host that cancels its guests on them can end itself by this.
///
/// # Errors
///
/// If a handler cannot be set.
#[cfg(unix)]
pub fn interrupt_signal() -> io::Result<Pin<Box<dyn Future<Output = ()> + Send>>> {
    use std::io::IsTerminal;
    use std::task::Poll;

    use tokio::signal::unix::{SignalKind, signal};

    // A handler would undo `nohup`, which ignores SIGHUP and takes all three off the terminal.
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

/// Takes Ctrl-C over, and completes when it comes.
///
/// # Errors
///
/// If a handler cannot be set.
#[cfg(not(unix))]
pub fn interrupt_signal() -> io::Result<Pin<Box<dyn Future<Output = ()> + Send>>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(Box::pin(async move { _ = ctrl_c.recv().await }))
}
