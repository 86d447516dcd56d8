// Moving a guest's bytes into the engine, and its output out.

import { Reader } from "./engine.js";
import { readExit } from "./exit.js";
import type { AgUiOptions } from "./options.js";
import { Pipe, type Read, type Source, WrongChunk } from "./pipe.js";

export type Output = "events" | "outcomes" | "ag-ui" | "items" | "findings";

/** How long a pipe is waited for before the engine goes on without it. */
const QUIET_MS = 100;

/** The engine's output, in batches. Aborting `signal` ends it also while it waits for input. */
export function pump(output: Output, source: Source, options: AgUiOptions, signal?: AbortSignal) {
  const exit = Promise.resolve(options.exit ?? null);
  // It can be rejected long before it is awaited.
  exit.catch(() => {});
  return batches(output, source, { ...options, exit }, signal);
}

async function* batches(output: Output, source: Source, options: AgUiOptions, signal?: AbortSignal) {
  const { stderr, exit, stopped, ...settings } = options;
  const reader = new Reader(output, JSON.stringify(settings), stderr !== undefined);
  let wake = () => {};
  const pipes: Pipe[] = [];
  signal?.addEventListener("abort", () => wake());
  // A run goes on to its outcome after an error in reading. Items and findings have no place for one.
  let thrown: { error: unknown } | undefined;
  try {
    for (const it of stderr === undefined ? [source] : [source, stderr]) pipes.push(new Pipe(it, () => wake()));
    while (pipes.some((pipe) => pipe.state !== "ended")) {
      if (signal?.aborted) return;
      // The engine's choice comes first, so that two files give the same events however they are read.
      const needed = pipes[reader.needs()];
      const pipe = needed?.ready || needed?.state === "open" ? needed : pipes.find((it) => it.ready);
      const read = pipe?.take();
      if (pipe && read) {
        feed(reader, pipes.indexOf(pipe), read);
        pipe.advance();
        if ("error" in read && (output === "items" || output === "findings")) thrown = read;
      } else {
        const timer = pipe && setTimeout(() => ((pipe.state = "quiet"), wake()), QUIET_MS);
        await new Promise<void>((resolve) => (wake = resolve));
        clearTimeout(timer);
        if (pipe?.state !== "quiet") continue;
        reader.pause();
      }
      const batch = reader.take(pipes[0]?.state === "quiet", pipes[1]?.state === "quiet");
      if (batch) yield batch;
    }
    if (thrown) throw thrown.error;
    const ending = readExit(await exit);
    if (stopped?.aborted) reader.stop(stopped.reason?.name === "TimeoutError");
    reader.finish(...ending);
    const batch = reader.take(true, true);
    if (batch) yield batch;
  } finally {
    reader.free();
    for (const pipe of pipes) pipe.release();
  }
}

function feed(reader: Reader, pipe: number, read: Read): void {
  if ("bytes" in read) return reader.feed(pipe, read.bytes);
  if (read.error instanceof WrongChunk) throw read.error;
  reader.fail(pipe, read.error instanceof Error ? read.error.message : String(read.error));
}
