//! Lines that wrap at words and keep their gutter, also while their text is still coming.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthChar;

use crate::output::inert;
use crate::render::{PLAIN, Palette};

/// Text gets this much room however deep its gutter is.
const MIN_ROOM: usize = 10;

/// What stands ahead of the text: an indent, and a mark of ours.
#[derive(Debug, Clone, Default)]
pub struct Gutter {
    pub margin: String,
    pub mark: &'static str,
    pub style: Style,
}

#[derive(Debug)]
pub struct Lines {
    palette: Palette,
    /// The width to wrap at. With `None`, nothing wraps.
    width: Option<usize>,
    open: Option<OpenLine>,
}

#[derive(Debug, Default)]
struct OpenLine {
    /// The gutter of the lines that this one wraps onto.
    gutter: Gutter,
    room: usize,
    used: usize,
    /// The word that is under way, and the spaces ahead of it.
    spaces: usize,
    word: String,
    word_width: usize,
    style: Style,
}

impl Lines {
    pub fn new(palette: Palette, width: Option<usize>) -> Self {
        Self { palette, width, open: None }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn begin(&mut self, out: &mut impl Write, first: &Gutter, rest: Gutter) -> io::Result<()> {
        self.end(out)?;
        let room = write_gutter(out, first, self.palette, self.width)?;
        self.open = Some(OpenLine { gutter: rest, room, ..OpenLine::default() });
        Ok(())
    }

    /// Adds to the open line. A line break in `text` is spelled out like any control character.
    pub fn push(&mut self, out: &mut impl Write, style: Style, text: &str) -> io::Result<()> {
        let (palette, width) = (self.palette, self.width);
        let Some(line) = self.open.as_mut().filter(|_| width.is_some()) else {
            return write!(out, "{}", palette.paint(style, text));
        };
        if line.style != style {
            line.write_word(out, palette, width)?;
            line.style = style;
        }
        for next in inert(text).chars() {
            let next_width = next.width().unwrap_or(0);
            if matches!(next, ' ' | '\t') || line.word_width + next_width > line.longest_word(width)
            {
                line.write_word(out, palette, width)?;
            }
            match next {
                ' ' => line.spaces += 1,
                '\t' => line.spaces += 4,
                _ => {
                    line.word.push(next);
                    line.word_width += next_width;
                }
            }
        }
        Ok(())
    }

    pub fn end(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(mut line) = self.open.take() else { return Ok(()) };
        line.write_word(out, self.palette, self.width)?;
        writeln!(out)
    }
}

impl OpenLine {
    fn longest_word(&self, width: Option<usize>) -> usize {
        room_beside(&self.gutter, width)
    }

    fn write_word(
        &mut self,
        out: &mut impl Write,
        palette: Palette,
        width: Option<usize>,
    ) -> io::Result<()> {
        if self.word.is_empty() {
            return Ok(());
        }
        let mut spaces = std::mem::take(&mut self.spaces);
        if self.used + spaces + self.word_width > self.room {
            if self.used > 0 {
                writeln!(out)?;
                self.room = write_gutter(out, &self.gutter, palette, width)?;
                self.used = 0;
            }
            spaces = 0;
        }
        write!(out, "{}{}", " ".repeat(spaces), palette.paint(self.style, &self.word))?;
        self.used += spaces + std::mem::take(&mut self.word_width);
        self.word.clear();
        Ok(())
    }
}

fn room_beside(gutter: &Gutter, width: Option<usize>) -> usize {
    let taken = gutter.margin.len() + gutter.mark.chars().count();
    width.map_or(usize::MAX, |width| width.saturating_sub(taken).max(MIN_ROOM))
}

/// Returns the width that is left for text.
fn write_gutter(
    out: &mut impl Write,
    gutter: &Gutter,
    palette: Palette,
    width: Option<usize>,
) -> io::Result<usize> {
    let margin = if gutter.margin.trim().is_empty() { PLAIN } else { PLAIN.dimmed() };
    write!(
        out,
        "{}{}",
        palette.paint(margin, &gutter.margin),
        palette.paint(gutter.style, gutter.mark)
    )?;
    Ok(room_beside(gutter, width))
}
