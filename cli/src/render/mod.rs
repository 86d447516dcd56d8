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
pub use guestwire_host::transcript::wording::counted;
use guestwire_host::transcript::wording::{first_lines, last_lines, shorten};

use crate::output::inert;
pub use outcome::{write_outcome, write_run_line, write_totals};
pub use stats::{StatsView, note_gaps};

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
    pub fn for_stdout() -> Self {
        Self { has_colour: AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never }
    }

    fn chosen(choice: ColorChoice) -> Self {
        match choice {
            ColorChoice::Auto => Self::for_stdout(),
            ColorChoice::Always => Self { has_colour: true },
            ColorChoice::Never => Self { has_colour: false },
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

/// The width to wrap at, from `COLUMNS` or the terminal. `None` means no wrapping.
fn stdout_width() -> Option<usize> {
    let chosen = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let of_terminal = || Term::stdout().size_checked().map(|(_, columns)| columns.into());
    chosen.filter(|columns| *columns > 0).or_else(of_terminal)
}
