//! The service, over a real socket.

use std::net::SocketAddr;

use guestwire_host::codecs::Decoder;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::{Format, TcpListener, app};

/// Writes the start of a recording and waits for the file `go`. Then it writes the rest.
const GUEST: &str = r#"cd "$0"; echo >>starts; head -n 20 log
until [ -e go ]; do sleep 0.05; done; tail -n +21 log"#;

async fn start(command: &[&str]) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let arguments = command[1..].iter().map(ToString::to_string).collect();
    tokio::spawn(
        axum::serve(listener, app(Format::Pi, command[0].into(), arguments)).into_future(),
    );
    address
}

/// HTTP/1.0 has no chunks to undo.
async fn request(address: SocketAddr, last_id: Option<&str>) -> BufReader<TcpStream> {
    let header = last_id.map(|id| format!("Last-Event-ID: {id}\r\n")).unwrap_or_default();
    let request = format!("GET /threads/t1/runs/r1 HTTP/1.0\r\n{header}\r\n");
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(request.as_bytes()).await.unwrap();
    BufReader::new(socket)
}

async fn get(address: SocketAddr, last_id: Option<&str>) -> String {
    let mut response = String::new();
    request(address, last_id).await.read_to_string(&mut response).await.unwrap();
    response
}

/// The id and the text of each frame, without pings. Any format of server-sent events finds those.
fn frames(response: &str) -> Vec<(String, String)> {
    let (_, body) = response.split_once("\r\n\r\n").unwrap();
    let items = Decoder::new(Format::AgentctlSse).decode_all(body.as_bytes());
    items
        .filter_map(|item| {
            Some((item.sse_id()?.into(), String::from_utf8_lossy(&item.bytes).into()))
        })
        .collect()
}

#[cfg(unix)]
#[tokio::test]
async fn a_client_that_drops_in_mid_run_gets_the_rest_from_the_same_guest() {
    let folder = tempfile::tempdir().unwrap();
    let log = guestwire_fixtures::recording("pi/json-tools-1.10.0.jsonl").unwrap();
    std::fs::write(folder.path().join("log"), log.bytes).unwrap();
    let address = start(&["sh", "-c", GUEST, folder.path().to_str().unwrap()]).await;

    let (mut connection, mut response) = (request(address, None).await, String::new());
    while !(response.contains("id: 2\n") && response.ends_with("\n\n")) {
        assert_ne!(connection.read_line(&mut response).await.unwrap(), 0, "{response}");
    }
    drop(connection);
    std::fs::write(folder.path().join("go"), "").unwrap();
    let resumed = [frames(&response), frames(&get(address, Some("2")).await)].concat();

    let whole = frames(&get(address, None).await);
    assert_eq!(resumed, whole);
    assert!(whole[0].1.contains(r#""threadId":"t1","runId":"r1""#));
    assert!(whole.last().unwrap().1.contains(r#""outcome":{"type":"success"}"#));
    for (index, (id, _)) in whole.iter().enumerate() {
        assert_eq!(frames(&get(address, Some(id)).await), whole[index + 1..]);
    }
    assert!(get(address, Some(&whole.last().unwrap().0)).await.starts_with("HTTP/1.0 204"));
    assert_eq!(std::fs::read(folder.path().join("starts")).unwrap(), b"\n");
}

#[tokio::test]
async fn what_cannot_be_served_is_an_http_error() {
    let address = start(&["/no/such/guest"]).await;
    assert!(get(address, Some("seven")).await.starts_with("HTTP/1.0 400"));
    assert!(get(address, Some("7")).await.starts_with("HTTP/1.0 404"));
    assert!(get(address, None).await.starts_with("HTTP/1.0 500"));
}
