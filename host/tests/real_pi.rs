//! The client against the real Pi, whose model is a scripted server on loopback.
//!
//! `interop/run` installs Pi, names it in `GUESTWIRE_PI`, and runs this.

#![cfg(all(unix, feature = "tokio"))]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use guestwire_host::codecs::ItemKind;
use guestwire_host::pi::{CallError, Client, DialogAnswer, Prompted};
use guestwire_host::protocol::pi::rpc::{Abort, GetLastAssistantText, Prompt, SetModel};
use guestwire_host::protocol::{Format, WireForm};
use guestwire_host::{ActivityKind, Exit, Outcome, Pipe, Status, Supervisor, Update};
use serde_json::{Value, json};
use tokio::sync::mpsc;

/// What the model does with each request, in turn.
enum Move {
    Bash(&'static str),
    Say(&'static str),
    Refuse,
    /// Begins an answer, and holds the connection until Pi drops it.
    Stall,
}

const EXTENSION: &str = r#"export default (pi) => pi.registerCommand("ask", {
  handler: async (_, ctx) => ctx.ui.notify(`answered ${await ctx.ui.confirm("Go on?", "Say so.")}`),
});"#;

fn serve(moves: Vec<Move>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let moves = Arc::new(Mutex::new(moves.into_iter()));
    // Pi also opens connections that it never uses, so each gets a thread.
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let moves = Arc::clone(&moves);
            std::thread::spawn(move || {
                answer(&client, || moves.lock().unwrap().next().expect("a request too many"))
            });
        }
    });
    port
}

