//! A table with a bar for each row, fitted to a width.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};

use super::{BOLD, CYAN, PLAIN, Palette};
use crate::output::inert;

const GAP: &str = "  ";
const BAR_WIDTHS: (usize, usize) = (6, 24);
/// A name is cut to this width before any column is dropped.
const NAME_WIDTH: usize = 28;
/// Any text is cut to this width once no more columns can be dropped.
const LEAST_WIDTH: usize = 4;

pub struct Column {
    /// The title, and then each row's cell.
    cells: Vec<String>,
    width: usize,
    content: Content,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Names,
    /// Files with line numbers, which are of little use when they are cut.
    Places,
    /// When the table is too wide, the column of least worth goes first.
    Figures {
        worth: u8,
    },
}

impl Column {
    pub fn text(title: &str, cells: impl Iterator<Item = String>) -> Self {
        let cells = cells.map(|cell| inert(&cell).replace('\t', " "));
        let cells: Vec<_> = [title.to_owned()].into_iter().chain(cells).collect();
        let width = cells.iter().map(|cell| measure_text_width(cell)).max().unwrap_or(0);
        Self { cells, width, content: Content::Names }
    }

    pub fn place(title: &str, cells: impl Iterator<Item = String>) -> Self {
        Self { content: Content::Places, ..Self::text(title, cells) }
    }

    pub fn figures(title: &str, worth: u8, cells: impl Iterator<Item = String>) -> Self {
        Self { content: Content::Figures { worth }, ..Self::text(title, cells) }
    }

    fn worth(&self) -> Option<u8> {
        if let Content::Figures { worth } = self.content { Some(worth) } else { None }
    }

    fn cell(&self, row: usize) -> String {
        let alignment = if self.worth().is_some() { Alignment::Right } else { Alignment::Left };
        pad_str(&cut_start(&self.cells[row], self.width), self.width, alignment, None).into_owned()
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
            let cells = self.columns.iter().map(|column| column.cell(row));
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

    /// The width of the columns, including the gap ahead of the bar.
    fn width(&self) -> usize {
        self.columns.iter().map(|column| column.width + GAP.len()).sum()
    }

    fn fit(&mut self, width: usize) {
        self.narrow(width, NAME_WIDTH, |column| column.content == Content::Names);
        while self.width() > width {
            let worths = self.columns.iter().enumerate();
            let worths: Vec<_> =
                worths.filter_map(|(at, column)| Some((column.worth()?, at))).collect();
            let Some((_, least)) = worths.iter().min().filter(|_| worths.len() > 1) else { break };
            self.columns.remove(*least);
        }
        self.narrow(width, LEAST_WIDTH, |column| column.worth().is_none());
    }

    fn narrow(&mut self, width: usize, least: usize, can_be_cut: fn(&Column) -> bool) {
        for _ in width..self.width() {
            let texts = self.columns.iter_mut().filter(|column| can_be_cut(column));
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

/// A bar, drawn in eighths of a cell. A share of zero is a dot.
fn bar(share: f64, width: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    match (share * (width * 8) as f64).ceil() as usize {
        0 => "·".into(),
        eighths => "█".repeat(eighths / 8) + PARTS[eighths % 8],
    }
}
