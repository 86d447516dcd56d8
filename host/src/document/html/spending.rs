//! The chart of what a run's replies had spent by each moment.

use std::fmt::Write;

use super::timeline::Axis;
use crate::document::content::{Charge, DocumentRun};
use crate::document::figures;
use crate::transcript::wording::number;

pub struct SpendingChart {
    pub name: &'static str,
    /// What the chart rises to, and the run's total if that is more.
    pub total: String,
    /// The outline of the area under the sum so far, in a box of 100 by 100.
    pub points: String,
}

impl SpendingChart {
    /// Charts the cost if every reply has one, or else the tokens. Where the run has a timeline,
    /// only what has a time is drawn. Where it has none, the replies are evenly spaced.
    pub fn of(run: &DocumentRun) -> Option<Self> {
        let (axis, all) = (Axis::of(run), &run.spending.points);
        let placed = all.iter().enumerate().filter_map(|(index, (time, charge))| match axis {
            Some(axis) => Some((axis.place((*time)?), *charge)),
            None => Some((100.0 * index as f64 / all.len() as f64, *charge)),
        });
        let mut placed: Vec<_> = placed.collect();
        if placed.len() < 2 {
            return None;
        }
        placed.sort_by(|one, other| one.0.total_cmp(&other.0));
        let is_cost = placed.iter().all(|(_, charge)| figures::cost(charge).is_some());
        let amount =
            |charge: &Charge| if is_cost { charge.cost() } else { charge.usage.tokens() as f64 };
        let mut drawn = Charge::default();
        placed.iter().for_each(|(_, charge)| drawn += *charge);
        let total = Charge::of(&run.outcome);
        let whole = if amount(&total) > amount(&drawn) { total } else { drawn };
        let top = Some(amount(&whole)).filter(|top| top.is_normal())?;

        let (mut points, mut y) = (String::from("0,100"), 100.0);
        for (x, charge) in &placed {
            _ = write!(points, " {x:.2},{y:.1}");
            y -= 100.0 * amount(charge) / top;
            _ = write!(points, " {x:.2},{y:.1}");
        }
        _ = write!(points, " 100,{y:.1} 100,100");
        let spell = |charge: &Charge| {
            if is_cost { figures::cost(charge) } else { Some(number(charge.usage.tokens())) }
        };
        let (drawn, whole) = (spell(&drawn)?, spell(&whole)?);
        let total = if drawn == whole { whole } else { format!("{drawn} of {whole}") };
        Some(Self { name: if is_cost { "Cost" } else { "Tokens" }, total, points })
    }
}
