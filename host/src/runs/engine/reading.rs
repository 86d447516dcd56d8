//! Reading an item into its run, whether it is a record, a damaged record or text.

use guestwire_codecs::{Control, Fault, Item, ItemKind, glued_record};
use guestwire_protocol::{AnyRecord, DriftKind, Json, Record, Text, WireForm, WireFormat};

use super::Engine;
use crate::model::{Pipe, Status, WarningCode, clip};
use crate::recent::Key;
use crate::runs::accounting::Accounting;
use crate::runs::any_dialect::AnyInput;
use crate::runs::dialect::{Input, Late, Lost};
use crate::runs::open_run::VerdictOverride;
use crate::runs::verdict::Verdict;

const MAX_KEPT_NAME: usize = 256;

/// The run that was named last. Most records name it again, and need no hashing.
#[derive(Debug, Clone, Default)]
pub struct LastName(Option<(Text, Key)>);

impl LastName {
    #[inline]
    fn key_of(&mut self, name: Text) -> Key {
        match &self.0 {
            Some((last, key)) if last.as_str() == name.as_str() => *key,
            _ => {
                let key = Key::of(name.as_str());
                self.0 = (name.len() <= MAX_KEPT_NAME).then_some((name, key));
                key
            }
        }
    }
}

impl Engine {
    pub fn push(&mut self, pipe: Pipe, item: &Item<AnyRecord>) {
        self.read_item(pipe, item);
        self.give_due_outcomes();
    }

