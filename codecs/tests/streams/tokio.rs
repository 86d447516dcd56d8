//! `FramedRead` and `FramedWrite`.

use std::io::ErrorKind;

use futures_util::{SinkExt, StreamExt};
use guestwire_codecs::protocol::format::{AgentskitEvents, Alineo, Compose, Pi};
use guestwire_codecs::protocol::{agentskit::logger, alineo};
use guestwire_codecs::{Decoder, Encoder};
use tokio_util::codec::{FramedRead, FramedWrite};

use crate::support::{decode, describe, recorded};

#[tokio::test]
async fn a_fault_does_not_end_the_stream() {
    let input = &b"{oops}\n{\"type\":\"turn_start\"}\n{"[..];
    let items = FramedRead::new(input, Decoder::new(Pi)).map(|item| describe(&item.unwrap()));
    assert_eq!(items.collect::<Vec<_>>().await, ["malformed", "record turn_start", "truncated"]);
}

#[cfg(unix)]
#[tokio::test]
async fn the_stdout_of_a_child_gives_the_same_items_as_its_bytes() {
    use std::process::Stdio;
    use tokio::io::AsyncWriteExt;

    let bytes = recorded("compose/wf-parallel.stderr");
    let mut cat = tokio::process::Command::new("cat");
    let mut child = cat.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&bytes).await.unwrap();
    let items = FramedRead::new(child.stdout.take().unwrap(), Decoder::new(Compose));
    assert_eq!(items.map(Result::unwrap).collect::<Vec<_>>().await, decode(Compose, bytes));
}

#[tokio::test]
async fn a_record_arrives_while_the_pipe_is_still_open() {
    let (guest, host) = tokio::io::duplex(7);
    let mut sink = FramedWrite::new(guest, Encoder::new(Alineo));
    let mut items = FramedRead::new(host, Decoder::new(Alineo));
    let event = alineo::Event::from(alineo::TextEvent::new("thé\n\n"));
    let (sent, item) = tokio::join!(sink.send(event.clone()), items.next());
    sent.unwrap();
    assert_eq!(item.unwrap().unwrap().into_record(), Some(event));
}

#[tokio::test]
async fn a_refused_record_is_invalid_input_and_writes_nothing() {
    let mut sink = FramedWrite::new(Vec::new(), Encoder::new(AgentskitEvents));
    let error = sink.send(logger::RunAborted::new().into()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(sink.write_buffer().is_empty() && sink.get_ref().is_empty());
}
