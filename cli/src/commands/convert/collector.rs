//! Where a collector is and how to reach it, by the variables of OpenTelemetry's exporter specification.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ureq::Proxy;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig, parse_pem};

use super::environment::{pairs, variable};
use crate::output;

const DEFAULT_ADDRESS: &str = "http://localhost:4318";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const EXPECTED_URL: &str = "expected a URL such as http://localhost:4318";

pub struct Collector {
    pub url: Uri,
    pub headers: HeaderMap,
    pub tls: TlsConfig,
    pub proxy: Option<Proxy>,
    /// The time limit for one request with its retries. `None` means no limit.
    pub timeout: Option<Duration>,
    pub wants_gzip: bool,
}

impl Collector {
    /// `url` overrides the address in the environment.
    pub fn from_environment(url: Option<Uri>) -> Result<Self> {
        let url = url.map_or_else(address, Ok)?;
        Ok(Self {
            headers: headers()?,
            tls: tls()?,
            proxy: proxy(&url)?,
            timeout: timeout(),
            wants_gzip: wants_gzip(),
            url,
        })
    }
}

/// Parses the value of `--endpoint`. Vendors give out either a base address or one for traces, so
/// `/v1/traces` is added unless the path mentions traces.
pub fn parse_url(text: &str) -> Result<Uri, &'static str> {
    let url = web_url(text).filter(|url| url.path().contains("trace"));
    url.or_else(|| under_base(text)).ok_or(EXPECTED_URL)
}

fn web_url(text: &str) -> Option<Uri> {
    text.parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")))
}

/// The address for traces under a base address that serves every signal.
fn under_base(base: &str) -> Option<Uri> {
    web_url(base)?;
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    web_url(&format!("{}/v1/traces{query}", path.trim_end_matches('/')))
}

/// The name and the value of an option's variable. The one for traces takes the place of the general one.
fn option(name: &str) -> Option<(String, String)> {
    let names =
        ["OTEL_EXPORTER_OTLP_TRACES_", "OTEL_EXPORTER_OTLP_"].map(|it| format!("{it}{name}"));
    names.into_iter().find_map(|name| variable(&name).map(|value| (name, value)))
}

fn address() -> Result<Uri> {
    let (name, text) = option("ENDPOINT").unwrap_or(("--endpoint".into(), DEFAULT_ADDRESS.into()));
    let url = if name.contains("TRACES") { web_url(&text) } else { under_base(&text) };
    url.with_context(|| format!("{name}: {EXPECTED_URL}"))
}

fn headers() -> Result<HeaderMap> {
    let Some((list, _)) = option("HEADERS") else { return Ok(HeaderMap::new()) };
    let header = |((name, value), number): ((String, String), u32)| {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        header.with_context(|| format!("entry {number} of {list} is no HTTP header"))
    };
    pairs(&list)?.into_iter().zip(1..).map(header).collect()
}

/// By the specification, a value that cannot be used gives a warning and counts as not set.
fn timeout() -> Option<Duration> {
    let Some((name, text)) = option("TIMEOUT") else { return Some(DEFAULT_TIMEOUT) };
    let Ok(millis) = text.trim().parse::<u32>() else {
        output::note(format_args!("{name} is ignored, since it is no number of milliseconds"));
        return Some(DEFAULT_TIMEOUT);
    };
    (millis > 0).then(|| Duration::from_millis(millis.into()))
}

fn wants_gzip() -> bool {
    let Some((name, method)) = option("COMPRESSION") else { return false };
    let method = method.trim().to_ascii_lowercase();
    if !matches!(&*method, "gzip" | "none") {
        output::note(format_args!("{name} is ignored, since it is neither gzip nor none"));
    }
    method == "gzip"
}

fn tls() -> Result<TlsConfig> {
    let roots = read_pem("CERTIFICATE", certificates)?;
    let chain = read_pem("CLIENT_CERTIFICATE", certificates)?;
    let client = match (chain, read_pem("CLIENT_KEY", |pem| Ok(PrivateKey::from_pem(pem)?))?) {
        (Some(chain), Some(key)) => Some(ClientCert::new_with_certs(&chain, key)),
        (None, None) => None,
        _ => bail!(
            "OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE and OTEL_EXPORTER_OTLP_CLIENT_KEY need each other"
        ),
    };
    let roots = roots.map_or(RootCerts::PlatformVerifier, RootCerts::from);
    Ok(TlsConfig::builder().root_certs(roots).client_cert(client).build())
}

/// Reads the file that an option names, if it is set.
fn read_pem<T>(option_name: &str, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
    let Some((name, path)) = option(option_name) else { return Ok(None) };
    let read = || parse(&fs::read(&path)?);
    read().map(Some).with_context(|| format!("{name}: cannot read {path}"))
}

fn certificates(pem: &[u8]) -> Result<Vec<Certificate<'static>>> {
    let mut found = Vec::new();
    for item in parse_pem(pem) {
        if let PemItem::Certificate(certificate) = item? {
            found.push(certificate);
        }
    }
    ensure!(!found.is_empty(), "it has no certificate in PEM");
    Ok(found)
}

/// ureq takes the first of the proxy variables that is set, whatever the address's scheme. So the
/// variable is chosen here, and all else, `NO_PROXY` included, is left to ureq.
fn proxy(url: &Uri) -> Result<Option<Proxy>> {
    if Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(url)) {
        return Ok(None);
    }
    let own = match url.scheme_str() {
        Some("https") => ["https_proxy", "HTTPS_PROXY"],
        _ => ["http_proxy", "HTTP_PROXY"],
    };
    let mut names = own.into_iter().chain(["all_proxy", "ALL_PROXY"]);
    let set = names.find_map(|name| Some((name, variable(name)?)));
    set.map(|(name, proxy)| Proxy::new(&proxy).with_context(|| format!("{name} is no proxy's URL")))
        .transpose()
}
