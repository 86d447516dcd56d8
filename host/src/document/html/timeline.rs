//! When a run's parts happened. Places are in percent of the width.

use std::time::{Duration, SystemTime};

use crate::document::content::{DocumentRun, Lane, Span};
use crate::document::figures;
use crate::transcript::wording::{self, counted, inert, number, shorten};

/// Beyond this many rows, work that overlaps shares a bar.
const MAX_ROWS: usize = 6;
const ROW_HEIGHT: usize = 24;
/// No bar is thinner, and none covers another, so that each can be seen and clicked.
const MIN_WIDTH: f64 = 1.25;
/// How many characters of a name a bar's label has.
const MAX_NAME: usize = 160;

pub struct Timeline {
    pub lanes: Vec<DrawnLane>,
    /// The axis's labels, evenly spaced.
    pub ticks: [String; 3],
    /// What could not be drawn.
    pub notes: Vec<String>,
}

pub struct DrawnLane {
    pub name: &'static str,
    pub height: usize,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub x: f64,
    pub y: usize,
    pub width: f64,
    pub label: String,
    pub is_failure: bool,
    pub block: u64,
}

#[derive(Clone, Copy)]
pub struct Axis {
    start: SystemTime,
    length: Duration,
}

impl Axis {
    pub fn of(run: &DocumentRun) -> Option<Self> {
        let (start, length) = run.extent().filter(|(_, length)| !length.is_zero())?;
        Some(Self { start, length })
    }

    /// The position of `time` in percent. The scale leaves room for a bar that starts at the very end.
    pub fn place(self, time: SystemTime) -> f64 {
        let elapsed = time.duration_since(self.start).unwrap_or_default();
        (100.0 - MIN_WIDTH) * elapsed.div_duration_f64(self.length).min(1.0)
    }
}

impl Timeline {
    /// `None` if there is nothing to draw.
    pub fn of(run: &DocumentRun) -> Option<Self> {
        let axis = Axis::of(run)?;
        let lanes = [
            ("Model", "model call", &run.model_calls),
            ("Tools", "tool call", &run.tool_calls),
            ("Agents", "agent", &run.agents),
        ];
        let drawn = lanes.iter().filter(|(_, _, lane)| !lane.spans.is_empty());
        let drawn = drawn.map(|(name, noun, lane)| DrawnLane::new(name, noun, lane, axis, run));
        let notes = lanes.iter().filter(|(_, _, lane)| lane.untimed > 0).map(|(_, noun, lane)| {
            format!("The log has no times for {}.", counted(lane.untimed, noun))
        });
        let ticks =
            ["0".into(), wording::duration(axis.length / 2), wording::duration(axis.length)];
        Some(Self { lanes: drawn.collect(), ticks, notes: notes.collect() })
    }
}

/// A span with the places of its bar.
struct Placed {
    span: Span,
    left: f64,
    right: f64,
}

impl DrawnLane {
    fn new(name: &'static str, noun: &str, lane: &Lane, axis: Axis, run: &DocumentRun) -> Self {
        let rows = rows_of(lane, axis);
        let mut bars: Vec<_> = (rows.iter().enumerate())
            .flat_map(|(row, placed)| placed.iter().map(move |placed| (row, placed)))
            .map(|(row, Placed { span, left, right })| Bar {
                x: *left,
                y: row * ROW_HEIGHT,
                width: right - left,
                label: label(span, noun, axis),
                is_failure: span.failures > 0,
                block: run.blocks.anchor(span.first_failure.unwrap_or(span.longest.block)),
            })
            .collect();
        bars.sort_by(|one, other| one.x.total_cmp(&other.x));
        Self { name, height: rows.len() * ROW_HEIGHT, bars }
    }
}

/// Work that overlaps in time gets rows of its own. Within a row, bars that would cover each other
/// are merged.
fn rows_of(lane: &Lane, axis: Axis) -> Vec<Vec<Placed>> {
    let mut spans = lane.spans.clone();
    spans.sort_by_key(|span| span.start);
    let mut rows: Vec<Vec<Placed>> = Vec::new();
    for span in spans {
        let (left, end) = (axis.place(span.start), axis.place(span.end));
        let is_free = |row: &Vec<Placed>| row.last().is_none_or(|last| last.span.end <= span.start);
        let index = rows.iter().position(is_free).unwrap_or(rows.len().min(MAX_ROWS - 1));
        if index == rows.len() {
            rows.push(Vec::new());
        }
        let row = &mut rows[index];
        let is_free = is_free(row);
        match row.last_mut().filter(|last| last.right > left) {
            None => row.push(Placed { span, left, right: end.max(left + MIN_WIDTH) }),
            // The previous bar overlaps only because it was widened to the minimum, and this one is
            // long enough to start after it.
            Some(&mut Placed { right: left, .. }) if is_free && end - left >= MIN_WIDTH => {
                row.push(Placed { span, left, right: end });
            }
            Some(last) => {
                last.span.merge(&span);
                last.right = last.right.max(end);
            }
        }
    }
    rows
}

fn label(span: &Span, noun: &str, axis: Axis) -> String {
    let work = &span.longest;
    let name = inert(&shorten(&work.name, MAX_NAME)).into_owned();
    let parts = [Some(name), work.duration.map(wording::duration), figures::spent(&work.charge)];
    let longest = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let at = wording::duration(span.start.duration_since(axis.start).unwrap_or_default());
    match (span.count, span.failures) {
        (1, 0) => format!("At {at}: {longest}"),
        (1, _) => format!("At {at}: {longest}, failed"),
        (count, 0) => format!("At {at}: {}. The longest: {longest}", counted(count, noun)),
        (count, failures) => {
            let (all, failures) = (counted(count, noun), number(failures));
            format!("At {at}: {all}, {failures} failed. The longest: {longest}")
        }
    }
}
