// A turn's events, until a loop takes them.

import type { Event, Outcome } from "../types/index.js";
import type { Turn } from "./types.js";

/** While this many events wait, the agent is held back. */
const MAX_WAITING = 256;

export class OpenTurn implements Turn {
  readonly interrupt: () => void;
  readonly #onRoom: () => void;
  readonly ended: Promise<Outcome>;
  #resolve: (outcome: Outcome) => void = () => {};
  #wake = () => {};
  #events: Event[] = [];
  #reader: "awaited" | "reading" | "none" = "awaited";
  #isOver = false;
  /** What a handler threw. */
  #thrown: { error: unknown } | undefined;

  constructor(interrupt: () => void, onRoom: () => void) {
    this.interrupt = interrupt;
    this.#onRoom = onRoom;
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
  }

  get isFull(): boolean {
    return this.#events.length >= MAX_WAITING;
  }

  push(event: Event): void {
    if (this.#reader !== "none") this.#events.push(event);
    this.#wake();
  }

  end(outcome: Outcome): void {
    this.#isOver = true;
    this.#resolve(outcome);
    this.#wake();
  }

  /** Interrupts the turn, which then throws `error`. */
  fail(error: unknown): void {
    this.#thrown ??= { error };
    this.interrupt();
  }

  async outcome(): Promise<Outcome> {
    // A loop that begins in the same tick still gets every event.
    await Promise.resolve();
    if (this.#reader === "awaited") this.#dropEvents();
    const outcome = await this.ended;
    if (this.#thrown) throw this.#thrown.error;
    return outcome;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Event, void> {
    if (this.#reader !== "awaited") throw new TypeError("a turn's events can be read once, and before its outcome");
    this.#reader = "reading";
    try {
      while (!this.#isOver || this.#events.length > 0) {
        if (this.#events.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
        const events = this.#events.splice(0);
        this.#onRoom();
        yield* events;
      }
      if (this.#thrown) throw this.#thrown.error;
    } finally {
      this.#dropEvents();
      if (!this.#isOver) this.interrupt();
    }
  }

  #dropEvents(): void {
    this.#reader = "none";
    this.#events = [];
    this.#onRoom();
  }
}
