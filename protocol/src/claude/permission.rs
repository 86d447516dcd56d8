//! Allowing and denying tool calls.

use crate::wire::wire;
use crate::{Json, Text};

/// The answer to a [`CanUseToolRequest`](super::CanUseToolRequest).
#[wire(tag = "behavior")]
pub enum Permission {
    /// The call runs.
    #[wire("allow")]
    Allow(Allow),
    /// The call fails, and the model is told why.
    #[wire("deny")]
    Deny(Deny),
}

/// Lets a call run. Its other keys are free-form.
#[wire(open)]
pub struct Allow {
    /// The arguments to run it with. Neither stdout nor the model is shown a change. Version 2.0
    /// needs it. For `AskUserQuestion`, add `answers`, keyed by the text of each question.
    pub updated_input: Option<Json>,
    /// Changes to what is allowed from now on.
    pub updated_permissions: Option<Vec<PermissionUpdate>>,
}

/// Keeps a call from running. Its other keys are free-form.
#[wire(open)]
pub struct Deny {
    /// What the model is told. Claude Code takes a denial without it for a fault of the host's.
    pub message: Text,
    /// Whether to stop the run too.
    pub interrupt: Option<bool>,
}

/// A change to what is allowed. Its kind tells which fields apply, and its other keys are free-form.
#[wire(open)]
pub struct PermissionUpdate {
    /// What changes.
    #[wire("type")]
    pub kind: PermissionUpdateKind,
    /// The rules to add, replace or remove.
    pub rules: Option<Vec<PermissionRule>>,
    /// What those rules do.
    pub behavior: Option<RuleBehavior>,
    /// The new mode.
    pub mode: Option<PermissionMode>,
    /// The folders to add or remove.
    pub directories: Option<Vec<Text>>,
    /// Where the change is kept.
    #[wire(new)]
    pub destination: Option<Destination>,
}

/// The calls that a rule is about.
#[wire]
pub struct PermissionRule {
    /// The tool.
    pub tool_name: Text,
    /// A pattern for its arguments, such as `touch:*`. Without one, every call of the tool.
    pub rule_content: Option<Text>,
}

/// What a [`PermissionUpdate`] changes.
#[wire]
pub enum PermissionUpdateKind {
    /// It adds rules.
    #[wire("addRules")]
    AddRules,
    /// It replaces the rules.
    #[wire("replaceRules")]
    ReplaceRules,
    /// It removes rules.
    #[wire("removeRules")]
    RemoveRules,
    /// It sets the mode.
    #[wire("setMode")]
    SetMode,
    /// It adds folders to work in.
    #[wire("addDirectories")]
    AddDirectories,
    /// It removes such folders.
    #[wire("removeDirectories")]
    RemoveDirectories,
}

/// What a rule does to the calls that it is about.
#[wire]
pub enum RuleBehavior {
    /// They run.
    #[wire("allow")]
    Allow,
    /// They fail.
    #[wire("deny")]
    Deny,
    /// The host is asked.
    #[wire("ask")]
    Ask,
}

/// Where a [`PermissionUpdate`] is kept.
#[wire]
pub enum Destination {
    /// In memory, until the process ends.
    #[wire("session")]
    Session,
    /// In the project's file of private settings.
    #[wire("localSettings")]
    LocalSettings,
    /// In the project's file of shared settings.
    #[wire("projectSettings")]
    ProjectSettings,
    /// In the user's file of settings.
    #[wire("userSettings")]
    UserSettings,
    /// With what the command line has set.
    #[wire("cliArg")]
    CliArg,
}

/// How calls are allowed.
#[wire]
pub enum PermissionMode {
    /// The host is asked about any call that no rule allows.
    #[wire("default")]
    Default,
    /// Edits in the working folders need no approval.
    #[wire("acceptEdits")]
    AcceptEdits,
    /// Nothing is changed until a plan is approved.
    #[wire("plan")]
    Plan,
    /// Any call that no rule allows is denied.
    #[wire("dontAsk")]
    DontAsk,
    /// A model decides.
    #[wire("auto")]
    Auto,
    /// Every call runs. It needs `--dangerously-skip-permissions`.
    #[wire("bypassPermissions")]
    BypassPermissions,
}
