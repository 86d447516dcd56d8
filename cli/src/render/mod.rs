//! Text for people. Every string of a guest's goes through [`inert`] on its way out.

mod outcome;
mod stats;
mod table;
pub mod transcript;
mod verdict;

use std::fmt::{self, Display};
use std::{env, io};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use console::Term;

use crate::output::inert;
pub use outcome::{write_outcome, write_run_line, write_totals};
pub use stats::{StatsView, note_gaps};

/// How many characters of a guest's line are shown where not all is.
const MAX_LINE: usize = 160;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const BLUE: Style = AnsiColor::Blue.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

/// Colours text, if stdout is a terminal and `NO_COLOR` is not set.
#[derive(Debug, Clone, Copy)]
pub struct Palette {
    has_colour: bool,
}

impl Palette {
    const NONE: Self = Self { has_colour: false };

    pub fn for_stdout() -> Self {
        Self { has_colour: AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never }
    }

    fn chosen(choice: ColorChoice) -> Self {
        match choice {
            ColorChoice::Auto => Self::for_stdout(),
            ColorChoice::Always => Self { has_colour: true },
            ColorChoice::Never => Self::NONE,
        }
    }

    /// `text` on one line, in `style`.
    fn paint(self, style: Style, text: &str) -> impl Display {
        Painted(if self.has_colour { style } else { PLAIN }, text)
    }
}

struct Painted<'a>(Style, &'a str);

impl Display for Painted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(style, text) = self;
        write!(f, "{style}{}{style:#}", inert(text))
    }
}

/// The first `width` characters of a line, and an ellipsis if there are more.
fn shorten(line: &str, width: usize) -> String {
    line.char_indices()
        .nth(width)
        .map_or_else(|| line.to_owned(), |(cut, _)| format!("{}…", &line[..cut]))
}

/// The first `most` lines of `text` that are not blank, shortened, and then a count of the rest.
fn first_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut shown: Vec<_> = lines.by_ref().take(most).map(|line| shorten(line, MAX_LINE)).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("… {}", counted(more as u64, "more line"))),
    }
    shown
}

/// A count of what is left out, and then the last `most` lines of `text` that are not blank.
fn last_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut shown: Vec<_> = lines.by_ref().rev().take(most).map(both_ends).collect();
    match lines.count() {
        0 => {}
        earlier => shown.push(format!("… {}", counted(earlier as u64, "earlier line"))),
    }
    shown.reverse();
    shown
}

/// A line, without its middle if it is long.
fn both_ends(line: &str) -> String {
    let mut places = line.char_indices().map(|(place, _)| place);
    match (places.nth(MAX_LINE), places.nth_back(MAX_LINE)) {
        (Some(start), Some(end)) => format!("{}…{}", &line[..start], &line[end..]),
        _ => line.to_owned(),
    }
}

/// `None` if nothing is to wrap.
fn stdout_width() -> Option<usize> {
    let chosen = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let of_terminal = || Term::stdout().size_checked().map(|(_, columns)| columns.into());
    chosen.filter(|columns| *columns > 0).or_else(of_terminal)
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
