// An agent's stdin and exit, in the forms that the JavaScript runtimes provide.

import type { Exit } from "../exit.js";
import type { Sink, Streams } from "./types.js";

export interface Writer {
  write(bytes: Uint8Array): Promise<void>;
  close(): void;
}

export function writerOf(sink: Sink): Writer {
  if ("getWriter" in sink) {
    const writer = sink.getWriter();
    return { write: (bytes) => writer.write(bytes), close: () => void writer.close().catch(() => {}) };
  }
  // An unhandled `error` event would crash Node. The write that fails gets the same error.
  sink.on("error", () => {});
  return {
    write: (bytes) => new Promise((resolve, reject) => sink.write(bytes, (error) => (error ? reject(error) : resolve()))),
    close: () => void sink.end(),
  };
}

interface Child {
  pid?: number | undefined;
  exitCode: number | null;
  signalCode: string | null;
  on(event: "exit" | "error", listener: (...values: unknown[]) => void): unknown;
}

function isChild(streams: object): streams is Child {
  return "exitCode" in streams && "signalCode" in streams && "on" in streams;
}

/** The agent's exit, or `undefined` if the streams do not report it. It rejects if a child could not be started. */
export function exitOf(streams: Streams): Promise<Exit> | undefined {
  if (streams.exit) return Promise.resolve(streams.exit);
  if (!isChild(streams)) return undefined;
  return new Promise((resolve, reject) => {
    if (streams.exitCode !== null || streams.signalCode !== null) resolve([streams.exitCode, streams.signalCode]);
    streams.on("exit", (...exit) => resolve(exit));
    streams.on("error", (error) => streams.pid === undefined && reject(error));
  });
}
