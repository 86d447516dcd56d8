//! The lines of a session file.

use super::{Content, Message, ThinkingLevel, Usage};
use crate::wire::{family, wire};
use crate::{Json, Nullable, Text, Timestamp};

/// One line of a session file.
///
/// After the header, entries form a tree through `parent_id`. The conversation is the path from
/// the current leaf to the root. Files of version 1 have no ids.
#[wire(tag = "type", shared(id: Text, timestamp: Timestamp))]
pub enum Entry {
    /// The first line. It is no part of the tree.
    #[wire("session")]
    Header(Box<SessionHeader>),
    /// A message, failed ones included.
    #[wire("message")]
    Message(Box<MessageEntry>),
    /// Later calls go to another model.
    #[wire("model_change")]
    ModelChange(Box<ModelChangeEntry>),
    /// Later calls use another thinking level.
    #[wire("thinking_level_change")]
    ThinkingLevelChange(Box<ThinkingLevelChangeEntry>),
    /// A summary replaces older messages.
    #[wire("compaction")]
    Compaction(Box<CompactionEntry>),
    /// A summary of a branch that was left.
    #[wire("branch_summary")]
    BranchSummary(Box<BranchSummaryEntry>),
    /// An extension's data, hidden from the model.
    #[wire("custom")]
    Custom(Box<CustomEntry>),
    /// An extension's message to the model.
    #[wire("custom_message")]
    CustomMessage(Box<CustomMessageEntry>),
    /// A bookmark on another entry.
    #[wire("label")]
    Label(Box<LabelEntry>),
    /// The session's name.
    #[wire("session_info")]
    SessionInfo(Box<SessionInfoEntry>),
    /// A change to what the model sees of another entry. Since 0.87.0.
    #[wire("context_edit")]
    ContextEdit(Box<ContextEditEntry>),
    /// Tokens that were spent outside a message.
    #[wire("usage")]
    Usage(Box<UsageEntry>),
}

impl Entry {
    /// The id of the entry before this one, an unknown entry's included. `None` at a root.
    #[allow(deprecated)]
    pub fn parent_id(&self) -> Option<Text> {
        let parent = match self {
            Self::Header(_) => return None,
            Self::Unknown(entry) => return entry.field("parentId"),
            Self::Message(entry) => &entry.parent_id,
            Self::ModelChange(entry) => &entry.parent_id,
            Self::ThinkingLevelChange(entry) => &entry.parent_id,
            Self::Compaction(entry) => &entry.parent_id,
            Self::BranchSummary(entry) => &entry.parent_id,
            Self::Custom(entry) => &entry.parent_id,
            Self::CustomMessage(entry) => &entry.parent_id,
            Self::Label(entry) => &entry.parent_id,
            Self::SessionInfo(entry) => &entry.parent_id,
            Self::ContextEdit(entry) => &entry.parent_id,
            Self::Usage(entry) => &entry.parent_id,
        };
        parent.clone().flatten()
    }
}

/// What a session file, and stdout in JSON mode, start with.
#[wire]
pub struct SessionHeader {
    /// The version of the file format.
    #[wire(init = 3)]
    pub version: Option<u64>,
    /// The session's id.
    #[wire(new)]
    pub id: Option<Text>,
    /// When the session began.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// Its working directory.
    #[wire(new)]
    pub cwd: Option<Text>,
    /// The file of the session that it was forked from.
    pub parent_session: Option<Text>,
    /// In version 1, the provider that the session began with.
    pub provider: Option<Text>,
    /// In version 1, the model that it began with.
    pub model_id: Option<Text>,
    /// In version 1, the thinking level that it began with.
    pub thinking_level: Option<ThinkingLevel>,
    /// What version 1 writes in place of `parentSession`.
    pub branched_from: Option<Text>,
}

/// Declares entries with their place in the tree, which most of them write first.
macro_rules! entries {
    ($place:ident: $($structs:tt)*) => {
        family! {
            $place {
                /// Eight hex digits.
                #[wire(new)]
                pub id: Option<Text>,
                /// The entry before this one; `null` at a root.
                #[wire(init = None)]
                pub parent_id: Option<Nullable<Text>>,
                /// When it was appended.
                #[wire(now)]
                pub timestamp: Option<Timestamp>,
            }
            $($structs)*
        }
    };
}

entries! {
    first:

    /// A message, failed ones included.
    pub struct MessageEntry {
        /// The message.
        pub message: Message,
    }

    /// Later calls go to another model.
    pub struct ModelChangeEntry {
        /// The new provider.
        #[wire(new)]
        pub provider: Option<Text>,
        /// The new model.
        pub model_id: Text,
    }

    /// Later calls use another thinking level.
    pub struct ThinkingLevelChangeEntry {
        /// The new level.
        pub thinking_level: ThinkingLevel,
    }

    /// A summary replaces older messages.
    pub struct CompactionEntry {
        /// The text that replaces the older messages.
        #[wire(new)]
        pub summary: Option<Text>,
        /// The first entry that stays as it is.
        pub first_kept_entry_id: Option<Text>,
        /// The size of the context before.
        pub tokens_before: Option<u64>,
        /// Free-form.
        pub details: Option<Json>,
        /// What writing the summary cost.
        pub usage: Option<Usage>,
        /// Whether an extension wrote the summary.
        pub from_hook: Option<bool>,
        /// A copy of the system message in force.
        pub system_message: Option<Message>,
    }

    /// A summary of a branch that was left.
    pub struct BranchSummaryEntry {
        /// The entry at which the branch was left.
        pub from_id: Option<Nullable<Text>>,
        /// The text that stands for the branch.
        #[wire(new)]
        pub summary: Option<Text>,
        /// Free-form.
        pub details: Option<Json>,
        /// What writing the summary cost.
        pub usage: Option<Usage>,
        /// Whether an extension wrote the summary.
        pub from_hook: Option<bool>,
    }

    /// A bookmark on another entry.
    pub struct LabelEntry {
        /// The entry that is labelled.
        pub target_id: Text,
        /// The label; absent to remove it.
        pub label: Option<Text>,
    }

    /// The session's name.
    pub struct SessionInfoEntry {
        /// The session's name.
        pub name: Option<Text>,
    }

    /// A change to what the model sees of another entry.
    pub struct ContextEditEntry {
        /// The entry that is changed.
        pub target_id: Text,
        /// What the model sees instead; `null` hides the target.
        #[wire(init = None)]
        pub replacement: Option<Nullable<Replacement>>,
    }

    /// Tokens that were spent outside a message.
    pub struct UsageEntry {
        /// What the tokens were spent on.
        pub kind: Option<Text>,
        /// The provider.
        pub provider: Option<Text>,
        /// The model.
        pub model: Option<Text>,
        /// The tokens.
        pub usage: Usage,
        /// A remark for a reader.
        pub note: Option<Text>,
    }
}

entries! {
    last:

    /// An extension's data, hidden from the model.
    pub struct CustomEntry {
        /// The extension's name for this kind of entry.
        pub custom_type: Text,
        /// Free-form.
        pub data: Option<Json>,
    }

    /// An extension's message to the model.
    pub struct CustomMessageEntry {
        /// The extension's name for this kind of message.
        #[wire(new)]
        pub custom_type: Option<Text>,
        /// What the model sees.
        #[wire(new)]
        pub content: Option<Content>,
        /// Whether a user interface shows it.
        pub display: Option<bool>,
        /// Free-form data for the extension.
        pub details: Option<Json>,
    }
}

/// What the model sees in place of an entry.
#[wire]
pub struct Replacement {
    /// The new content.
    pub content: Content,
}
