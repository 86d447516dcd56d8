//! What a host knows of its guest, and only one format needs.

use crate::thyme;

/// Something that a guest's output does not say, and that one format needs to judge a run. Every
/// other format ignores it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatOption {
    /// For `thyme`.
    Thyme(thyme::Setting),
}

/// The options that a recording keeps, each with its line in the `.exit` file.
static RECORDED: [(&str, FormatOption); 1] =
    [("callback", FormatOption::Thyme(thyme::Setting::Callback))];

impl FormatOption {
    /// Its line in a recording's `.exit` file, if a recording keeps it.
    pub fn recorded_as(&self) -> Option<&'static str> {
        RECORDED.iter().find(|(_, option)| option == self).map(|(line, _)| *line)
    }

    /// The option that is [recorded as](Self::recorded_as) `line`.
    pub fn from_recorded(line: &str) -> Option<&'static Self> {
        RECORDED.iter().find(|(known, _)| *known == line).map(|(_, option)| option)
    }

    /// Whether it holds only for the next run that ends.
    pub fn is_for_one_run(&self) -> bool {
        matches!(self, Self::Thyme(thyme::Setting::StorageFile(_)))
    }
}

impl From<thyme::Setting> for FormatOption {
    fn from(setting: thyme::Setting) -> Self {
        Self::Thyme(setting)
    }
}
