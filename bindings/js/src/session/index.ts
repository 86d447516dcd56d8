// Holding a conversation with an agent.

import * as engine from "../engine.js";
import { type Check, checkOptions, signal, string } from "../options.js";
import { isSource } from "../pipe.js";
import { Driver } from "./driver.js";
import type { Agent, Limits, Session, SessionOptions, Streams } from "./types.js";

const amount: Check = ["a finite number of 0 or more", (value) => Number.isFinite(value) && Number(value) >= 0];
const count: Check = ["a whole number of 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0];
const handler: Check = ["a function", (value) => typeof value === "function"];

const limitChecks: Record<keyof Limits, Check> = {
  timeoutMs: amount,
  maxCost: amount,
  maxTokens: count,
  maxToolCalls: count,
  signal,
};

const sessionChecks: Record<keyof SessionOptions, Check> = {
  ...limitChecks,
  folder: string,
  resume: string,
  idleTimeoutMs: amount,
  graceMs: amount,
  onApproval: handler,
  onQuestion: handler,
  onEvent: handler,
};

/** The arguments that an agent must be started with for a session. Put them after your own. */
export function sessionArguments(agent: Agent, options: Pick<SessionOptions, "resume"> = {}): string[] {
  checkOptions(options, { resume: string });
  return engine.session_arguments(String(agent), options.resume);
}

/**
 * Opens a session with an agent that was started with its `sessionArguments`.
 *
 * @throws A `TypeError` for a wrong option. An `Error` if the session does not begin, whose `cause` is the agent's last outcome.
 */
export async function openSession(agent: Agent, streams: Streams, options: SessionOptions = {}): Promise<Session> {
  checkOptions(options, sessionChecks);
  if (!hasPipes(streams)) throw new TypeError("a session needs the agent's `stdin` and `stdout`");
  const driver = new Driver(agent, streams, options);
  await driver.begun;
  return {
    get id() {
      return driver.id;
    },
    prompt(text, limits = {}) {
      if (typeof text !== "string") throw new TypeError("a prompt must be a string");
      checkOptions(limits, limitChecks);
      return driver.prompt(text, limits);
    },
    setModel: (name) => driver.setModel(String(name)),
    close: () => driver.close(),
  };
}

function hasPipes(streams: Streams): streams is ConstructorParameters<typeof Driver>[1] {
  return Boolean(streams?.stdin) && isSource(streams.stdout);
}
