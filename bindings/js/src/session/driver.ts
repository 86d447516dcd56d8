// Gives the session machine its streams, its clock and its host. It decides nothing.

import * as engine from "../engine.js";
import { readExit } from "../exit.js";
import { Pipe, type Source } from "../pipe.js";
import type { Event, Outcome } from "../types/index.js";
import { type Writer, exitOf, writerOf } from "./link.js";
import { OpenTurn } from "./turn.js";
import type { Agent, Approval, Ruling, Limits, Question, Reply, SessionOptions, Sink, Streams } from "./types.js";

type Output = { number: number } & (
  | { kind: "event"; value: Event }
  | { kind: "turnEnd" | "finished"; value: Outcome }
  | { kind: "response"; value: string | null }
  | { kind: "approval"; value: Omit<Approval, "signal"> }
  | { kind: "question"; value: Omit<Question, "signal"> }
  | { kind: "request"; value: null }
);

/** The kind of an answer, and its value. */
type Answer = [kind: string, value?: unknown];

/** A longer wait overflows `setTimeout`. */
const MAX_WAIT_MS = 2 ** 31 - 1;

export class Driver {
  id: string | undefined;
  readonly begun: Promise<void>;
  readonly finished: Promise<Outcome>;
  /** `undefined` once the agent is gone. */
  #machine: engine.Session | undefined;
  readonly #streams: Streams;
  readonly #options: SessionOptions;
  readonly #started = performance.now();
  readonly #pipes: Pipe[];
  readonly #writer: Writer;
  #stdin: "idle" | "writing" | "closed" = "idle";
  #isClosing = false;
  #isScheduled = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The open turns, oldest first. */
  readonly #turns = new Map<number, OpenTurn>();
  readonly #calls = new Map<number, (error: string | null) => void>();
  readonly #asks = new Map<number, AbortController>();
  #handshake: { resolve(): void; reject(error: unknown): void } | undefined;
  #finish: (outcome: Outcome) => void = () => {};

