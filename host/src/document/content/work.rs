//! Where the time and the tokens went. This is kept apart from the blocks, so that it stays whole
//! when those are left out.

use std::time::{Duration, SystemTime};

use super::charge::Charge;
use crate::model::RunId;

/// How many places a ranking has.
const PLACES: usize = 5;
/// A lane with this many spans merges them into half as many, and so does a run's spending.
const MAX_SPANS: usize = 1024;

/// A model call, a tool call or an agent.
#[derive(Debug, Clone)]
pub struct Work {
    pub run: RunId,
    pub block: u64,
    pub name: String,
    pub duration: Option<Duration>,
    pub charge: Charge,
}

#[derive(Debug, Clone, Default)]
pub struct Rankings {
    pub slowest_calls: Vec<Work>,
    pub costliest_replies: Vec<Work>,
}

impl Rankings {
    pub fn add_call(&mut self, call: &Work) {
        if call.duration.is_some() {
            rank(&mut self.slowest_calls, call, |call| call.duration);
        }
    }

    pub fn add_reply(&mut self, reply: &Work) {
        if !reply.charge.usage.is_nothing() {
            let spent = |reply: &Work| (reply.charge.cost(), reply.charge.usage.tokens());
            rank(&mut self.costliest_replies, reply, spent);
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        other.slowest_calls.iter().for_each(|call| self.add_call(call));
        other.costliest_replies.iter().for_each(|reply| self.add_reply(reply));
    }

    pub fn has_block(&self, number: u64) -> bool {
        self.slowest_calls.iter().chain(&self.costliest_replies).any(|work| work.block == number)
    }
}

fn rank<K: PartialOrd>(ranking: &mut Vec<Work>, work: &Work, key: impl Fn(&Work) -> K) {
    let place = ranking.partition_point(|other| key(other) >= key(work));
    if place < PLACES {
        ranking.insert(place, work.clone());
        ranking.truncate(PLACES);
    }
}

/// A stretch of time in which one piece of work was done, or several that were merged.
#[derive(Debug, Clone)]
pub struct Span {
    pub start: SystemTime,
    pub end: SystemTime,
    pub count: u64,
    pub longest: Work,
    pub failures: u64,
    /// The block of the first failure.
    pub first_failure: Option<u64>,
}

impl Span {
    pub fn new(work: Work, start: SystemTime, end: SystemTime, is_failure: bool) -> Self {
        let (failures, first_failure) = (is_failure.into(), is_failure.then_some(work.block));
        Self { start, end: end.max(start), count: 1, longest: work, failures, first_failure }
    }

    pub fn merge(&mut self, other: &Self) {
        (self.start, self.end) = (self.start.min(other.start), self.end.max(other.end));
        self.count += other.count;
        self.failures += other.failures;
        self.first_failure = self.first_failure.into_iter().chain(other.first_failure).min();
        if other.longest.duration > self.longest.duration {
            self.longest = other.longest.clone();
        }
    }
}

/// The spans of one kind of work, in bounded memory.
#[derive(Debug, Default)]
pub struct Lane {
    pub spans: Vec<Span>,
    /// How many pieces of work have no span, since the stream does not say when they were done.
    pub untimed: u64,
}

impl Lane {
    pub fn add(&mut self, work: Work, times: Option<(SystemTime, SystemTime)>, is_failure: bool) {
        match times {
            Some((start, end)) => self.spans.push(Span::new(work, start, end, is_failure)),
            None => self.untimed += 1,
        }
        if self.spans.len() >= MAX_SPANS {
            self.merge_neighbours();
        }
    }

    /// Merges the spans that start in one tick and end in one tick, with ever longer ticks. So no
    /// busy time is lost, and no idle time that is longer than a tick or two.
    fn merge_neighbours(&mut self) {
        for shift in 0..u128::BITS {
            let tick = |time: SystemTime| {
                time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() >> shift
            };
            let ticks = |span: &Span| (tick(span.start), tick(span.end));
            self.spans.sort_by_key(ticks);
            self.spans.dedup_by(|next, kept| {
                let is_alike = ticks(next) == ticks(kept);
                if is_alike {
                    kept.merge(next);
                }
                is_alike
            });
            if self.spans.len() <= MAX_SPANS / 2 {
                return;
            }
        }
    }
}

/// What each reply spent, and when it ended, in bounded memory.
#[derive(Debug, Default)]
pub struct Spending {
    /// Each point stands for up to `2 ^ halvings` replies in a row.
    pub points: Vec<(Option<SystemTime>, Charge)>,
    halvings: u32,
    replies: u64,
}

impl Spending {
    pub fn add(&mut self, time: Option<SystemTime>, charge: Charge) {
        if self.replies.is_multiple_of(1 << self.halvings) {
            if self.points.len() == MAX_SPANS {
                self.points = self.points.chunks(2).map(sum).collect();
                self.halvings += 1;
            }
            self.points.push((time, charge));
        } else if let Some(last) = self.points.last_mut() {
            *last = sum(&[*last, (time, charge)]);
        }
        self.replies += 1;
    }
}

fn sum(points: &[(Option<SystemTime>, Charge)]) -> (Option<SystemTime>, Charge) {
    let mut total = Charge::default();
    points.iter().for_each(|(_, charge)| total += *charge);
    (points.iter().filter_map(|(time, _)| *time).max(), total)
}
