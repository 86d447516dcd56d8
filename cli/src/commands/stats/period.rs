//! Which time is counted, and where its days begin.

use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use guestwire_host::stats::Query;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

#[derive(Debug, clap::Args)]
pub struct Period {
    /// Count from this day (2026-12-24), time (2026-12-24T18:00) or time ago (7d, 12h)
    #[arg(long, value_name = "T")]
    since: Option<String>,

    /// Count up to this time, or to the end of this day
    #[arg(long, value_name = "T")]
    until: Option<String>,

    /// The zone of days and times, such as UTC, Asia/Tokyo or -08:00 [default: local]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, value_parser = parse_zone)]
    timezone: Option<TimeZone>,
}

/// Which end of a day a date stands for.
#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

impl Period {
    pub fn apply(&self, query: Query) -> Result<Query> {
        let zone = self.timezone.clone().unwrap_or_else(TimeZone::system);
        let parse = |text: &Option<String>, edge| {
            text.as_deref().map(|text| parse_time(text, edge, &zone)).transpose()
        };
        let since = parse(&self.since, Edge::Start).context("--since")?;
        let until = parse(&self.until, Edge::End).context("--until")?;
        ensure!(
            since.zip(until).is_none_or(|(since, until)| since <= until),
            "--since is after --until"
        );
        Ok(query.with_period(since, until).with_calendar(move |time| {
            let day = zone.to_datetime(Timestamp::try_from(time).ok()?).date();
            Some(DateTimePrinter::new().date_to_string(&day))
        }))
    }
}

fn parse_zone(name: &str) -> Result<TimeZone, jiff::Error> {
    DateTimeParser::new().parse_time_zone(name)
}

fn parse_time(text: &str, edge: Edge, zone: &TimeZone) -> Result<SystemTime> {
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Ok(instant.into());
    }
    if let Ok(ago) = text.parse::<Span>() {
        return Ok(Timestamp::now().to_zoned(zone.clone()).checked_sub(ago.abs())?.into());
    }
    let local: DateTime = text.parse().ok().with_context(|| {
        format!("`{text}` is no day (2026-12-24), time (2026-12-24T18:00) or time ago (7d)")
    })?;
    let is_day = !text.contains(['T', 't', ' ']);
    let local = match edge {
        Edge::End if is_day => Date::from(local).tomorrow()?.into(),
        _ => local,
    };
    Ok(zone.to_timestamp(local)?.into())
}
