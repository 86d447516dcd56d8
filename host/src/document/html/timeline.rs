//! When a run's parts happened, and what it had spent by then. Places are in percent of the width.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use crate::model::{StepKind, Usage};

use crate::document::content::{Block, Body, DocumentRun};
use crate::document::figures;
use crate::transcript::wording;
use crate::transcript::wording::inert;

/// Past this, parts that overlap share a row.
const MAX_ROWS: usize = 6;
const ROW_HEIGHT: usize = 18;
/// A bar is never thinner, so that it can be seen and hit.
const MIN_WIDTH: f64 = 0.3;
/// The last rise in spending stands no further right, so that it can be seen.
const LAST_STEP: f64 = 99.0;

pub struct Timeline {
    pub lanes: Vec<Lane>,
    /// The axis's labels, evenly spaced.
    pub ticks: Vec<String>,
    pub spending: Option<Spending>,
}

pub struct Lane {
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

pub struct Spending {
    pub name: &'static str,
    pub total: String,
    /// The outline of the area under the total, in a box of 100 by 100.
    pub points: String,
}

struct Part {
    span: (SystemTime, SystemTime),
    name: String,
    is_failure: bool,
    block: u64,
}

#[derive(Clone, Copy)]
struct Axis {
    start: SystemTime,
    length: Duration,
}

impl Axis {
    fn place(self, time: SystemTime) -> f64 {
        let elapsed = time.duration_since(self.start).unwrap_or_default();
        (100.0 * elapsed.div_duration_f64(self.length)).min(100.0)
    }
}

impl Timeline {
    /// `None` if there is nothing to draw.
    pub fn of(run: &DocumentRun) -> Option<Self> {
        let parts =
            [("Model", model_calls(run)), ("Tools", tool_calls(run)), ("Agents", agents(run))];
        let spans = || parts.iter().flat_map(|(_, parts)| parts).map(|part| part.span);
        let axis = spans().map(|span| span.0).min().zip(spans().map(|span| span.1).max());
        let axis = axis
            .and_then(|(start, end)| Some(Axis { start, length: end.duration_since(start).ok()? }));
        let Some(axis) = axis.filter(|axis| !axis.length.is_zero()) else {
            let spending = Some(Spending::of(run, None)?);
            return Some(Self { lanes: Vec::new(), ticks: Vec::new(), spending });
        };
        let lanes = parts.into_iter().filter(|(_, parts)| !parts.is_empty());
        Some(Self {
            lanes: lanes.map(|(name, parts)| Lane::new(name, parts, axis)).collect(),
            ticks: (0..=2).map(|tick| wording::duration(axis.length / 2 * tick)).collect(),
            spending: Spending::of(run, Some(axis)),
        })
    }
}

fn model_calls(run: &DocumentRun) -> Vec<Part> {
    let blocks: Vec<_> = run.blocks.iter().collect();
    let parts = run.model_calls.iter().filter_map(|call| {
        let first_written = blocks.partition_point(|(_, block)| block.line < call.line);
        let (block, _) = blocks.get(first_written).or(blocks.last())?;
        Some(Part { span: call.span, name: call.model.clone(), is_failure: false, block: **block })
    });
    parts.collect()
}

fn tool_calls(run: &DocumentRun) -> Vec<Part> {
    let parts = run.blocks.iter().filter_map(|(number, block)| {
        let Body::Call(call) = &block.body else { return None };
        let name = format!("{} {}", call.call.name, call.call.title);
        Some(Part::new(block.span_of_call()?, name, *number, block))
    });
    parts.collect()
}

fn agents(run: &DocumentRun) -> Vec<Part> {
    let parts = run.blocks.iter().filter_map(|(number, block)| match &block.body {
        Body::Section(section, _) if matches!(section.kind, StepKind::Agent | StepKind::Node) => {
            let start = section.started?;
            Some(Part::new(
                (start, block.ended.unwrap_or(start)),
                section.name.clone(),
                *number,
                block,
            ))
        }
        _ => None,
    });
    parts.collect()
}

impl Part {
    fn new(span: (SystemTime, SystemTime), name: String, number: u64, block: &Block) -> Self {
        Self { span, name, is_failure: block.is_failure(), block: number }
    }
}

impl Lane {
    fn new(name: &'static str, mut parts: Vec<Part>, axis: Axis) -> Self {
        parts.sort_by_key(|part| part.span.0);
        let mut row_ends: Vec<SystemTime> = Vec::new();
        let bars = parts.into_iter().map(|Part { span: (start, end), name, is_failure, block }| {
            let row = row_ends.iter().position(|row_end| *row_end <= start).unwrap_or_else(|| {
                row_ends.extend((row_ends.len() < MAX_ROWS).then_some(end));
                row_ends.len() - 1
            });
            row_ends[row] = row_ends[row].max(end);
            let width = (axis.place(end) - axis.place(start)).max(MIN_WIDTH);
            let length = wording::duration(end.duration_since(start).unwrap_or_default());
            let label = format!("{}, {length}", inert(&name));
            Bar {
                x: axis.place(start).min(100.0 - width),
                y: row * ROW_HEIGHT + 2,
                width,
                label,
                is_failure,
                block,
            }
        });
        let bars = bars.collect();
        Self { name, height: row_ends.len() * ROW_HEIGHT, bars }
    }
}

impl Spending {
    /// The cost, or else the tokens. Without an axis, the model calls are evenly spaced.
    fn of(run: &DocumentRun, axis: Option<Axis>) -> Option<Self> {
        let tokens = |usage: &Usage| {
            let counts = [usage.input, usage.output, usage.cache_read, usage.cache_write];
            counts.into_iter().flatten().map(|count| count as f64).sum::<f64>()
        };
        let (_, last) = run.spending.last().filter(|_| run.spending.len() > 1)?;
        // A cost that is told only at the end would draw nothing.
        let first = run.spending.iter().map(|(_, usage)| usage).find(|usage| tokens(usage) > 0.0);
        let cost =
            last.cost.filter(|cost| *cost > 0.0 && first.is_none_or(|first| first.cost.is_some()));
        let amount =
            |usage: &Usage| if cost.is_some() { usage.cost.unwrap_or(0.0) } else { tokens(usage) };
        let total = Some(amount(last)).filter(|total| total.is_normal())?;
        let (mut points, mut x, mut y) = (String::from("0,100"), 0.0, 100.0);
        for (index, (time, usage)) in run.spending.iter().enumerate() {
            x = match axis {
                Some(axis) => time.map_or(x, |time| axis.place(time).min(LAST_STEP).max(x)),
                None => 100.0 * index as f64 / run.spending.len() as f64,
            };
            _ = write!(points, " {x:.2},{y:.1}");
            y = 100.0 - 96.0 * amount(usage) / total;
            _ = write!(points, " {x:.2},{y:.1}");
        }
        _ = write!(points, " 100,{y:.1} 100,100");
        Some(match cost {
            Some(cost) => Self { name: "Cost", total: figures::cost(cost), points },
            None => Self { name: "Tokens", total: total.to_string(), points },
        })
    }
}