fn answer(mut client: &TcpStream, next_move: impl FnOnce() -> Move) {
    let mut request = BufReader::new(client);
    let headers: Vec<_> = request
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .map(|line| line.to_lowercase())
        .take_while(|line| !line.is_empty())
        .collect();
    let Some(length) =
        headers.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
    else {
        return;
    };
    let next = next_move();
    request.read_exact(&mut vec![0; length]).unwrap();

    let head = |status, kind| {
        format!("HTTP/1.1 {status}\r\ncontent-type: {kind}\r\nconnection: close\r\n\r\n")
    };
    let chunk = |delta: Value, finish: Option<&str>| {
        let usage = finish.map(|_| json!({"prompt_tokens": 100, "completion_tokens": 7}));
        format!(
            "data: {}\n\n",
            json!({"id": "c", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], "usage": usage})
        )
    };
    let stream = |delta, finish: Option<&str>| {
        let end = finish.map(|_| chunk(json!({}), finish) + "data: [DONE]\n\n");
        head("200 OK", "text/event-stream") + &chunk(delta, None) + &end.unwrap_or_default()
    };
    let response = match next {
        Move::Bash(command) => {
            let function =
                json!({"name": "bash", "arguments": json!({"command": command}).to_string()});
            stream(
                json!({"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}]}),
                Some("tool_calls"),
            )
        }
        Move::Say(text) => stream(json!({"content": text}), Some("stop")),
        Move::Stall => stream(json!({"content": "Let me think"}), None),
        Move::Refuse => {
            head("429 Too Many Requests", "application/json")
                + r#"{"error":{"message":"rate limit"}}"#
        }
    };
    client.write_all(response.as_bytes()).unwrap();
    if matches!(next, Move::Stall) {
        _ = request.read(&mut [0]);
    }
}

fn pi(home: &Path, port: u16) -> std::process::Command {
    let provider = json!({"baseUrl": format!("http://127.0.0.1:{port}/v1"), "api": "openai-completions", "apiKey": "none", "models": [{"id": "small"}]});
    let settings =
        json!({"retry": {"maxRetries": 1, "baseDelayMs": 50, "provider": {"maxRetries": 0}}});
    std::fs::write(home.join("models.json"), json!({"providers": {"mock": provider}}).to_string())
        .unwrap();
    std::fs::write(home.join("settings.json"), settings.to_string()).unwrap();
    std::fs::write(home.join("ask.js"), EXTENSION).unwrap();

    let mut command = std::process::Command::new(
        std::env::var_os("GUESTWIRE_PI").expect("GUESTWIRE_PI must name Pi's program"),
    );
    command.args([
        "--mode",
        "rpc",
        "--offline",
        "--no-session",
        "--provider",
        "mock",
        "--model",
        "small",
        "-e",
        "./ask.js",
    ]);
    command.current_dir(home).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.env("HOME", home).env("PI_CODING_AGENT_DIR", home);
    command
}

async fn run(client: &Client, prompt: &str) -> Outcome {
    match client.prompt(Prompt::new(prompt)).await {
        Ok(Prompted::Ran(outcome)) => Outcome::clone(&outcome),
        other => panic!("{prompt}: {other:?}"),
    }
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn the_client_drives_pi_through_a_tool_call_a_retry_an_abort_and_a_dialog() {
    use Move::{Bash, Refuse, Say, Stall};
    let port = serve(vec![
        Bash("echo 140 bolts"),
        Say("There are 140."),
        Refuse,
        Say("Second try."),
        Refuse,
        Refuse,
        Stall,
        Bash("sleep 600"),
    ]);
    let (home, (seen, mut activities), (faulty, mut faults)) =
        (tempfile::tempdir().unwrap(), mpsc::unbounded_channel(), mpsc::unbounded_channel());
    let client = Client::builder()
        .with_supervisor(Supervisor::new(Format::Pi).with_timeout(Duration::from_secs(60)).with_drain(Duration::from_secs(20)))
        .on_dialog(|_| async { DialogAnswer::Confirmed(true) })
        .on_update(move |update| match update {
            Update::Activity(activity) => _ = seen.send(activity.kind.clone()),
            Update::Item(Pipe::Stdout, item) if !matches!(&item.kind, ItemKind::Record(record) if record.drift().is_empty()) => _ = faulty.send(item.to_json()),
            _ => {}
        })
        .spawn(pi(home.path(), port))
        .unwrap();
    let mut wait_for = async |wanted: fn(&ActivityKind) -> bool| {
        while !wanted(&activities.recv().await.expect("Pi is gone")) {}
    };

    let counted = run(&client, "Count the bolts.").await;
    assert_eq!(
        (counted.status, counted.text.as_deref()),
        (Status::Succeeded, Some("There are 140."))
    );
    assert_eq!(
        (counted.tool_calls, counted.usage.input, counted.usage.output),
        (Some(1), Some(200), Some(14))
    );
    wait_for(|it| matches!(it, ActivityKind::ToolEnd { output: Some(output), .. } if output == "140 bolts\n")).await;

    let retried = run(&client, "Try again.").await;
    assert_eq!((retried.status, retried.errors.len()), (Status::Succeeded, 1));
    assert_eq!(
        client.call(GetLastAssistantText::new()).await.unwrap().unwrap().text,
        Some(Some("Second try.".into()))
    );

    let refused = run(&client, "Try until it fails.").await;
    assert_eq!((refused.status, refused.errors.len()), (Status::Failed, 2));

    let in_text: fn(&ActivityKind) -> bool =
        |it| matches!(it, ActivityKind::Text { text, .. } if text == "Let me think");
    for moment in [in_text, |it| matches!(it, ActivityKind::ToolStart { .. })] {
        let abort = async {
            wait_for(moment).await;
            client.call(Abort::new()).await.unwrap();
        };
        let (aborted, ()) = tokio::join!(run(&client, "Take your time."), abort);
        assert_eq!(aborted.status, Status::Cancelled, "{aborted:?}");
    }

    assert_eq!(client.prompt(Prompt::new("/ask")).await, Ok(Prompted::Handled));
    wait_for(|it| matches!(it, ActivityKind::Log { message, .. } if message == "answered true"))
        .await;
    assert!(matches!(
        client.call(SetModel::new("mock", "absent")).await,
        Err(CallError::Refused(_))
    ));

    assert_eq!(client.close().await.exit, Some(Exit::Code(0)));
    assert_eq!(faults.try_recv().ok(), None, "all that Pi wrote must be typed");
}
