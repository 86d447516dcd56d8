//! `convert --endpoint`, against a collector of our own on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Printed, run_with};
use crate::{read, to_lines};

const PI: &str = "pi/json-text-1.10.0.jsonl";
const HANG_UP: (&str, &str) = ("", "");

struct Request {
    /// In lower case.
    head: String,
    body: Vec<u8>,
    at: Instant,
}

/// Converts `input`. The collector gives each of `answers`, a status with its headers and a body, and then 200.
fn post(
    answers: &'static [(&str, &str)],
    variables: &[(&str, &str)],
    target: &str,
    input: &str,
) -> (Printed, Vec<Request>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let answers = answers.iter().copied().chain(std::iter::repeat(("200 OK", "")));
        for (stream, (status, answer)) in listener.incoming().zip(answers) {
            let mut stream = BufReader::new(stream.unwrap());
            let lines =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let head: String = lines.map(|line| line.to_lowercase() + "\n").collect();
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.unwrap().parse().unwrap()];
            stream.read_exact(&mut body).unwrap();
            sender.send(Request { head, body, at: Instant::now() }).unwrap();
            if (status, answer) != HANG_UP {
                let headers = format!("connection: close\r\ncontent-length: {}", answer.len());
                write!(stream.get_mut(), "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{answer}").unwrap();
            }
        }
    });
    let args = ["convert", "--format=pi", "--content", "--to", target, "--endpoint", &url];
    (run_with(variables, &args, input), requests.try_iter().collect())
}

#[test]
fn it_posts_with_the_environments_headers_resource_and_parent() {
    let variables = [
        ("OTEL_EXPORTER_OTLP_HEADERS", "authorization=Bearer%20abc, x-team = tide"),
        ("OTEL_RESOURCE_ATTRIBUTES", "service.name=loses,site=east%2Cweir"),
        ("OTEL_SERVICE_NAME", "gauges"),
        ("TRACEPARENT", "00-0000000000000000000000000000abcd-00000000000000ef-01"),
    ];
    let (run, requests) = post(&[], &variables, "otlp", &read(PI));
    assert_eq!(run.quiet_success(), "");
    let [Request { head, body, .. }] = &requests[..] else { panic!("{} requests", requests.len()) };
    for line in [
        "post /v1/traces ",
        "content-type: application/json\n",
        "authorization: bearer abc\n",
        "x-team: tide\n",
    ] {
        assert!(head.contains(line), "{head}");
    }
    let sent = &serde_json::from_slice::<Value>(body).unwrap()["resourceSpans"][0];
    let attribute = |key, value| json!({"key": key, "value": {"stringValue": value}});
    assert_eq!(
        sent["resource"]["attributes"],
        json!([attribute("service.name", "gauges"), attribute("site", "east,weir")])
    );
    let root = sent["scopeSpans"][0]["spans"].as_array().unwrap().last().unwrap();
    assert_eq!(
        [&root["traceId"], &root["parentSpanId"]],
        ["0000000000000000000000000000abcd", "00000000000000ef"]
    );
}

#[test]
fn no_request_passes_a_megabyte_and_no_span_is_lost() {
    let call = |id: u32| json!({"type": "tool_execution_start", "toolCallId": id.to_string(), "toolName": "bash", "args": {"a": "\"".repeat(30_000)}});
    for (target, content_type) in
        [("otlp", "application/json"), ("otlp-proto", "application/x-protobuf")]
    {
        let (run, requests) = post(&[], &[], target, &to_lines((0..40).map(call)));
        run.quiet_success();
        assert!(
            requests.iter().all(|it| it.body.len() <= 1_000_000 && it.head.contains(content_type))
        );
        let calls =
            |it: &Request| String::from_utf8_lossy(&it.body).matches("execute_tool bash").count();
        assert_eq!(requests.iter().map(calls).sum::<usize>(), 40);
    }
}

#[test]
fn it_tries_again_after_a_hang_up_and_when_the_collector_asks() {
    let answers = &[
        HANG_UP,
        ("503 Busy\r\nretry-after: 2", ""),
        ("429 Slow\r\nretry-after: Sun, 06 Nov 1994 08:49:37 GMT", ""),
    ];
    let (run, requests) = post(answers, &[], "otlp", &read(PI));
    run.quiet_success();
    assert!(requests.len() == 4 && requests.iter().all(|it| it.body == requests[0].body));
    assert!(requests[2].at - requests[1].at >= Duration::from_secs(2));
}

#[test]
fn it_gives_up_in_the_end() {
    let (run, requests) = post(&[("502 Down\r\nretry-after: 0", ""); 9], &[], "otlp", &read(PI));
    run.assert_exit(2, &["cannot send to 127.0.0.1", "502"]);
    assert_eq!(requests.len(), 5);
}

#[test]
fn a_refusal_a_redirect_and_a_partial_success_are_errors_and_are_not_sent_again() {
    for (answer, said) in [
        (&[("500 Oops", "no disk")], "500 Internal Server Error no disk"),
        (&[("302 Found\r\nlocation: /login", "")], "302"),
        (
            &[("200 OK", r#"{"partialSuccess":{"rejectedSpans":"2","errorMessage":"old"}}"#)],
            "rejected 2 spans",
        ),
        (&[("200 OK", "\n\u{7}\u{8}\u{3}\u{12}\u{3}old")], "rejected 3 spans"),
    ] {
        let (run, requests) = post(answer, &[], "otlp", &read(PI));
        run.assert_exit(2, &[said]);
        assert_eq!(requests.len(), 1);
    }
}

#[test]
fn a_bad_header_is_named_without_being_quoted() {
    let (run, requests) =
        post(&[], &[("OTEL_EXPORTER_OTLP_HEADERS", "a=1,hunter2")], "otlp", &read(PI));
    run.assert_exit(2, &["entry 2 of OTEL_EXPORTER_OTLP_HEADERS"]);
    assert!(requests.is_empty() && !run.stderr.contains("hunter2"));
}
