//! A run's spans on their way out.

use super::request::{Batch, OtlpRequest, Trace};
use super::run::RunSpans;
use super::settings::Settings;
use crate::export::common::Ids;

#[derive(Debug, Default)]
pub struct OpenTrace {
    pub run: RunSpans,
    /// What [`RunSpans::bytes`] gave when it was last asked.
    pub bytes: usize,
    /// The trace's ids and fallback time, which its first request fixes.
    fixed: Option<(Trace, u64)>,
}

impl OpenTrace {
    pub fn send(
        &mut self,
        batch: Batch,
        ids: &mut Ids,
        settings: &Settings,
        requests: &mut Vec<OtlpRequest>,
    ) {
        while let Some(spans) = self.run.finished.take(batch) {
            // The ids are chosen as late as possible, so that runs which only start alike get
            // different ids.
            let (trace, fallback_time) = self.fixed.get_or_insert_with(|| {
                let parents = self.run.traceparent.iter().chain(&settings.traceparent);
                (Trace::new(ids.fresh(), parents), settings.fallback_time)
            });
            let timeline = self.run.clock.timeline(*fallback_time);
            requests.push(trace.request(spans, timeline, &settings.resource));
        }
    }

    pub fn was_sent(&self) -> bool {
        self.fixed.is_some()
    }

    /// When its last span ends, once one has been sent.
    pub fn end_time(&self) -> Option<u64> {
        self.fixed.as_ref().map(|(_, fallback_time)| self.run.clock.end(*fallback_time))
    }
}