  constructor(agent: Agent, streams: Streams & { stdin: Sink; stdout: Source }, options: SessionOptions) {
    const exit = exitOf(streams);
    const wiring = { hasExit: exit !== undefined, hasKill: streams.kill !== undefined, hasStderr: Boolean(streams.stderr) };
    const nonce = crypto.getRandomValues(new Uint8Array(16));
    this.#machine = new engine.Session(agent, JSON.stringify({ ...options, ...wiring }), nonce);
    this.#streams = streams;
    this.#options = options;
    this.#writer = writerOf(streams.stdin);
    const sources = streams.stderr ? [streams.stdout, streams.stderr] : [streams.stdout];
    this.#pipes = sources.map((source) => new Pipe(source, () => this.#schedule()));
    this.begun = new Promise((resolve, reject) => (this.#handshake = { resolve, reject }));
    this.finished = new Promise((resolve) => (this.#finish = resolve));
    void exit
      ?.then(readExit)
      .catch((error: unknown) => (this.#handshake?.reject(error), readExit(null)))
      .then(([code, signal]) => this.#tell((machine, now) => machine.exited(code, signal, now)));
    whenAborted(options.signal, this.finished, () => this.#tell((machine, now) => machine.cancel(now)));
    this.#schedule();
  }

  prompt(text: string, limits: Limits): OpenTurn {
    const number = this.#ask((machine, now) => machine.prompt(text, JSON.stringify(limits), now));
    const interrupt = () => this.#tell((machine, now) => machine.interrupt(number, now));
    const turn = new OpenTurn(interrupt, () => this.#schedule());
    this.#turns.set(number, turn);
    whenAborted(limits.signal, turn.ended, interrupt);
    return turn;
  }

  async setModel(name: string): Promise<void> {
    const number = this.#ask((machine, now) => machine.set_model(name, now));
    const error = await new Promise<string | null>((resolve) => this.#calls.set(number, resolve));
    if (error !== null) throw new Error(error);
  }

  close(): Promise<Outcome> {
    this.#isClosing = true;
    this.#tell((machine, now) => machine.close(now));
    return this.finished;
  }

  #ask<T>(act: (machine: engine.Session, now: number) => T): T {
    if (!this.#machine) throw new Error("the agent is gone");
    this.#schedule();
    return act(this.#machine, this.#now());
  }

  #tell(act: (machine: engine.Session, now: number) => void): void {
    if (this.#machine) this.#ask(act);
  }

  #now(): number {
    return performance.now() - this.#started;
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    queueMicrotask(() => {
      this.#isScheduled = false;
      if (this.#machine) this.#advance(this.#machine);
    });
  }

  #advance(machine: engine.Session): void {
    this.#read(machine);
    if ((machine.deadline() ?? Infinity) <= this.#now()) machine.on_timer(this.#now());
    for (let signal; (signal = machine.next_signal(this.#now())); ) this.#kill(signal as "SIGTERM" | "SIGKILL");
    this.#write(machine);
    const last = this.#deliver(machine);
    this.id = machine.id();
    this.#checkHandshake(machine, last);
    for (const [number, controller] of this.#asks) {
      if (!last && machine.awaits(number)) continue;
      this.#asks.delete(number);
      controller.abort();
    }
    clearTimeout(this.#timer);
    if (last) return this.#release(machine, last);
    const deadline = machine.deadline();
    if (deadline !== undefined) this.#timer = setTimeout(() => this.#schedule(), Math.min(deadline - this.#now(), MAX_WAIT_MS));
  }

  #read(machine: engine.Session): void {
    for (const [number, pipe] of this.#pipes.entries()) {
      const read = machine.wants_bytes(number) ? pipe.take() : undefined;
      if (!read) continue;
      if ("bytes" in read) machine.feed(number, read.bytes, this.#now());
      else machine.fail(number, read.error instanceof Error ? read.error.message : String(read.error), this.#now());
      pipe.advance();
    }
  }

  /** Errors are ignored, since the machine's own deadline gives up on an agent that cannot be signalled. */
  #kill(signal: "SIGTERM" | "SIGKILL"): void {
    (async () => this.#streams.kill?.(signal))().catch(() => {});
  }

  #write(machine: engine.Session): void {
    if (this.#stdin !== "idle") return;
    if (machine.wants_stdin_closed()) return this.#closeStdin();
    const bytes = machine.unwritten();
    if (bytes.length === 0) return;
    this.#stdin = "writing";
    const onWritten = (written: engine.Session) => {
      this.#stdin = "idle";
      written.mark_written(bytes.length);
    };
    this.#writer.write(bytes).then(
      () => this.#tell(onWritten),
      () => this.#closeStdin(),
    );
  }

  #closeStdin(): void {
    if (this.#stdin === "closed") return;
    this.#stdin = "closed";
    this.#writer.close();
    this.#tell((machine, now) => machine.stdin_closed(now));
  }

  /** Delivers the outputs that the host has room for. Returns the last outcome if it is among them. */
  #deliver(machine: engine.Session): Outcome | undefined {
    for (;;) {
      const [turn] = this.#turns.values();
      const json = turn?.isFull && !this.#isClosing ? undefined : machine.next_output(this.#now());
      if (json === undefined) return undefined;
      // Taking an output can make room to read, or give the machine something to write.
      this.#schedule();
      const output = JSON.parse(json) as Output;
      switch (output.kind) {
        case "finished":
          return output.value;
        case "event":
          if (turn) turn.push(output.value);
          else queueMicrotask(() => this.#options.onEvent?.(output.value));
          break;
        case "turnEnd":
          this.#turns.get(output.number)?.end(output.value);
          this.#turns.delete(output.number);
          break;
        case "response":
          this.#calls.get(output.number)?.(output.value);
          this.#calls.delete(output.number);
          break;
        default:
          void this.#answer(output, turn);
      }
    }
  }

  /** A handler that throws, or whose answer the agent cannot take, denies the call and fails its turn. */
  async #answer(ask: Output, turn: OpenTurn | undefined): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const { onApproval, onQuestion } = this.#options;
    const send = ([kind, value = null]: Answer) =>
      this.#tell((machine, now) => machine.answer(ask.number, kind, JSON.stringify(value), now));
    this.#asks.set(ask.number, controller);
    try {
      if (ask.kind === "approval" && onApproval) send(ofRuling(await onApproval({ ...ask.value, signal })));
      else if (ask.kind === "question" && onQuestion) send(ofReply(await onQuestion({ ...ask.value, signal })));
      else send(["dismiss"]);
      this.#asks.delete(ask.number);
    } catch (error) {
      if (signal.aborted) return;
      send(["dismiss"]);
      if (!turn) throw error;
      turn.fail(error);
    }
  }

  #checkHandshake(machine: engine.Session, last: Outcome | undefined): void {
    try {
      if (!this.#handshake || !machine.has_begun()) return;
      this.#handshake.resolve();
    } catch (error) {
      // The agent's stderr says why it could not start, so this waits for its end.
      if (!last) return;
      this.#handshake?.reject(new Error(`the session did not begin: ${(error as Error).message}`, { cause: last }));
    }
    this.#handshake = undefined;
  }

  #release(machine: engine.Session, last: Outcome): void {
    this.#machine = undefined;
    machine.free();
    this.#closeStdin();
    for (const pipe of this.#pipes) pipe.release();
    this.#finish(last);
  }
}

function whenAborted(signal: AbortSignal | undefined, until: Promise<unknown>, act: () => void): void {
  if (signal?.aborted) return act();
  signal?.addEventListener("abort", act, { once: true });
  void until.then(() => signal?.removeEventListener("abort", act));
}

function ofRuling(ruling: Ruling): Answer {
  if (typeof ruling === "boolean") return ruling ? ["allow"] : ["deny", ""];
  if (ruling === "session") return ["allowForSession"];
  if (typeof ruling === "object" && ruling !== null) {
    if ("deny" in ruling) return ["deny", String(ruling.deny)];
    if ("args" in ruling) return ["allowWith", ruling.args];
  }
  throw new TypeError('`onApproval` must give true, false, "session", { args } or { deny }');
}

function ofReply(reply: Reply): Answer {
  return reply === undefined ? ["dismiss"] : ["chosen", typeof reply === "string" ? [reply] : reply];
}
