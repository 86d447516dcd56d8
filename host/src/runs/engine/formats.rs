//! A stream in which one format follows another.

use guestwire_protocol::Format;

use super::Engine;
use crate::model::WarningCode;
use crate::runs::any_dialect::Rules;

impl Engine {
    /// Whether a run is under way that would lack its ending if another format took over.
    pub fn awaits_ending(&self) -> bool {
        self.is_working() && !self.current.dialect.ends_at_next_run()
    }

    /// Gives every open run its outcome, and reads what follows as `format`. What came outside a
    /// run is kept for the next one.
    pub fn switch_to_format(&mut self, format: Format) {
        if self.format == Some(format) {
            return;
        }
        // If the stream had no format yet, the run that was expected is the one that now begins, so
        // it stays open.
        if self.format.is_some() {
            for run in self.take_open_runs() {
                self.give_outcome(run, None);
            }
        }
        self.past = Default::default();
        self.rules = Rules::of(format);
        self.emitter.accounting = self.rules.accounting;
        let earlier = self.other_streams.iter().position(|(earlier, _)| *earlier == format);
        let stream =
            earlier.map_or_else(self.rules.new_stream, |at| self.other_streams.remove(at).1);
        let stream = std::mem::replace(&mut self.stream, stream);
        self.other_streams.extend(self.format.replace(format).map(|format| (format, stream)));
        self.current.key = None;
        self.current.awaits_start = true;
        self.current.dialect = self.stream.new_run(self.input_kind);
        self.enforce_measures();
    }

    /// Warns of the start of a run that is not read, because the stream is read as a different
    /// format.
    pub fn warn_of_other_format(&mut self, other: Format) {
        let Some(format) = self.format else { return };
        let warning = format!(
            "this line starts a run of the format `{other}`, which is not counted, since the stream is read as `{format}`"
        );
        self.current.report(&mut self.emitter).warn(WarningCode::OtherFormat, &warning);
    }
}
