//! Supervises a guest through a socket, as a host does with a remote sandbox, and compares that with `spawn`.
//!
//! ```sh
//! cargo run --example attach -- pi cat fixtures/recordings/pi/json-tools-1.10.0.jsonl
//! ```
//!
//! The "sandbox" here is a task that runs the command, with one connection on loopback for each of
//! stdout, stderr and control. A real one has an API of its own for the same three things.

use std::error::Error;
use std::io;
use std::process::Stdio;
use std::sync::Arc;

use guestwire_host::protocol::Format;
use guestwire_host::{Connection, Exit, Supervisor};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::sync::Mutex;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [format, program, rest @ ..] = &arguments[..] else {
        Err("usage: attach FORMAT COMMAND...")?
    };
    let supervisor = Supervisor::new(format.parse::<Format>()?);
    let command = || {
        let mut command = Command::new(program);
        command.args(rest);
        command
    };

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(sandbox(listener, command()));

    let stdout = TcpStream::connect(address).await?;
    let stderr = TcpStream::connect(address).await?;
    let (mut reports, orders) = TcpStream::connect(address).await?.into_split();
    let orders = Arc::new(Mutex::new(orders));
    let connection = Connection::new(stdout)
        .with_stderr(stderr)
        .with_exit(async move { reports.read_i32().await.ok().map(Exit::Code) })
        .with_stop(move |_signal| {
            let orders = Arc::clone(&orders);
            async move { _ = orders.lock().await.write_u8(0).await }
        });

    let attached = supervisor.attach(connection)?.outcome().await;
    let spawned = supervisor.spawn(command())?.outcome().await;
    println!("{}", attached.to_json());
    if attached != spawned {
        Err(format!("a child process gave another outcome: {}", spawned.to_json()))?;
    }
    Ok(())
}

/// Runs `command`, sends its output and its exit code, and kills it at any byte on the third connection.
async fn sandbox(listener: TcpListener, mut command: Command) -> io::Result<()> {
    let (mut stdout, _) = listener.accept().await?;
    let (mut stderr, _) = listener.accept().await?;
    let (mut control, _) = listener.accept().await?;
    let mut guest =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let (Some(mut out), Some(mut err)) = (guest.stdout.take(), guest.stderr.take()) {
        tokio::spawn(async move { tokio::io::copy(&mut out, &mut stdout).await });
        tokio::spawn(async move { tokio::io::copy(&mut err, &mut stderr).await });
    }
    tokio::select! {
        _ = guest.wait() => {}
        _ = control.read_u8() => guest.start_kill()?,
    }
    // A signal has no code. Reporting nothing tells the host that the exit is not known.
    match guest.wait().await?.code() {
        Some(code) => control.write_i32(code).await,
        None => Ok(()),
    }
}
