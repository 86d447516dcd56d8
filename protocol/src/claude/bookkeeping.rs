//! The entries of a saved session that stand outside the conversation.

use super::ModelUsage;
use crate::wire::wire;
use crate::{Json, Map, Text, Timestamp, UnixMillis};

/// Declares the entries that stand outside the conversation.
macro_rules! bookkeeping {
    ($($(#[$doc:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        $(#[$doc])*
        #[wire(open)]
        pub struct $name {
            $($fields)*
            /// When it was made, in the entries that say so.
            pub timestamp: Option<Timestamp>,
            /// The session.
            #[wire(new)]
            pub session_id: Option<Text>,
        }
    )*};
}

bookkeeping! {
    /// A change to the queue of prompts.
    pub struct QueueOperationEntry {
        /// Such as `enqueue` or `dequeue`.
        #[wire(new)]
        pub operation: Option<Text>,
        /// The prompt.
        pub content: Option<Json>,
    }

    /// Cumulative totals, with sub-agents and compaction. A killed process adds nothing to them.
    pub struct CostStateEntry {
        /// An estimate at list prices.
        #[wire("totalCostUSD")]
        pub total_cost_usd: Option<f64>,
        /// Milliseconds spent in model calls.
        #[wire("totalAPIDuration")]
        pub total_api_duration: Option<f64>,
        /// Milliseconds spent in tools.
        pub total_tool_duration: Option<f64>,
        /// Milliseconds for which its processes ran.
        pub total_duration: Option<f64>,
        /// When the count began.
        pub start_time: Option<UnixMillis>,
        /// The tokens and price of each model.
        pub model_usage: Option<Map<ModelUsage>>,
        /// Whether Claude Code lacked the price of a model, so that the cost is a guess.
        pub has_unknown_model_cost: Option<bool>,
    }

    /// The parameters of a model call.
    pub struct ApiRequestEntry {}

    /// The whole system prompt and the tools' schemas.
    pub struct ApiRequestShapeEntry {}

    /// A part of a request. It has a `message`, which is not a turn of the conversation.
    pub struct ApiRequestBlobEntry {}

    /// The provider, and the kind of credential.
    pub struct ApiRequestRouteEntry {}

    /// A call's id, tool and arguments, which its `assistant` entry has too.
    pub struct CallStartedEntry {}

    /// The names of tools, under `tools`.
    pub struct ToolsUsedEntry {}

    /// The latest prompt, and the `uuid` of the latest entry.
    pub struct LastPromptEntry {}

    /// A `mode`, such as `normal`.
    pub struct ModeEntry {}

    /// An opaque string, under `atis`.
    pub struct AtisLatchEntry {}

    /// A title for the conversation that ends at an entry, which can be in another file.
    pub struct SummaryEntry {
        /// The title.
        pub summary: Option<Text>,
        /// The `uuid` of that entry.
        pub leaf_uuid: Option<Text>,
    }

    /// A title that a model gave the session.
    pub struct AiTitleEntry {
        /// The title.
        pub ai_title: Option<Text>,
    }

    /// A title that the user gave the session.
    pub struct CustomTitleEntry {
        /// The title.
        pub custom_title: Option<Text>,
    }

    /// A label that the user gave the session.
    pub struct TagEntry {}

    /// What the agent is doing, in a few words.
    pub struct TaskSummaryEntry {}

    /// The name of the session's agent.
    pub struct AgentNameEntry {}

    /// The colour of the session's agent.
    pub struct AgentColorEntry {}

    /// The agent definition that the session uses.
    pub struct AgentSettingEntry {}

    /// How calls are allowed from here on.
    pub struct PermissionModeEntry {
        /// Such as `default` or `plan`.
        pub permission_mode: Option<Text>,
    }

    /// A pull request that the session worked on.
    pub struct PrLinkEntry {
        /// Its address.
        pub pr_url: Option<Text>,
        /// Its repository, as `owner/name`.
        pub pr_repository: Option<Text>,
    }

    /// A page that the session is linked to.
    pub struct FrameLinkEntry {}

    /// The remote session that mirrors this one.
    pub struct BridgeSessionEntry {}

    /// The git worktree that the session is in.
    pub struct WorktreeStateEntry {}

    /// The place in another session that this one goes on from.
    pub struct ForkContextRefEntry {}

    /// The backups of edited files, as they stood at a prompt.
    pub struct FileHistorySnapshotEntry {
        /// The `uuid` of the message that it belongs to.
        pub message_id: Option<Text>,
    }

    /// One more backup for a snapshot.
    pub struct FileHistoryDeltaEntry {
        /// The `uuid` of the message that it belongs to.
        pub message_id: Option<Text>,
    }

    /// How much of each file the agent wrote.
    pub struct AttributionSnapshotEntry {}

    /// Tool results that were shortened in the model's context.
    pub struct ContentReplacementEntry {}

    /// Work that was done ahead of a prompt has been accepted.
    pub struct SpeculationAcceptEntry {}

    /// A summary stands for a span of the context.
    pub struct CollapseCommitEntry {}

    /// The spans of the context that wait for a summary.
    pub struct CollapseSnapshotEntry {}
}
