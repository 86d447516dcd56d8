//! Posting to a collector, by the rules of OTLP/HTTP.

use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use backon::{BackoffBuilder, ExponentialBuilder};
use guestwire_host::export::OtlpRejection;
use ureq::Agent;
use ureq::http::header::{CONTENT_TYPE, RETRY_AFTER};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};

use super::environment::{pairs, variable};
use crate::output;
use crate::render::counted;

/// The specification allows no other status to be retried.
const RETRYABLE: [u16; 4] = [429, 502, 503, 504];
const RETRIES: usize = 4;
const FIRST_DELAY: Duration = Duration::from_millis(250);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_RESPONSE_BYTES: u64 = 64 << 10;

pub struct Endpoint {
    url: Uri,
    agent: Agent,
    headers: HeaderMap,
    rejected_spans: u64,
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

pub fn parse_url(text: &str) -> Result<Uri, &'static str> {
    let url =
        text.parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
    let url = url.and_then(|url| match url.path_and_query().map(|path| path.as_str()) {
        None | Some("" | "/") => format!("{}/v1/traces", text.trim_end_matches('/')).parse().ok(),
        Some(_) => Some(url),
    });
    url.ok_or("expected a URL such as http://localhost:4318")
}

impl Endpoint {
    pub fn new(url: Uri) -> Result<Self> {
        #[allow(deprecated, reason = "its successor takes minutes to build")]
        let cryptography = rustls::crypto::ring::default_provider();
        _ = cryptography.install_default();
        // A redirect would turn the POST into a GET, whose success says nothing.
        let config = Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("guestwire/", env!("CARGO_PKG_VERSION")));
        Ok(Self { url, agent: config.build().into(), headers: headers()?, rejected_spans: 0 })
    }

    pub fn post(&mut self, content_type: &str, body: &[u8]) -> Result<()> {
        let response = self
            .attempt_with_retries(content_type, body)
            // The rest of the URL can hold a password.
            .with_context(|| format!("cannot send to {}", self.url.host().unwrap_or_default()))?;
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

    fn attempt_with_retries(&self, content_type: &str, body: &[u8]) -> Result<Vec<u8>> {
        let back_off =
            ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_times(RETRIES);
        let mut delays = back_off.with_jitter().build();
        loop {
            let Failure { error, retry } = match self.attempt(content_type, body) {
                Ok(response) => return Ok(response),
                Err(failure) => failure,
            };
            match (retry, delays.next()) {
                (Retry::Never, _) | (_, None) => return Err(error),
                (Retry::After(delay), _) | (Retry::WithBackOff, Some(delay)) => {
                    thread::sleep(delay)
                }
            }
        }
    }

    /// Gives the body of a success.
    fn attempt(&self, content_type: &str, body: &[u8]) -> Result<Vec<u8>, Failure> {
        let mut request = self.agent.post(&self.url).header(CONTENT_TYPE, content_type);
        for (name, value) in self.headers.iter().filter(|(name, _)| *name != CONTENT_TYPE) {
            request = request.header(name, value);
        }
        let lost = |error: ureq::Error| Failure { error: error.into(), retry: Retry::WithBackOff };
        let mut response = request.send(body).map_err(lost)?;
        let status = response.status();
        let said = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES).read_to_vec();
        let said = said.unwrap_or_default();
        if status.is_success() {
            return Ok(said);
        }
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

/// Those for traces take the place of the general ones.
fn headers() -> Result<HeaderMap> {
    let [general, for_traces] = ["OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"];
    let list = if variable(for_traces).is_some() { for_traces } else { general };
    let header = |((name, value), number): ((String, String), u32)| {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        header.with_context(|| format!("entry {number} of {list} is no HTTP header"))
    };
    pairs(list)?.into_iter().zip(1..).map(header).collect()
}

/// `Retry-After` is in seconds, or a date.
fn delay_of(header: &HeaderValue) -> Option<Duration> {
    let text = header.to_str().ok()?.trim();
    text.parse().ok().map(Duration::from_secs).or_else(|| {
        let time = SystemTime::from(jiff::fmt::rfc2822::parse(text).ok()?.timestamp());
        Some(time.duration_since(SystemTime::now()).unwrap_or_default())
    })
}
