// The options of each function, and their checks.

import type { Exit } from "./exit.js";
import { type Source, isSource } from "./pipe.js";
import { type Format, formats } from "./types/index.js";

/** How to decode a stream. */
export interface DecodeOptions<F extends Format = Format> {
  /** The stream's format. If it is left out, it is detected. */
  format?: F | undefined;
  /** Removes the prefixes of `docker logs --timestamps` and `kubectl logs --prefix --timestamps`. */
  containerLog?: boolean | undefined;
  /** The limit on one record. By default it is 64 MiB, and for `thyme` 128 MiB. */
  maxBytes?: number | undefined;
  /** Whether to accept a record that starts in mid-line. The default depends on the format. */
  recover?: boolean | undefined;
}

/** What else is known of a guest, and what to mask. */
export interface FollowOptions extends DecodeOptions {
  /** The guest's stderr. A compose workflow writes its events there. */
  stderr?: Source | undefined;
  /** How the guest's process ended. It is awaited once the sources have ended. */
  exit?: PromiseLike<Exit> | Exit | undefined;
  /**
   * Abort this signal when you stop the guest. A run without an ending is then `cancelled` rather
   * than crashed. It is `timed_out` if the signal's reason is a `TimeoutError`, as with
   * `AbortSignal.timeout`.
   */
  stopped?: AbortSignal | undefined;
  /** What a Thyme task was started for. By default it is `run`. */
  phase?: "run" | "callback" | undefined;
  /** Masks the usual shapes of credentials. */
  redact?: boolean | undefined;
  /** Masks these values. */
  secrets?: readonly string[] | undefined;
}

/** For answering an AG-UI client's request. */
export interface AgUiOptions extends FollowOptions {
  /** Every run's `threadId`. By default it is the guest's id for its run. */
  threadId?: string | undefined;
  /** The first run's `runId`. By default it is a hash of the input. */
  runId?: string | undefined;
  /** Whether a prompt is sent as a message of the user's. Turn it off if the client has it already. */
  userMessages?: boolean | undefined;
}

/** What a value must be, and the test for that. */
export type Check = [expected: string, fits: (value: unknown) => boolean];

const boolean: Check = ["true or false", (value) => typeof value === "boolean"];
export const signal: Check = ["an AbortSignal", (value) => value instanceof AbortSignal];
export const string: Check = ["a string", (value) => typeof value === "string"];
const oneOf = (names: readonly unknown[]): Check => [`one of ${names.join(", ")}`, (value) => names.includes(value)];

export const decodeChecks: Record<keyof DecodeOptions, Check> = {
  format: oneOf(formats),
  containerLog: boolean,
  maxBytes: ["a whole number of 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0],
  recover: boolean,
};

export const followChecks: Record<keyof FollowOptions, Check> = {
  ...decodeChecks,
  stderr: ["an async iterable of bytes", isSource],
  exit: ["an exit, or a promise of one", (value) => typeof value === "object" || Number.isInteger(value)],
  stopped: signal,
  phase: oneOf(["run", "callback"]),
  redact: boolean,
  // An unset environment variable must be an error, or the caller would believe that its secret is
  // masked.
  secrets: [
    "a list of strings that are not blank",
    (value) => Array.isArray(value) && value.every((it) => typeof it === "string" && it.trim() !== ""),
  ],
};

export const agUiChecks: Record<keyof AgUiOptions, Check> = {
  ...followChecks,
  threadId: string,
  runId: string,
  userMessages: boolean,
};

/** Throws a `TypeError` that names what is wrong. */
export function validate(source: unknown, options: unknown, checks: Record<string, Check>): void {
  if (!isSource(source)) throw new TypeError("the source must be an async iterable of bytes");
  checkOptions(options, checks);
}

export function checkOptions(options: unknown, checks: Record<string, Check>): void {
  if (typeof options !== "object" || options === null) throw new TypeError("the options must be an object");
  for (const [name, value] of Object.entries(options)) {
    const check = Object.hasOwn(checks, name) ? checks[name] : undefined;
    if (!check) throw new TypeError(`there is no option \`${name}\`, only ${Object.keys(checks).join(", ")}`);
    const [expected, fits] = check;
    if (value !== undefined && !fits(value)) throw new TypeError(`the option \`${name}\` must be ${expected}`);
  }
}
