//! Recognising the output of `--output-format json`, which is one indented object and not a stream.

/// How the lines of that object's own members start.
const MEMBERS: [&str; 4] =
    [r#"  "session_id":"#, r#"  "response":"#, r#"  "stats":"#, r#"  "error":"#];

/// Watches lines of text for the members of that object.
#[derive(Debug, Clone, Copy, Default)]
pub struct IndentedGemini {
    seen: [bool; MEMBERS.len()],
}

impl IndentedGemini {
    /// The message for a user who gave this output in place of a stream.
    pub const HINT: &str = "this looks like Gemini CLI's `--output-format json`, which is no stream; \
        run Gemini with `--output-format stream-json`";

    /// Whether `record`, which has no known type, is that object.
    pub fn is_record(record: &impl crate::Record) -> bool {
        let has = |start: &&&str| record.get(start.trim_matches([' ', '"', ':'])).is_some();
        record.get("type").is_none() && MEMBERS.iter().filter(has).count() >= 2
    }

    /// Takes the next line, and returns whether the lines so far show the object.
    pub fn is_shown_by(&mut self, line: &str) -> bool {
        if let Some(member) = MEMBERS.iter().position(|start| line.starts_with(start)) {
            self.seen[member] = true;
        }
        // Any indented JSON could have one of them.
        self.seen.iter().filter(|seen| **seen).count() >= 2
    }
}