    #[inline]
    pub(super) fn read_item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) {
        self.emitter.line = item.line;
        // An array's closing bracket must not take the place of its last record's time.
        if !matches!(item.kind, ItemKind::Control(Control::Blank)) {
            self.emitter.time = None;
            self.emitter.set_time(item.logged_at);
            self.emitter.logged_at = self.emitter.time;
        }
        self.bytes_read += item.length;
        let can_hold_records = pipe == Pipe::Stdout || self.has_records_on_stderr();
        match &item.kind {
            ItemKind::Text(text) => {
                self.current.read(Input::Text(text), &mut *self.stream, &mut self.emitter);
                self.current.report(&mut self.emitter).output(pipe, format!("{text}\n"));
                if can_hold_records {
                    self.read_glued(text);
                }
            }
            _ if !can_hold_records => {
                let text = String::from_utf8_lossy(&item.bytes).into_owned();
                self.current.report(&mut self.emitter).output(pipe, text);
            }
            ItemKind::Record(record) if self.is_repeat(record, &item.bytes) => {}
            ItemKind::Fault(fault) if fault.is_cut_array() => self.read_cut_array(fault),
            _ => {
                if let Some(input) = self.input_of(item) {
                    self.read(input);
                    self.read_nested(input);
                }
            }
        }
    }

    #[inline]
    pub(super) fn read(&mut self, input: AnyInput<'_>) {
        let name = self.stream.key(input);
        let key =
            name.map(|name| self.last_name.key_of(name)).filter(|key| self.counts(*key, input));
        if let Some(named) = key.filter(|_| key != self.current.key) {
            if self.select_run(named, input) == Late::Agrees {
                return;
            }
        } else if self.begins_another(input) {
            let prompts = self.prompts_to_carry_on();
            self.replace_current(key);
            self.current.state.prompts = prompts;
        }
        if self.current.awaits_start {
            self.look_for_start(input);
        }
        match input {
            Input::Lost(lost) => self.read_lost(lost, key),
            Input::Record(record) if !record.is_typed() => self.read_untyped(record),
            _ => {
                self.has_records |= matches!(input, Input::Record(_));
                self.current.read(input, &mut *self.stream, &mut self.emitter);
            }
        }
    }

    /// Whether `record` is a copy of a recent one. An item that was built rather than decoded has
    /// no bytes to compare, and is never a copy.
    #[inline]
    fn is_repeat(&mut self, record: &AnyRecord, bytes: &[u8]) -> bool {
        let recurrence = self.stream.recurrence(record);
        !bytes.is_empty() && self.repeats.is_repeat(bytes, recurrence, self.current.id())
    }

    /// Whether `input` may select the run `key`. A record of an unknown type can belong to an open
    /// run, but is no sign of a new one.
    #[inline]
    fn counts(&self, key: Key, input: AnyInput<'_>) -> bool {
        let is_unknown = matches!(input, Input::Record(record) if !record.is_typed() && wrong_shape(record).is_none());
        let is_open = || self.working.get(key).or(self.trailing.get(key)).is_some();
        !is_unknown || is_open()
    }

    /// Which of two waiting items comes first, so that a run's two pipes stay together.
    #[inline]
    pub fn next_pipe(
        &self,
        stdout: Option<&Item<AnyRecord>>,
        stderr: Option<&Item<AnyRecord>>,
    ) -> Option<Pipe> {
        match (stdout, stderr) {
            (None, None) => None,
            (None, Some(_)) => Some(Pipe::Stderr),
            // Events on stderr come before their run's result on stdout. Plain stderr is read last,
            // so it belongs to the last run.
            (Some(out), Some(err))
                if self.has_records_on_stderr()
                    && (!self.leaves_run(err) || self.leaves_run(out)) =>
            {
                Some(Pipe::Stderr)
            }
            (Some(_), _) => Some(Pipe::Stdout),
        }
    }

    /// Whether `item` belongs to another run than the current one.
    pub fn leaves_run(&self, item: &Item<AnyRecord>) -> bool {
        self.input_of(item).is_some_and(|input| {
            let key = self.stream.key(input).map(|name| Key::of(name.as_str()));
            let key = key.filter(|key| self.counts(*key, input));
            let names_another = key.zip(self.current.key).is_some_and(|(a, b)| a != b);
            names_another || self.begins_another(input)
        })
    }

    fn read_untyped(&mut self, record: &AnyRecord) {
        self.current.read(Input::Record(record), &mut *self.stream, &mut self.emitter);
        let mut run = self.current.report(&mut self.emitter);
        run.unknown_record(record);
        if let Some(why) = wrong_shape(record) {
            run.warn(
                WarningCode::Unreadable,
                &format!("a record of a known type could not be read: {why}"),
            );
        }
    }

    fn read_lost(&mut self, lost: Lost<'_>, key: Option<Key>) {
        if let Some(fault) = lost.fault {
            self.has_records |= lost.marker.is_some() || !lost.tag.is_empty();
            self.current
                .report(&mut self.emitter)
                .warn(WarningCode::Unreadable, &fault.to_string());
        }
        self.current.read(Input::Lost(lost), &mut *self.stream, &mut self.emitter);
        if key.is_none() && self.rules.failures.contains(&lost.tag) {
            let Self { working, stream, emitter, .. } = self;
            working.for_each(|(run, _)| run.read(Input::Lost(lost), &mut **stream, emitter));
        }
    }

    /// Warns of a record at the end of a line of text. It may be an echo, so it is not read as a
    /// record, but one that can report a failure counts as lost.
    fn read_glued(&mut self, text: &str) {
        // A record with a marker is left to its dialect, which knows what the marker means in
        // mid-line.
        let glued = self.format.and_then(|format| glued_record(format, text));
        let glued = glued.filter(|record| record.marker().is_none());
        let Some(json) = glued.as_ref().map(WireForm::to_json) else {
            return self.read_headless(text);
        };
        let tag = glued.as_ref().and_then(AnyRecord::tag).unwrap_or_default();
        self.current.report(&mut self.emitter).warn(
            WarningCode::Unreadable,
            "a record in mid-line is plain text; the output before it lacks a newline",
        );
        if self.rules.failures.contains(&tag.as_str()) {
            let bytes = json.as_str().as_bytes();
            self.read(Input::Lost(Lost { marker: None, tag: &tag, fault: None, bytes }));
        }
    }

    /// An agent saves no plain text, so in a saved session the end of an object is a record that
    /// lost its beginning. Other text is what a user's tools have added, such as a banner.
    fn read_headless(&mut self, text: &str) {
        if self.rules.accounting != Accounting::SavedSession || !is_end_of_object(text) {
            return;
        }
        let warning = "a record has lost its beginning, so the totals are a lower bound";
        self.current.report(&mut self.emitter).warn(WarningCode::Unreadable, warning);
        // The partial first line that `tail -c` leaves must not become a run of its own.
        if self.has_records {
            self.read(Input::Lost(Lost { marker: None, tag: "", fault: None, bytes: &[] }));
        }
    }

    /// Reads the records that `input` holds, in a format that nests them.
    #[inline]
    fn read_nested(&mut self, input: AnyInput<'_>) {
        let (Some(nested), Input::Record(outer)) = (self.rules.nested, input) else { return };
        let logged_at = self.emitter.time;
        for record in nested(outer).into_iter().flatten() {
            self.give_due_outcomes();
            self.emitter.time = logged_at;
            self.read(Input::Record(&record));
        }
    }

    /// Doubts the current run of a cut JSON array even if its ending was read, since another run
    /// may have followed.
    fn read_cut_array(&mut self, fault: &Fault) {
        let warning = fault.to_string();
        self.current.report(&mut self.emitter).warn(WarningCode::Unreadable, &warning);
        if matches!(self.current.verdict_override, VerdictOverride::None) {
            let doubt = Verdict::new(Status::Incomplete, &warning);
            self.current.verdict_override = VerdictOverride::Doubted(doubt);
        }
    }

    /// `item` as a dialect sees it. Text belongs to no run by itself, and is left to the caller.
    #[inline]
    fn input_of<'a>(&self, item: &'a Item<AnyRecord>) -> Option<AnyInput<'a>> {
        match &item.kind {
            ItemKind::Record(record) => self.format?.narrow(record).map(Input::Record),
            ItemKind::Fault(fault) => Some(Input::Lost(Lost {
                marker: fault.marker(),
                tag: fault.tag().unwrap_or_default(),
                fault: Some(fault),
                bytes: &item.bytes,
            })),
            ItemKind::Control(Control::Done) => Some(Input::Done),
            ItemKind::Control(_) | ItemKind::Text(_) => None,
        }
    }
}

/// Whether `text` closes a JSON object that it does not open.
fn is_end_of_object(text: &str) -> bool {
    let text = text.trim_end();
    let ends_with_whole_object =
        || text.find('{').is_some_and(|start| Json::from_json(&text[start..]).is_ok());
    let has_member = text.contains("\":") || text.contains("\"}");
    text.ends_with('}') && has_member && !ends_with_whole_object()
}

/// What is wrong with an untyped record, unless its type is merely unknown.
fn wrong_shape(record: &AnyRecord) -> Option<String> {
    if let AnyRecord::Custom(record) = record {
        return record.error().map(clip);
    }
    let mut kinds = record.drift().into_iter().map(|part| part.kind);
    kinds.find(|why| *why != DriftKind::UnknownType).map(|why| why.to_string())
}
