//! A whole log as one page, or as Markdown for a comment. See [`Document`].

mod content;
mod figures;
mod html;
mod markdown;

use std::fmt;

use crate::model::Update;
use crate::redact::Redactor;
use content::{Content, Limits};

/// Collects the updates of a log, and writes them for people to read, with the verdict first.
///
/// ```
/// use guestwire_host::{Document, Follower, LogFollower, LogReader};
///
/// let log = &br#"{"type":"agent_start"}"#[..]; // Or a `File`.
/// let mut page = Document::html();
/// for update in LogReader::new(LogFollower::new(Follower::detecting()), log) {
///     page.push(update?);
/// }
/// assert!(page.finish().starts_with("<!doctype html>"));
/// # Ok::<(), guestwire_host::ReadError>(())
/// ```
///
/// It masks credentials unless you [say otherwise](Self::with_redactor), and a guest's text cannot
/// run or load anything in the result. It does no I/O. Its memory is bounded: past the limits in
/// `docs/sharing.md`, it leaves out the middle of the log and says so.
pub struct Document {
    write: fn(&Content, &mut String) -> fmt::Result,
    content: Content,
}

impl Document {
    /// One HTML page, which opens offline and requests nothing.
    pub fn html() -> Self {
        Self::new(html::write, html::LIMITS)
    }

    /// GitHub's Markdown, short enough for a comment on a pull request.
    pub fn markdown() -> Self {
        Self::new(markdown::write, markdown::LIMITS)
    }

    fn new(write: fn(&Content, &mut String) -> fmt::Result, limits: Limits) -> Self {
        Self { write, content: Content::new(limits) }
    }

    /// Masks with this redactor in place of [`Redactor::new`]. With `None`, nothing is masked.
    #[must_use]
    pub fn with_redactor(self, redactor: impl Into<Option<Redactor>>) -> Self {
        Self { content: self.content.with_redactor(redactor.into()), ..self }
    }

    /// Names the pod, container or unit that the next updates come from, for the titles of its runs.
    pub fn set_source(&mut self, name: Option<&str>) {
        self.content.set_source(name);
    }

    /// Takes the next update of a follower or a supervised guest. Items are ignored.
    pub fn push(&mut self, update: Update) {
        self.content.push(update);
    }

    /// The document so far, for a log that goes on. Text that could be the start of a secret is held back.
    pub fn render(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = (self.write)(&self.content, &mut text);
        text
    }

    /// Takes the end of the log, and gives the whole document.
    pub fn finish(mut self) -> String {
        self.content.finish();
        self.render()
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").finish_non_exhaustive()
    }
}
