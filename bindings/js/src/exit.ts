// How a process ended, in the forms that the JavaScript runtimes report.

/**
 * An exit code; `{ code, signal }`, as from Deno; or `[code, signal]`, as from Node's
 * `once(child, "close")`. `null` means that it is not known.
 */
export type Exit =
  | number
  | null
  | { code?: number | null; signal?: number | string | null }
  | readonly unknown[];

/** The signals' names, in the order of their numbers on Linux, from 1. */
const SIGNALS = (
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT " +
  "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
).split(" ");

/** The code and the signal's number. A signal whose name is not listed above becomes 0. */
export function readExit(exit: Exit | undefined): [number | undefined, number | undefined] {
  const [code, signal] = partsOf(exit);
  const number = typeof signal === "string" ? SIGNALS.indexOf(signal.replace(/^SIG/, "")) + 1 : signal;
  return [integer(code), integer(number)];
}

function partsOf(exit: Exit | undefined): readonly unknown[] {
  if (typeof exit !== "object" || exit === null) return [exit];
  if ("code" in exit || "signal" in exit) return [exit.code, exit.signal];
  return Array.isArray(exit) ? exit : [exit];
}

function integer(value: unknown): number | undefined {
  if (value === null || value === undefined) return undefined;
  // Windows has exit codes above 2^31.
  if (typeof value === "number" && Number.isInteger(value) && Math.abs(value) < 2 ** 32) return value | 0;
  throw new TypeError("the option `exit` must give a code, { code, signal } or [code, signal]");
}
