//! A table with a bar for each row, fitted to a width.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};

use super::{BOLD, CYAN, PLAIN, Palette};
use crate::output::inert;

const GAP: &str = "  ";
const BAR_WIDTHS: (usize, usize) = (6, 24);
/// Text is cut to the first of these before any column is dropped, and to the second after.
const TEXT_WIDTHS: [usize; 2] = [24, 4];

pub struct Column {
    /// The title, and then each row's cell.
    cells: Vec<String>,
    width: usize,
    alignment: Alignment,
    /// When the table is too wide, the lowest goes first. `None` never goes.
    worth: Option<u8>,
}

impl Column {
    pub fn text(title: &str, cells: impl Iterator<Item = String>) -> Self {
        let cells = cells.map(|cell| inert(&cell).replace('\t', " "));
        let cells: Vec<_> = [title.to_owned()].into_iter().chain(cells).collect();
        let width = cells.iter().map(|cell| measure_text_width(cell)).max().unwrap_or(0);
        Self { cells, width, alignment: Alignment::Left, worth: None }
    }

    pub fn figures(title: &str, worth: u8, cells: impl Iterator<Item = String>) -> Self {
        Self { alignment: Alignment::Right, worth: Some(worth), ..Self::text(title, cells) }
    }
}

pub struct Table {
    pub columns: Vec<Column>,
    pub bar_title: &'static str,
    /// What each row's bar shows. Rows past its end are totals, and have none.
    pub bars: Vec<f64>,
}

impl Table {
    pub fn write(mut self, out: &mut impl Write, palette: Palette, width: usize) -> io::Result<()> {
        self.fit(width.saturating_sub(BAR_WIDTHS.0));
        let bar_width = width.saturating_sub(self.width()).clamp(1, BAR_WIDTHS.1);
        let longest = self.bars.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for row in 0..self.columns.first().map_or(0, |column| column.cells.len()) {
            let cells = self.columns.iter().map(|column| {
                let cell = cut_start(&column.cells[row], column.width);
                pad_str(&cell, column.width, column.alignment, None).into_owned()
            });
            let line = cells.collect::<Vec<_>>().join(GAP);
            match row.checked_sub(1).map(|index| self.bars.get(index)) {
                None => {
                    let title = cut_start(self.bar_title, bar_width);
                    writeln!(out, "{}", palette.paint(BOLD, &format!("{line}{GAP}{title}")))?;
                }
                Some(Some(value)) => {
                    let bar = bar(value / longest, bar_width);
                    writeln!(
                        out,
                        "{}{GAP}{}",
                        palette.paint(PLAIN, &line),
                        palette.paint(CYAN, &bar)
                    )?;
                }
                Some(None) => writeln!(out, "{}", palette.paint(BOLD, line.trim_end()))?,
            }
        }
        Ok(())
    }

    /// With the gap ahead of the bar.
    fn width(&self) -> usize {
        self.columns.iter().map(|column| column.width + GAP.len()).sum()
    }

    fn fit(&mut self, width: usize) {
        self.narrow_text(width, TEXT_WIDTHS[0]);
        while self.width() > width {
            let worths = self.columns.iter().enumerate();
            let worths: Vec<_> =
                worths.filter_map(|(at, column)| Some((column.worth?, at))).collect();
            let Some((_, least)) = worths.iter().min().filter(|_| worths.len() > 1) else { break };
            self.columns.remove(*least);
        }
        self.narrow_text(width, TEXT_WIDTHS[1]);
    }

    fn narrow_text(&mut self, width: usize, least: usize) {
        for _ in width..self.width() {
            let texts = self.columns.iter_mut().filter(|column| column.worth.is_none());
            match texts.max_by_key(|column| column.width) {
                Some(widest) if widest.width > least => widest.width -= 1,
                _ => return,
            }
        }
    }
}

/// Paths and the names of models differ most at their ends, so it is the start that goes.
fn cut_start(text: &str, width: usize) -> String {
    if measure_text_width(text) <= width {
        return text.into();
    }
    let ends = text.char_indices().rev().map(|(start, _)| &text[start..]);
    format!("…{}", ends.take_while(|end| measure_text_width(end) < width).last().unwrap_or(""))
}

/// In eighths of a cell. Nothing at all is a dot.
fn bar(share: f64, width: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    match (share * (width * 8) as f64).ceil() as usize {
        0 => "·".into(),
        eighths => "█".repeat(eighths / 8) + PARTS[eighths % 8],
    }
}
