//! Posting to a collector, by the rules of OTLP/HTTP.

use std::io::{ErrorKind, Write};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use backon::{BackoffBuilder, ExponentialBuilder};
use flate2::Compression;
use flate2::write::GzEncoder;
use guestwire_host::export::OtlpRejection;
use ureq::Agent;
use ureq::http::HeaderValue;
use ureq::http::header::{CONTENT_ENCODING, CONTENT_TYPE, RETRY_AFTER};

use super::collector::Collector;
use crate::output;
use crate::render::counted;

/// The specification allows no other status to be retried.
const RETRYABLE: [u16; 4] = [429, 502, 503, 504];
const RETRIES: usize = 4;
const FIRST_DELAY: Duration = Duration::from_millis(250);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);
const MAX_RESPONSE_BYTES: u64 = 64 << 10;

pub struct Endpoint {
    collector: Collector,
    agent: Agent,
    rejected_spans: u64,
    has_warned_of_answer: bool,
}

struct Failure {
    error: anyhow::Error,
    retry: Retry,
}

enum Retry {
    Never,
    WithBackOff,
    After(Duration),
}

impl Endpoint {
    pub fn new(collector: Collector) -> Self {
        #[allow(deprecated, reason = "its successor takes minutes to build")]
        let cryptography = rustls::crypto::ring::default_provider();
        _ = cryptography.install_default();
        // A redirect would turn the POST into a GET, whose success says nothing.
        let config = Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .tls_config(collector.tls.clone())
            .proxy(collector.proxy.clone())
            .user_agent(concat!("guestwire/", env!("CARGO_PKG_VERSION")));
        Self {
            collector,
            agent: config.build().into(),
            rejected_spans: 0,
            has_warned_of_answer: false,
        }
    }

    pub fn post(&mut self, content_type: &str, body: &[u8]) -> Result<()> {
        // Messages name only the host, since the rest of the URL can hold a password.
        let host = self.collector.url.host().unwrap_or_default();
        let compressed = self.collector.wants_gzip.then(|| gzip(body)).transpose()?;
        let response = self
            .attempt_with_retries(content_type, compressed.as_deref().unwrap_or(body))
            .with_context(|| format!("cannot send to {host}"))?;
        let Some(response) = response else {
            if !std::mem::replace(&mut self.has_warned_of_answer, true) {
                output::note(format_args!(
                    "{host} took the request, but its answer is not OTLP, so the traces may be lost; check the URL's path"
                ));
            }
            return Ok(());
        };
        if let Some(OtlpRejection { spans, message, .. }) = OtlpRejection::of_response(&response) {
            self.rejected_spans = self.rejected_spans.saturating_add(spans);
            output::note(format_args!("the collector says: {message}"));
        }
        Ok(())
    }

    /// Fails if the collector has left anything out.
    pub fn finish(self) -> Result<()> {
        if self.rejected_spans > 0 {
            bail!("the collector rejected {}", counted(self.rejected_spans, "span"));
        }
        Ok(())
    }

    fn attempt_with_retries(&self, content_type: &str, body: &[u8]) -> Result<Option<Vec<u8>>> {
        let back_off =
            ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_times(RETRIES);
        let mut delays = back_off.with_jitter().build();
        let mut deadline = self.collector.timeout.map(|timeout| Instant::now() + timeout);
        loop {
            let time_left = deadline.map(|end| end.saturating_duration_since(Instant::now()));
            let Failure { error, retry } = match self.attempt(content_type, body, time_left) {
                Ok(response) => return Ok(response),
                Err(failure) => failure,
            };
            let has_time_for = |delay| deadline.is_none_or(|end| Instant::now() + delay < end);
            match (retry, delays.next()) {
                (Retry::WithBackOff, Some(delay)) if has_time_for(delay) => thread::sleep(delay),
                // A wait that the collector asks for does not count against the timeout.
                (Retry::After(delay), Some(_)) => {
                    deadline = deadline.map(|end| end + delay);
                    thread::sleep(delay);
                }
                _ => return Err(error),
            }
        }
    }

    /// Posts once. Returns the body of a successful response, or `None` if that body is not OTLP.
    fn attempt(
        &self,
        content_type: &str,
        body: &[u8],
        time_left: Option<Duration>,
    ) -> Result<Option<Vec<u8>>, Failure> {
        let Collector { url, headers, wants_gzip, .. } = &self.collector;
        let mut request = self.agent.post(url).config().timeout_global(time_left).build();
        request = request.header(CONTENT_TYPE, content_type);
        if *wants_gzip {
            request = request.header(CONTENT_ENCODING, "gzip");
        }
        let others =
            headers.iter().filter(|(name, _)| ![CONTENT_TYPE, CONTENT_ENCODING].contains(name));
        for (name, value) in others {
            request = request.header(name, value);
        }
        let mut response = request.send(body).map_err(Failure::of_connection)?;
        let status = response.status();
        let is_page = response.body().mime_type() == Some("text/html");
        let said = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES).read_to_vec().ok();
        if status.is_success() {
            return Ok(said.filter(|said| !is_page && OtlpRejection::is_response(said)));
        }
        let said = said.unwrap_or_default();
        let retry = match response.headers().get(RETRY_AFTER).and_then(delay_of) {
            _ if !RETRYABLE.contains(&status.as_u16()) => Retry::Never,
            Some(delay) if delay > MAX_RETRY_AFTER => Retry::Never,
            Some(delay) => Retry::After(delay),
            None => Retry::WithBackOff,
        };
        let words: String = String::from_utf8_lossy(&said).trim().chars().take(300).collect();
        Err(Failure { error: anyhow!("it answered {status} {words}"), retry })
    }
}

impl Failure {
    fn of_connection(error: ureq::Error) -> Self {
        // rustls reports a certificate that it refuses as invalid data. Another try would not change that.
        let retry = match &error {
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => Retry::Never,
            ureq::Error::Tls(_) | ureq::Error::Rustls(_) => Retry::Never,
            _ => Retry::WithBackOff,
        };
        Self { error: error.into(), retry }
    }
}

fn gzip(body: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(body)?;
    encoder.finish()
}

/// `Retry-After` is in seconds, or a date.
fn delay_of(header: &HeaderValue) -> Option<Duration> {
    let text = header.to_str().ok()?.trim();
    text.parse().ok().map(Duration::from_secs).or_else(|| {
        let time = SystemTime::from(jiff::fmt::rfc2822::parse(text).ok()?.timestamp());
        Some(time.duration_since(SystemTime::now()).unwrap_or_default())
    })
}
