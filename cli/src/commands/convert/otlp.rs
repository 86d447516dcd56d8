//! OpenTelemetry traces, on stdout or sent to a collector.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use guestwire_host::Update;
use guestwire_host::export::{Otlp, OtlpRequest};
use guestwire_protocol::{Format, Timestamp};
use ureq::http::Uri;

use super::collector::{self, Collector};
use super::endpoint::Endpoint;
use super::environment::{pairs, variable};
use crate::input::OpenLog;
use crate::output::Output;

/// Collectors limit a request, some to 1 MiB.
const MAX_REQUEST_BYTES: usize = 1_000_000;

#[derive(Debug, clap::Args)]
pub struct OtlpArgs {
    /// Include prompts, replies, tool arguments and results, errors, logs and output
    #[arg(long)]
    content: bool,

    /// The traces' service.name [default: the environment's, or the format's name]
    #[arg(long, value_name = "NAME")]
    service_name: Option<String>,

    /// When the run began, in RFC 3339, if the stream has no times [default: when FILE was last written, or now]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    fallback_time: Option<SystemTime>,

    /// Post the traces to this collector, and print nothing. After the file, `--endpoint` alone takes the URL from `OTEL_EXPORTER_OTLP_ENDPOINT`
    #[arg(long, value_name = "URL", value_parser = collector::parse_url)]
    endpoint: Option<Option<Uri>>,
}

#[derive(Debug, Clone, Copy)]
pub enum Encoding {
    Json,
    Protobuf,
}

impl OtlpArgs {
    pub fn is_given(&self) -> bool {
        self.content
            || self.service_name.is_some()
            || self.fallback_time.is_some()
            || self.endpoint.is_some()
    }

    pub fn check_binary_output(&self) -> Result<()> {
        ensure!(
            self.endpoint.is_some() || !io::stdout().is_terminal(),
            "otlp-proto is binary; redirect it to a file or a pipe, or pass --to otlp"
        );
        Ok(())
    }

    pub fn write(
        &self,
        log: &mut OpenLog,
        format: Format,
        file: Option<&Path>,
        encoding: Encoding,
        out: &mut Output,
    ) -> Result<()> {
        let mut exporter = self.exporter(format, file)?;
        let collector = self.endpoint.clone().map(Collector::from_environment).transpose()?;
        let mut traces = Traces { encoding, endpoint: collector.map(Endpoint::new), out };
        while let Some(update) = log.next(traces.out)? {
            match update {
                Update::Item(_, item) => exporter.seed_ids(&item.bytes),
                Update::Activity(activity) => traces.send(exporter.push(&activity))?,
                _ => {}
            }
        }
        traces.send(exporter.finish())?;
        traces.endpoint.map_or(Ok(()), Endpoint::finish)
    }

    fn exporter(&self, format: Format, file: Option<&Path>) -> Result<Otlp> {
        let written = || file?.metadata().ok()?.modified().ok();
        let mut exporter = Otlp::new(format).with_content(self.content).with_fallback_time(
            self.fallback_time.or_else(written).unwrap_or_else(SystemTime::now),
        );
        for (key, value) in pairs("OTEL_RESOURCE_ATTRIBUTES")? {
            exporter = exporter.with_resource_attribute(key, value);
        }
        if let Some(name) = self.service_name.clone().or_else(|| variable("OTEL_SERVICE_NAME")) {
            exporter = exporter.with_service_name(name);
        }
        if let Some(traceparent) = variable("TRACEPARENT") {
            exporter = exporter.with_traceparent(traceparent);
        }
        Ok(exporter)
    }
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    Timestamp::from(text).instant().ok_or("expected a time such as 2026-01-31T09:30:00Z")
}

struct Traces<'a> {
    encoding: Encoding,
    endpoint: Option<Endpoint>,
    out: &'a mut Output,
}

impl Traces<'_> {
    fn send(&mut self, requests: Vec<OtlpRequest>) -> Result<()> {
        for request in requests {
            let Some(endpoint) = &mut self.endpoint else {
                match self.encoding {
                    Encoding::Json => self.out.json_line(&request.to_json())?,
                    Encoding::Protobuf => self.out.write_all(&request.to_protobuf())?,
                }
                continue;
            };
            for part in request.split_to_fit(MAX_REQUEST_BYTES) {
                match self.encoding {
                    Encoding::Json => {
                        endpoint.post("application/json", part.to_json().as_bytes())?
                    }
                    Encoding::Protobuf => {
                        endpoint.post("application/x-protobuf", &part.to_protobuf())?
                    }
                }
            }
        }
        Ok(())
    }
}
