// What a session takes and gives.

import type { Exit } from "../exit.js";
import type { Source } from "../pipe.js";
import type { Event, Outcome } from "../types/index.js";

/** The protocols that a session speaks. */
export type Agent = "claude" | "pi" | "acp" | "codex-app";

/** An agent's stdin: one of Node's streams, or a web stream. */
export type Sink = NodeWritable | WritableStream<Uint8Array>;

export interface NodeWritable {
  write(bytes: Uint8Array, done: (error?: unknown) => void): unknown;
  end(): unknown;
  on(event: "error", listener: () => void): unknown;
}

/** The connection to an agent. A Node `ChildProcess` can be passed as it is. */
export interface Streams {
  stdin: Sink | null;
  stdout: Source | null;
  stderr?: Source | null | undefined;
  /** How the agent's process ended. Without it, the agent is gone when its output ends. */
  exit?: PromiseLike<Exit> | undefined;
  /** Stops the agent. Without it, a stop only ends the reading of the agent's output. */
  kill?(signal: "SIGTERM" | "SIGKILL"): unknown;
}

/** Limits on time and spending. A budget acts as soon as the agent reports spending beyond it. */
export interface Limits {
  timeoutMs?: number | undefined;
  maxCost?: number | undefined;
  maxTokens?: number | undefined;
  maxToolCalls?: number | undefined;
  signal?: AbortSignal | undefined;
}

/** The options of a session. The limits and the signal cover the whole session, and stop the agent. */
export interface SessionOptions extends Limits {
  /** The folder that the agent works in, as an absolute path on its own machine. `acp` needs it. */
  folder?: string | undefined;
  /** The id of an earlier session to resume. */
  resume?: string | undefined;
  /**
   * Stops the agent once it has been silent for this long. Time spent waiting for a prompt or an
   * answer does not count.
   */
  idleTimeoutMs?: number | undefined;
  /** How long the agent has to obey an interrupt or a stop. By default it is 5 s. */
  graceMs?: number | undefined;
  /** Decides on a tool call. Without it, every call that needs approval is denied. */
  onApproval?: ((approval: Approval) => Ruling | PromiseLike<Ruling>) | undefined;
  /** Answers a question for the user. Without it, or with `undefined`, the question stays unanswered. */
  onQuestion?: ((question: Question) => Reply | PromiseLike<Reply>) | undefined;
  /** Takes the events that come while no turn is open. */
  onEvent?: ((event: Event) => void) | undefined;
}

/** A tool call that needs approval. */
export interface Approval {
  /** The id in the call's `tool_start` event. */
  id: string | null;
  tool: string;
  kind: "execute" | "read" | "edit" | "fetch" | "other";
  args: unknown;
  /** The agent's own words on why it asks. */
  reason: string | null;
  /** Whether the agent takes `{ args }`. */
  canEdit: boolean;
  /** Whether the agent takes `"session"`. */
  canAllowForSession: boolean;
  /** Aborted when the agent has stopped waiting. */
  signal: AbortSignal;
}

/** Allows or denies a call, allows calls like it for the session, runs it with other arguments, or denies it with a reason. */
export type Ruling = boolean | "session" | { args: object } | { deny: string };

/** A question for the user. */
export interface Question {
  text: string;
  /** The answers to choose from. The list is empty if the question asks for free text. */
  choices: { label: string; description: string | null }[];
  takesSeveral: boolean;
  /** Whether an answer can be other text than a choice's label. */
  takesOther: boolean;
  /** Aborted when the agent has stopped waiting. */
  signal: AbortSignal;
}

export type Reply = string | readonly string[] | undefined;

/** The work on one prompt. Leaving a loop over its events early interrupts it. */
export interface Turn extends AsyncIterable<Event> {
  /** This prompt's own outcome. Events that no loop is reading are dropped from now on. */
  outcome(): Promise<Outcome>;
  /** Ends the turn as `cancelled`. The session lives on. */
  interrupt(): void;
}

export interface Session {
  /** The id to resume by. Claude Code reports a new session's id only in its first turn. */
  readonly id: string | undefined;
  /** Sends a prompt, once every earlier turn is over. Its limits and its signal interrupt only this turn. */
  prompt(text: string, limits?: Limits): Turn;
  /** Changes the model for the prompts that follow. */
  setModel(name: string): Promise<void>;
  /** Closes the agent's stdin, and stops the agent if it does not exit. Resolves to the last outcome, with the exit. */
  close(): Promise<Outcome>;
}
