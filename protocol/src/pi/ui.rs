//! What Pi's extensions ask a host to show, and the host's answers.
//!
//! A dialog blocks its extension until it is answered or its timeout passes.

use crate::Text;
use crate::wire::{family, wire};

/// A request from an extension.
#[wire(tag = "method", shared(id: Text))]
pub enum Request {
    /// A dialog: choose one of several strings. Answer with a value.
    #[wire("select")]
    Select(Select),
    /// A dialog: yes or no. Answer with `confirmed`.
    #[wire("confirm")]
    Confirm(Confirm),
    /// A dialog: one line of text. Answer with a value.
    #[wire("input")]
    Input(Input),
    /// A dialog: several lines of text. Answer with a value.
    #[wire("editor")]
    Editor(Editor),
    /// Show a message.
    #[wire("notify")]
    Notify(Notify),
    /// Set or clear a status text.
    #[wire("setStatus")]
    SetStatus(SetStatus),
    /// Set or clear some lines beside the editor.
    #[wire("setWidget")]
    SetWidget(SetWidget),
    /// Set the window's title.
    #[wire("setTitle")]
    SetTitle(SetTitle),
    /// Replace what the user has typed.
    #[wire("set_editor_text")]
    SetEditorText(SetEditorText),
}

impl Request {
    /// Whether the extension waits for an [`Answer`].
    pub fn is_dialog(&self) -> bool {
        matches!(self.tag(), "select" | "confirm" | "input" | "editor")
    }
}

family! {
    first {
        /// What an answer names. alineo leaves it out of its copy of the request.
        #[wire(before = "method")]
        pub id: Option<Text>,
    }

    /// A dialog: choose one of several strings.
    pub struct Select {
        /// The question.
        #[wire(new)]
        pub title: Option<Text>,
        /// The choices.
        #[wire(new)]
        pub options: Option<Vec<Text>>,
        /// Milliseconds after which Pi goes on without an answer, and without an event.
        pub timeout: Option<u64>,
    }

    /// A dialog: yes or no.
    pub struct Confirm {
        /// The heading.
        #[wire(new)]
        pub title: Option<Text>,
        /// The question.
        #[wire(new)]
        pub message: Option<Text>,
        /// Milliseconds after which Pi goes on without an answer, and without an event.
        pub timeout: Option<u64>,
    }

    /// A dialog: one line of text.
    pub struct Input {
        /// The question.
        #[wire(new)]
        pub title: Option<Text>,
        /// A hint for the empty field.
        pub placeholder: Option<Text>,
        /// Milliseconds after which Pi goes on without an answer, and without an event.
        pub timeout: Option<u64>,
    }

    /// A dialog: several lines of text.
    pub struct Editor {
        /// The heading.
        #[wire(new)]
        pub title: Option<Text>,
        /// The text to start from.
        pub prefill: Option<Text>,
    }

    /// Show a message.
    pub struct Notify {
        /// What to show.
        pub message: Text,
        /// How serious it is.
        pub notify_type: Option<NotifyType>,
    }

    /// Set or clear a status text.
    pub struct SetStatus {
        /// Which status.
        pub status_key: Text,
        /// Its text; absent to clear it.
        pub status_text: Option<Text>,
    }

    /// Set or clear some lines beside the editor.
    pub struct SetWidget {
        /// Which widget.
        pub widget_key: Text,
        /// Its lines; absent to clear it.
        pub widget_lines: Option<Vec<Text>>,
        /// Where it goes.
        pub widget_placement: Option<WidgetPlacement>,
    }

    /// Set the window's title.
    pub struct SetTitle {
        /// The new title.
        pub title: Text,
    }

    /// Replace what the user has typed.
    pub struct SetEditorText {
        /// The new text.
        pub text: Text,
    }
}

/// How serious a notification is.
#[wire]
pub enum NotifyType {
    /// For information.
    #[wire("info")]
    Info,
    /// Something may be wrong.
    #[wire("warning")]
    Warning,
    /// Something is wrong.
    #[wire("error")]
    Error,
}

/// Where a widget goes.
#[wire]
pub enum WidgetPlacement {
    /// Above the editor.
    #[wire("aboveEditor")]
    AboveEditor,
    /// Below the editor.
    #[wire("belowEditor")]
    BelowEditor,
}

/// The answer to a dialog. Set one of its optional fields. Pi sends no response to it.
#[wire]
pub struct Answer {
    /// The request's id.
    pub id: Text,
    /// The answer to `select`, `input` or `editor`.
    pub value: Option<Text>,
    /// The answer to `confirm`.
    pub confirmed: Option<bool>,
    /// `true` if the user gave no answer.
    pub cancelled: Option<bool>,
}
