//! Events from chat surfaces such as Slack.
//!
//! Upstream has no stream of these: they exist only in memory. This is their plain JSON form.

use crate::wire::{family, wire};
use crate::{Text, Timestamp};

/// Something that happened on a chat surface.
#[wire(tag = "type", shared(surface: Surface, event_id: Text))]
pub enum ChatSurfaceEvent {
    /// Someone wrote a message.
    #[wire("message")]
    Message(Box<MessageEvent>),
    /// Someone addressed the bot.
    #[wire("mention")]
    Mention(Box<MentionEvent>),
    /// Someone answered a message.
    #[wire("reply")]
    Reply(Box<ReplyEvent>),
    /// Someone added or removed a reaction.
    #[wire("reaction")]
    Reaction(Box<ReactionEvent>),
    /// Someone shared a file.
    #[wire("file_upload")]
    FileUpload(Box<FileUploadEvent>),
    /// The app was added or removed.
    #[wire("installation")]
    Installation(Box<InstallationEvent>),
}

family! {
    first {
        /// The service.
        #[wire(new)]
        pub surface: Option<Surface>,
        /// Where it happened.
        #[wire(new)]
        pub channel: Option<Channel>,
        /// Who did it.
        #[wire(new)]
        pub user: Option<User>,
        /// The service's id for the event.
        #[wire(new)]
        pub event_id: Option<Text>,
        /// The thread, if it is in one.
        pub thread_id: Option<Text>,
        /// When it arrived.
        pub received_at: Option<Timestamp>,
    }

    /// Someone wrote a message.
    pub struct MessageEvent {
        /// The message.
        pub text: Text,
    }

    /// Someone addressed the bot.
    pub struct MentionEvent {
        /// The message.
        pub text: Text,
        /// The command, if it is one.
        pub command: Option<Text>,
    }

    /// Someone answered a message.
    pub struct ReplyEvent {
        /// The message.
        pub text: Text,
        /// The message that it answers.
        #[wire(new)]
        pub parent_id: Option<Text>,
    }

    /// Someone added or removed a reaction.
    pub struct ReactionEvent {
        /// The message.
        pub message_id: Text,
        /// The reaction.
        #[wire(new)]
        pub emoji: Option<Text>,
        /// `false` if it was removed.
        #[wire(new)]
        pub added: Option<bool>,
    }

    /// Someone shared a file.
    pub struct FileUploadEvent {
        /// The file's name.
        #[wire(new)]
        pub name: Option<Text>,
        /// Its media type.
        pub content_type: Option<Text>,
        /// Where to get it.
        pub url: Option<Text>,
        /// Its size.
        pub size_bytes: Option<u64>,
    }

    /// The app was added or removed.
    pub struct InstallationEvent {
        /// What happened.
        pub action: InstallationAction,
        /// The workspace or team.
        #[wire(new)]
        pub tenant_id: Option<Text>,
    }
}

/// A chat service. Any string can stand here.
#[wire(open)]
pub enum Surface {
    /// Slack.
    #[wire("slack")]
    Slack,
    /// Microsoft Teams.
    #[wire("teams")]
    Teams,
    /// Discord.
    #[wire("discord")]
    Discord,
    /// Meta's messenger.
    #[wire("whatsapp")]
    WhatsApp,
}

/// A place where people chat.
#[wire]
pub struct Channel {
    /// The service's id for it.
    pub id: Text,
    /// Its name.
    pub name: Option<Text>,
    /// What kind of place it is.
    pub kind: Option<ChannelKind>,
}

/// What kind of place a channel is.
#[wire]
pub enum ChannelKind {
    /// Between two.
    #[wire("dm")]
    Direct,
    /// Among a few.
    #[wire("group")]
    Group,
    /// Open to many.
    #[wire("channel")]
    Channel,
    /// Under one message.
    #[wire("thread")]
    Thread,
}

/// Someone on a chat service.
#[wire]
pub struct User {
    /// The service's id for them.
    pub id: Text,
    /// Their name.
    pub name: Option<Text>,
    /// Whether they are a program.
    pub is_bot: Option<bool>,
}

/// What happened to an app.
#[wire]
pub enum InstallationAction {
    /// It was added.
    #[wire("installed")]
    Installed,
    /// It was removed.
    #[wire("uninstalled")]
    Uninstalled,
}
