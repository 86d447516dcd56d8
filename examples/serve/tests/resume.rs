//! The service, on a recording.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The frames of a response, without pings. HTTP/1.0 has no chunks to undo.
fn get(address: &str, headers: &str) -> Vec<String> {
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    write!(socket, "GET /threads/t1/runs/r1 HTTP/1.0\r\n{headers}\r\n").unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).unwrap();
    let (_, body) = response.split_once("\r\n\r\n").unwrap();
    body.split("\n\n").filter(|frame| frame.starts_with("id: ")).map(Into::into).collect()
}

#[test]
fn a_resumed_stream_is_the_rest_of_the_whole_one() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guestwire-serve"));
    command.args(["pi", "cat", "../../fixtures/recordings/pi/json-tools-1.10.0.jsonl"]);
    let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
    let address = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let whole = get(&address, "");
    assert!(whole[0].contains(r#""threadId":"t1","runId":"r1""#));
    assert!(whole.last().unwrap().contains(r#""outcome":{"type":"success"}"#));
    for (index, frame) in whole.iter().enumerate() {
        let id = frame.lines().next().unwrap().strip_prefix("id: ").unwrap();
        assert_eq!(get(&address, &format!("Last-Event-ID: {id}\r\n")), whole[index + 1..]);
    }
}
