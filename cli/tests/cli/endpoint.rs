//! `convert --endpoint`, against a collector of our own on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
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

type Answers = &'static [(&'static str, &'static str)];

/// Starts a collector, which gives each of `answers`, a status with its headers and a body, and then 200.
fn collector(
    answers: Answers,
    tls: Option<Arc<ServerConfig>>,
) -> (String, mpsc::Receiver<Request>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let scheme = if tls.is_some() { "https" } else { "http" };
    let url = format!("{scheme}://{}", listener.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let answers = answers.iter().copied().chain(std::iter::repeat(("200 OK", "")));
        for (stream, answer) in listener.incoming().map(Result::unwrap).zip(answers) {
            // A client that refuses the certificate sends no request.
            _ = match tls.clone().map(|tls| ServerConnection::new(tls).unwrap()) {
                Some(session) => serve(StreamOwned::new(session, stream), answer, &sender),
                None => serve(stream, answer, &sender),
            };
        }
    });
    (url, requests)
}

fn serve(
    stream: impl Read + Write,
    (status, answer): (&str, &str),
    sender: &mpsc::Sender<Request>,
) -> io::Result<()> {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut head)? > 2 {}
    let head = head.to_lowercase().replace('\r', "");
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body)?;
    sender.send(Request { head, body, at: Instant::now() }).unwrap();
    if (status, answer) != HANG_UP {
        let headers = format!("connection: close\r\ncontent-length: {}", answer.len());
        write!(stream.get_mut(), "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{answer}")?;
    }
    stream.get_mut().flush()
}

/// Converts `input`, and posts it to a collector that gives `answers`.
fn post(
    answers: Answers,
    variables: &[(&str, &str)],
    target: &str,
    input: &str,
) -> (Printed, Vec<Request>) {
    let (url, requests) = collector(answers, None);
    let args = ["convert", "--format=pi", "--content", "--to", target, "--endpoint", &url];
    (run_with(variables, &args, input), requests.try_iter().collect())
}

/// Posts a short run. Without `url`, `variables` must have the address.
fn post_to(url: Option<&str>, variables: &[(&str, &str)]) -> Printed {
    let args = [&["convert", "--to=otlp", "--endpoint"], url.as_slice()].concat();
    run_with(variables, &args, read(PI))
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

#[test]
fn a_base_address_gets_the_path_for_traces_and_a_whole_one_stays() {
    let (url, requests) = collector(&[], None);
    let [base, whole] = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"];
    let elsewhere = format!("{url}/elsewhere");
    for (variable, given, posted) in [
        (None, "/otlp", "/otlp/v1/traces"),
        (None, "/?team=tide", "/v1/traces?team=tide"),
        (None, "/v1/traces", "/v1/traces"),
        (None, "/v2/trace/otlp", "/v2/trace/otlp"),
        (Some(base), "/traces/", "/traces/v1/traces"),
        (Some(whole), "", "/"),
        (Some(whole), "/in", "/in"),
    ] {
        let address = format!("{url}{given}");
        let variables = [(base, &*elsewhere)].into_iter().chain(variable.zip(Some(&*address)));
        post_to(variable.is_none().then_some(&address), &variables.collect::<Vec<_>>())
            .quiet_success();
        let head = requests.try_recv().unwrap().head;
        assert!(head.starts_with(&format!("post {posted} ")), "{given}: {head}");
    }
    post_to(None, &[(base, "collector")]).assert_exit(2, &[base, "expected a URL"]);
}

#[test]
fn it_compresses_when_asked_and_warns_of_a_setting_that_it_cannot_use() {
    let (run, requests) =
        post(&[], &[("OTEL_EXPORTER_OTLP_COMPRESSION", "GZIP")], "otlp", &read(PI));
    run.quiet_success();
    assert!(requests[0].head.contains("content-encoding: gzip\n"));
    let sent: Value =
        serde_json::from_reader(flate2::read::GzDecoder::new(&*requests[0].body)).unwrap();
    assert!(sent["resourceSpans"].is_array());

    let variables =
        [("OTEL_EXPORTER_OTLP_COMPRESSION", "zip"), ("OTEL_EXPORTER_OTLP_TIMEOUT", "5s")];
    let (run, requests) = post(&[], &variables, "otlp", &read(PI));
    run.assert_exit(0, &variables.map(|(name, _)| name));
    assert!(requests[0].body.starts_with(b"{"));
}

#[test]
fn the_timeout_ends_the_wait_for_a_silent_collector() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, start) = (format!("http://{}", silent.local_addr().unwrap()), Instant::now());
    post_to(Some(&url), &[("OTEL_EXPORTER_OTLP_TRACES_TIMEOUT", "200")])
        .assert_exit(2, &["timeout"]);
    assert!(start.elapsed() < Duration::from_secs(9));
}

#[test]
fn a_success_that_is_no_otlp_answer_gives_a_warning() {
    for answer in [
        &[("200 OK", "<!doctype html><title>Sign in</title>")],
        &[("200 OK\r\ncontent-type: text/html", "")],
        &[("200 OK", "OK")],
    ] {
        post(answer, &[], "otlp", &read(PI)).0.assert_exit(0, &["its answer is not OTLP"]);
    }
    for answer in [&[("200 OK", "{}")], &[("200 OK", "\n\0")]] {
        post(answer, &[], "otlp", &read(PI)).0.quiet_success();
    }
}

#[test]
fn an_address_goes_only_to_the_proxy_of_its_scheme() {
    let ((url, direct), (proxy, proxied)) = (collector(&[], None), collector(&[], None));
    for variables in
        [&[("HTTPS_PROXY", &*proxy)][..], &[("HTTP_PROXY", &proxy), ("NO_PROXY", "127.0.0.1")]]
    {
        post_to(Some(&url), variables).quiet_success();
        assert_eq!([direct.try_iter().count(), proxied.try_iter().count()], [1, 0]);
    }
    post_to(Some(&url), &[("HTTPS_PROXY", &url), ("HTTP_PROXY", &proxy)]).quiet_success();
    assert_eq!([direct.try_iter().count(), proxied.try_iter().count()], [0, 1]);
}

#[test]
fn https_trusts_the_named_certificate_or_else_the_systems() {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("collector.pem").to_str().unwrap().to_owned();
    fs::write(&path, made.cert.pem()).unwrap();
    #[allow(deprecated, reason = "the command uses this provider")]
    let cryptography = rustls::crypto::ring::default_provider();
    let key = PrivateKeyDer::try_from(made.signing_key.serialize_der()).unwrap();
    let server = ServerConfig::builder_with_provider(cryptography.into())
        .with_safe_default_protocol_versions()
        .unwrap();
    let server = server.with_no_client_auth().with_single_cert(vec![made.cert.der().clone()], key);
    let (url, requests) = collector(&[], Some(server.unwrap().into()));

    post_to(Some(&url), &[]).assert_exit(2, &["cannot send to 127.0.0.1", "certificate"]);
    assert_eq!(requests.try_iter().count(), 0);
    post_to(Some(&url), &[("OTEL_EXPORTER_OTLP_CERTIFICATE", &path)]).quiet_success();
    assert_eq!(requests.try_iter().count(), 1);
    if cfg!(target_os = "linux") {
        post_to(Some(&url), &[("SSL_CERT_FILE", &path)]).quiet_success();
    }
    let no_key = [("OTEL_EXPORTER_OTLP_CLIENT_KEY", &*path)];
    post_to(Some(&url), &no_key).assert_exit(2, &["OTEL_EXPORTER_OTLP_CLIENT_KEY: cannot read"]);
}
