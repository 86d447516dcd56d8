// Generated from the Rust declarations by tools/types.js. Do not edit.
import type * as acp from "./acp.js";
import type * as agentctl from "./agentctl.js";
import type * as agentskit from "./agentskit.js";
import type * as alineo from "./alineo.js";
import type * as claude from "./claude.js";
import type * as codex from "./codex.js";
import type * as compose from "./compose.js";
import type * as gemini from "./gemini.js";
import type * as guestwire from "./guestwire.js";
import type * as opencode from "./opencode.js";
import type * as pi from "./pi.js";
import type * as rpc from "./rpc.js";
import type * as thyme from "./thyme.js";

export type * from "./events.js";
export type { acp, agentctl, agentskit, alineo, claude, codex, compose, gemini, guestwire, opencode, pi, rpc, thyme };

/** Every format of this release. */
export const formats = [
  "compose",
  "compose-events",
  "compose-frames",
  "compose-input",
  "alineo",
  "pi",
  "pi-commands",
  "pi-session",
  "agentctl",
  "agentctl-sse",
  "thyme",
  "agentskit-steps",
  "agentskit-events",
  "agentskit-sse",
  "agentskit-flow",
  "claude",
  "claude-input",
  "claude-session",
  "codex",
  "codex-session",
  "opencode",
  "gemini",
  "gemini-session",
  "agentctl-text",
  "guestwire",
  "acp",
  "codex-app",
] as const;
export type Format = (typeof formats)[number];

/** The formats in which a marker tells a record's type. */
export const markedFormats = [
  "compose",
  "thyme",
  "agentctl-text",
] as const;
export type MarkedFormat = (typeof markedFormats)[number];

/** The record of each format. */
export interface Records {
  "compose": compose.MarkedRecord;
  "compose-events": compose.WorkflowEvent;
  "compose-frames": compose.OutputFrame;
  "compose-input": compose.InputFrame;
  "alineo": alineo.Event;
  "pi": pi.Event;
  "pi-commands": pi.Command;
  "pi-session": pi.Entry;
  "agentctl": agentctl.Event;
  "agentctl-sse": agentctl.Event;
  "thyme": thyme.MarkedRecord;
  "agentskit-steps": agentskit.Step;
  "agentskit-events": agentskit.LogEvent;
  "agentskit-sse": agentskit.DevtoolsFrame;
  "agentskit-flow": agentskit.FlowEvent;
  "claude": claude.Event;
  "claude-input": claude.Input;
  "claude-session": claude.Entry;
  "codex": codex.Event;
  "codex-session": codex.Entry;
  "opencode": opencode.Event;
  "gemini": gemini.Event;
  "gemini-session": gemini.Entry;
  "agentctl-text": agentctl.MarkedRecord;
  "guestwire": guestwire.Event;
  "acp": acp.Message;
  "codex-app": codex.AppMessage;
}
