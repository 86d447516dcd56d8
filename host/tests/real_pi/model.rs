//! A scripted model on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// What the model does with each request, in turn.
pub enum Move {
    Bash(&'static str),
    Say(&'static str),
    Refuse,
    /// Begins an answer, and holds the connection until Pi drops it.
    Stall,
}

/// Gives its port.
pub fn serve(moves: Vec<Move>) -> u16 {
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
