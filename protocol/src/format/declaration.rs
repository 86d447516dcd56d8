//! All that is particular to a format, apart from its record types.

use super::framing::Framing;
use super::subject::{Stderr, Subject};

/// One format's entry in the list.
#[derive(Debug, Clone, Copy)]
pub struct Declaration {
    /// The name that the command line takes.
    pub name: &'static str,
    /// How its stream is cut into records.
    pub framing: Framing,
    /// What its stream tells of.
    pub subject: Subject,
    /// What its guests write to stderr.
    pub stderr: Stderr,
    /// The top-level key whose value is a record's type.
    pub tag_key: &'static str,
    /// For a format with many tags that any log can have, such as `error`: the key without which such a
    /// record is no first sign of the format.
    pub everyday_tags_need: Option<&'static str>,
    /// The option and value with which its guest waits for commands on stdin, and is silent until the first.
    pub command_flag: Option<[&'static str; 2]>,
    /// How its agent's own tools are called.
    pub tools: Tools,
}

impl Declaration {
    /// A format of an agent that takes no commands, and whose tools are not known.
    pub const fn new(name: &'static str, framing: Framing) -> Self {
        Self {
            name,
            framing,
            subject: Subject::Agent,
            stderr: Stderr::Text,
            tag_key: "type",
            everyday_tags_need: None,
            command_flag: None,
            tools: Tools { shells: &[], path_key: None, edit_keys: None },
        }
    }
}

/// What a transcript needs to show a call as a command or a diff.
#[derive(Debug, Clone, Copy)]
pub struct Tools {
    /// The tools that run a command line, in lower case.
    pub shells: &'static [&'static str],
    /// The argument that names a file.
    pub path_key: Option<&'static str>,
    /// The arguments of an edit: the old text and the new.
    pub edit_keys: Option<[&'static str; 2]>,
}
