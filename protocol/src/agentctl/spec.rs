//! What the host tells an adapter to run.

use crate::wire::wire;
use crate::{Json, Map, Text};

/// The one document on an adapter's stdin: compact JSON and a newline, then the end of input.
#[wire]
pub struct CompiledSpec {
    /// The version, 1.
    #[wire(init = 1)]
    pub v: Option<u64>,
    /// Who the agent is.
    #[wire(new)]
    pub metadata: Option<Metadata>,
    /// The model to call.
    #[wire(new)]
    pub model: Option<ModelSpec>,
    /// How the agent should behave.
    pub persona: Option<Persona>,
    /// The prompt; in a chat, this turn's input.
    pub task: Text,
    /// The tools. The Pi adapter fails if this is absent.
    #[wire(init = Vec::new())]
    pub tools: Option<Vec<Reference>>,
    /// Pi's extensions. The Pi adapter fails if this is absent.
    #[wire(init = Vec::new())]
    pub extensions: Option<Vec<Reference>>,
    /// The skills. The Pi adapter fails if this is absent.
    #[wire(init = Vec::new())]
    pub skills: Option<Vec<Reference>>,
    /// Agents that this one can call.
    pub subagents: Option<Vec<Reference>>,
    /// MCP servers.
    pub mcp_servers: Option<Vec<McpServer>>,
    /// Packages to install. Deprecated upstream.
    pub installs: Option<Vec<Text>>,
    /// The adapter.
    #[wire(new)]
    pub runtime: Option<Runtime>,
    /// Checks on the model's output.
    pub guardrails: Option<Guardrails>,
    /// Tracing.
    pub observability: Option<Observability>,
    /// The JSON Schema that the host holds the answer to.
    pub output_schema: Option<Json>,
    /// The stored session to go on with. Events never carry this id.
    pub session_id: Option<Text>,
}

/// Who an agent is.
#[wire]
pub struct Metadata {
    /// Up to 63 lower-case letters, digits and inner hyphens.
    pub name: Text,
    /// Who looks after it.
    pub owner: Option<Text>,
    /// What it does.
    pub description: Option<Text>,
}

/// The model that an agent calls.
#[wire]
pub struct ModelSpec {
    /// Its provider.
    #[wire(new)]
    pub provider: Option<ModelProvider>,
    /// The provider's name for it.
    pub name: Text,
    /// From 0 to 2.
    pub temperature: Option<f64>,
}

/// Who serves a model.
#[wire]
pub enum ModelProvider {
    /// The only one that the claude adapter takes.
    #[wire("anthropic")]
    Anthropic,
    /// The only one that the codex adapter takes.
    #[wire("openai")]
    OpenAi,
    /// Google.
    #[wire("google")]
    Google,
}

/// How an agent should behave.
#[wire]
pub struct Persona {
    /// Who it plays.
    pub role: Option<Text>,
    /// Standing instructions.
    pub instructions: Option<Text>,
}

/// A tool, extension, skill or sub-agent.
#[wire]
pub struct Reference {
    /// Its name.
    pub name: Text,
    /// The absolute path of its file.
    pub entrypoint: Option<Text>,
    /// `npm:` and a package, for an extension.
    pub source: Option<Text>,
    /// `true` for the tools `bash`, `read`, `edit` and `write`.
    pub builtin: Option<bool>,
    /// Its settings, free-form.
    pub config: Option<Json>,
}

/// An MCP server. `stdio` needs a command, and the other transports need a URL.
#[wire]
pub struct McpServer {
    /// Its name.
    pub name: Text,
    /// How to reach it.
    #[wire(new)]
    pub transport: Option<McpTransport>,
    /// When to connect.
    pub lifecycle: Option<McpLifecycle>,
    /// The program.
    pub command: Option<Text>,
    /// The program's arguments.
    pub args: Option<Vec<Text>>,
    /// The program's environment.
    pub env: Option<Map<Text>>,
    /// The server's address.
    pub url: Option<Text>,
    /// HTTP headers for it.
    pub headers: Option<Map<Text>>,
}

/// How an MCP server is reached.
#[wire]
pub enum McpTransport {
    /// As a child process.
    #[wire("stdio")]
    Stdio,
    /// Over HTTP.
    #[wire("streamable-http")]
    StreamableHttp,
    /// Over server-sent events.
    #[wire("sse")]
    Sse,
}

/// When an MCP server is connected.
#[wire]
pub enum McpLifecycle {
    /// At the start.
    #[wire("eager")]
    Eager,
    /// On first use.
    #[wire("lazy")]
    Lazy,
}

/// The adapter that runs an agent.
#[wire]
pub struct Runtime {
    /// Which one.
    #[wire("type")]
    pub kind: RuntimeKind,
    /// Capabilities that the binding must have, or need not.
    pub requirements: Option<Map<bool>>,
}

/// One of the adapters.
#[wire]
pub enum RuntimeKind {
    /// Pi, by its older name.
    #[wire("local")]
    Local,
    /// Pi.
    #[wire("local-pi")]
    LocalPi,
    /// opencode.
    #[wire("local-opencode")]
    LocalOpencode,
    /// Codex.
    #[wire("local-codex")]
    LocalCodex,
    /// Claude's Agent SDK.
    #[wire("local-claude")]
    LocalClaude,
}

/// Checks on a model's output.
#[wire]
pub struct Guardrails {
    /// What to do about a tool call written as text. Absent or unknown means `block`.
    pub hallucination_detector: Option<GuardMode>,
}

/// What a guardrail does about a hit.
#[wire]
pub enum GuardMode {
    /// Scrubs the text and warns.
    #[wire("warn")]
    Warn,
    /// Fails the run.
    #[wire("block")]
    Block,
    /// Warns, and with Pi and opencode asks the model once more.
    #[wire("correct")]
    Correct,
}

/// What is traced.
#[wire]
pub struct Observability {
    /// Whether there are spans.
    pub tracing: Option<bool>,
    /// Whether they hold prompts and answers.
    pub capture_content: Option<bool>,
}
