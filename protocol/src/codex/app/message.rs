//! The table of methods.

use super::methods::{
    ApprovalResult, CommandApprovalParams, FileApprovalParams, ForkThreadParams, InitializeParams,
    InitializeResult, InterruptParams, ReadThreadParams, ResumeThreadParams, StartThreadParams,
    StartTurnParams, ThreadResult, TurnResult, UserInputParams, UserInputResult,
};
use super::notifications::{
    Delta, ErrorParams, ItemParams, Notice, PlanParams, Rerouted, Resolved, ThreadStarted,
    TokenUsageParams, TurnParams, Warning,
};
use crate::rpc::{Method, messages};
use crate::{Json, UnixMillis};

messages! {
    first {}
    last {
        /// When the server sent the notification.
        pub emitted_at_ms: Option<UnixMillis>,
    }
    requests {
        /// The client introduces itself. It opens a connection, and `initialized` must follow.
        Client "initialize" Initialize(InitializeParams) -> InitializeResult;
        /// The client opens a thread.
        Client "thread/start" StartThread(StartThreadParams) -> ThreadResult;
        /// The client opens an earlier thread.
        Client "thread/resume" ResumeThread(ResumeThreadParams) -> ThreadResult;
        /// The client opens a copy of an earlier thread.
        Client "thread/fork" ForkThread(ForkThreadParams) -> ThreadResult;
        /// The client asks for a thread's details.
        Client "thread/read" ReadThread(ReadThreadParams) -> ThreadResult;
        /// The client sends a prompt. During a turn, it joins that turn.
        Client "turn/start" StartTurn(StartTurnParams) -> TurnResult;
        /// The client stops a turn. A command that runs goes on.
        Client "turn/interrupt" Interrupt(InterruptParams) -> Json;
        /// The server asks whether a command may run.
        Agent "item/commandExecution/requestApproval" ApproveCommand(CommandApprovalParams) -> ApprovalResult;
        /// The server asks whether files may be changed.
        Agent "item/fileChange/requestApproval" ApproveFileChange(FileApprovalParams) -> ApprovalResult;
        /// The server asks the user.
        Agent "item/tool/requestUserInput" RequestUserInput(UserInputParams) -> UserInputResult;
    }
    notifications {
        /// A new thread is open. It is not sent on a resume, or for a sub-agent.
        Agent "thread/started" ThreadStarted(ThreadStarted);
        /// A turn has begun.
        Agent "turn/started" TurnStarted(TurnParams);
        /// A turn has ended, in whatever way.
        Agent "turn/completed" TurnCompleted(TurnParams);
        /// An item has begun.
        Agent "item/started" ItemStarted(ItemParams);
        /// An item is final.
        Agent "item/completed" ItemCompleted(ItemParams);
        /// A piece of a reply.
        Agent "item/agentMessage/delta" MessageDelta(Delta);
        /// A piece of the summary of reasoning.
        Agent "item/reasoning/summaryTextDelta" SummaryDelta(Delta);
        /// A piece of a command's output. A quick command sends none.
        Agent "item/commandExecution/outputDelta" OutputDelta(Delta);
        /// A model call and its tools have ended.
        Agent "thread/tokenUsage/updated" TokenUsage(TokenUsageParams);
        /// A model call has failed.
        Agent "error" Error(ErrorParams);
        /// The plan has changed.
        Agent "turn/plan/updated" Plan(PlanParams);
        /// Another model answers than the one that was asked for.
        Agent "model/rerouted" Rerouted(Rerouted);
        /// A request of the server's has been answered or withdrawn.
        Agent "serverRequest/resolved" Resolved(Resolved);
        /// Codex warns its user.
        Agent "warning" Warning(Warning);
        /// Something is amiss with the configuration.
        Agent "configWarning" ConfigWarning(Notice);
    }
    other_client_methods
        "account/gatewayOAuth/cancel account/gatewayOAuth/login account/gatewayOAuth/read
        account/login/cancel account/login/start account/logout
        account/rateLimitResetCredit/consume account/rateLimits/read account/read
        account/securitySetup/read account/sendAddCreditsNudgeEmail account/usage/read
        account/workspaceMessages/read app/installed app/list app/read command/exec
        command/exec/resize command/exec/terminate command/exec/write config/batchWrite
        config/mcpServer/reload config/read config/value/write configRequirements/read
        experimentalFeature/enablement/set experimentalFeature/list externalAgentConfig/detect
        externalAgentConfig/import externalAgentConfig/import/readHistories
        externalAgentConfig/import/recordHistory feedback/save feedback/upload fs/copy
        fs/createDirectory fs/getMetadata fs/readDirectory fs/readFile fs/remove fs/unwatch
        fs/watch fs/writeFile fuzzyFileSearch hooks/list initialized marketplace/add
        marketplace/remove marketplace/upgrade mcpServer/oauth/login mcpServer/resource/read
        mcpServer/tool/call mcpServerStatus/list model/list modelProvider/capabilities/read
        modelProvider/config/write modelProvider/default/set modelProvider/list
        permissionProfile/list plugin/install plugin/installed plugin/list plugin/read
        plugin/reconcile plugin/share/checkout plugin/share/delete plugin/share/list
        plugin/share/save plugin/share/updateTargets plugin/skill/read plugin/uninstall
        review/start skills/config/write skills/extraRoots/set skills/list
        thread/approveGuardianDeniedAction thread/archive thread/attachment/add
        thread/attachment/list thread/attachment/remove thread/attachmentOwner/list
        thread/compact/start thread/delete thread/goal/clear thread/goal/get thread/goal/set
        thread/inject_items thread/items/list thread/list thread/loaded/list
        thread/metadata/update thread/name/set thread/revert thread/section/move
        thread/shellCommand thread/turns/list thread/unarchive thread/unsubscribe
        threadSection/create threadSection/delete threadSection/list threadSection/update
        turn/steer windowsSandbox/readiness windowsSandbox/setupStart"
    other_agent_methods
        "account/chatgptAuthTokens/refresh account/gatewayOAuth/changed account/login/completed
        account/rateLimits/updated account/updated app/list/updated applyPatchApproval
        attestation/generate autoApprovalReview/strictReviewRequired command/exec/outputDelta
        deprecationNotice execCommandApproval externalAgentConfig/import/completed
        externalAgentConfig/import/progress fs/changed fuzzyFileSearch/sessionCompleted
        fuzzyFileSearch/sessionUpdated guardianWarning hook/completed hook/started
        item/autoApprovalReview/completed item/autoApprovalReview/started
        item/commandExecution/terminalInteraction item/fileChange/outputDelta
        item/fileChange/patchUpdated item/mcpToolCall/progress item/permissions/requestApproval
        item/plan/delta item/reasoning/summaryPartAdded item/reasoning/textDelta item/tool/call
        mcpServer/elicitation/request mcpServer/event/stream/notification
        mcpServer/oauthLogin/completed mcpServer/startupStatus/updated
        model/safetyBuffering/updated model/verification modelProvider/authRecoveryCompleted
        modelProvider/authRecoveryStarted process/exited process/outputDelta project/changed
        remoteControl/status/changed skills/changed thread/archived thread/attachment/updated
        thread/closed thread/compacted thread/deleted thread/environment/connected
        thread/environment/disconnected thread/goal/cleared thread/goal/updated
        thread/name/updated thread/prediction/updated thread/project/updated
        thread/queue/changed thread/readState/changed thread/realtime/closed
        thread/realtime/error thread/realtime/item/completed thread/realtime/item/started
        thread/realtime/item/transcript/delta thread/realtime/itemAdded
        thread/realtime/outputAudio/delta thread/realtime/sdp thread/realtime/started
        thread/realtime/transcript/delta thread/realtime/transcript/done thread/reverted
        thread/sample/textDelta thread/search/partial thread/section/changed
        thread/settings/updated thread/status/changed thread/unarchived turn/diff/updated
        turn/moderationMetadata windows/worldWritableWarning windowsSandbox/setupCompleted"
}

impl Message {
    /// The notification with which a client ends the handshake.
    pub fn initialized() -> Self {
        Self::from_json(r#"{"method":"initialized"}"#).expect("it is JSON")
    }
}

impl crate::Record for Message {
    fn can_show_format(&self) -> bool {
        match self {
            Self::Success(response) => InitializeParams::read_result(&response.result).is_ok(),
            // MCP also opens with `initialize`, so that does not show this format.
            Self::Failure(_) | Self::Initialize(_) => false,
            _ => true,
        }
    }
}
