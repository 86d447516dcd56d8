// One source of bytes, with at most one read under way.

/** A guest's output: a child's pipe, a `fetch` body, a file's stream, or all of it at once. */
export type Source =
  | AsyncIterable<Uint8Array | string>
  | Iterable<Uint8Array | string>
  | ReadableStream<Uint8Array>
  | Uint8Array
  | string;

/** What a read gave: bytes, which are empty only at the end, or an error. */
export type Read = { bytes: Uint8Array } | { error: unknown };

type Chunks = AsyncIterator<unknown> | Iterator<unknown>;

/** WebAssembly's memory never shrinks, so a large chunk goes in piece by piece. */
const MAX_PIECE = 64 * 1024;

export function isSource(value: unknown): value is Source {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  return "getReader" in value || Symbol.asyncIterator in value || Symbol.iterator in value;
}

export class Pipe {
  state: "open" | "quiet" | "ended" = "open";
  /** The read that has finished, until it is taken. */
  ready: Read | undefined;
  readonly #chunks: Chunks;
  readonly #onReady: () => void;
  #rest: Uint8Array = new Uint8Array();

  constructor(source: Source, onReady: () => void) {
    this.#chunks = chunksOf(source);
    this.#onReady = onReady;
    void this.#read();
  }

  /** Takes what is ready. */
  take(): Read | undefined {
    const read = this.ready;
    if (read === undefined) return undefined;
    this.ready = undefined;
    this.state = "bytes" in read && read.bytes.length > 0 ? "open" : "ended";
    return read;
  }

  /** Begins the next read. The bytes of the last must have been used, since a source can refill its buffer. */
  advance(): void {
    if (this.state !== "ended") void this.#read();
  }

  /** Lets go of the source. It does not wait, since a read that is under way may never finish. */
  release(): void {
    if (this.state !== "ended") (async () => this.#chunks.return?.())().catch(() => {});
  }

  async #read(): Promise<void> {
    try {
      while (this.#rest.length === 0) {
        const chunk = await this.#chunks.next();
        if (chunk.done) break;
        this.#rest = bytesOf(chunk.value);
      }
      this.ready = { bytes: this.#rest.subarray(0, MAX_PIECE) };
      this.#rest = this.#rest.subarray(MAX_PIECE);
    } catch (error) {
      this.ready = { error };
    }
    this.#onReady();
  }
}

/** A caller's mistake, which unlike an error in reading is no part of a run. */
export class WrongChunk extends TypeError {}

function bytesOf(chunk: unknown): Uint8Array {
  if (typeof chunk === "string") return new TextEncoder().encode(chunk);
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  throw new WrongChunk(`a source must give bytes or strings, not a value of the type ${typeof chunk}`);
}

function chunksOf(source: Source): Chunks {
  if (typeof source === "string" || ArrayBuffer.isView(source)) return [source].values();
  if ("getReader" in source) {
    // A reader can be cancelled during a read, and not every browser can iterate a stream.
    const reader = source.getReader();
    const next = async () => (await reader.read()) as IteratorResult<unknown>;
    return { next, return: () => reader.cancel().then(next) };
  }
  if (!(Symbol.asyncIterator in source)) return source[Symbol.iterator]();
  const chunks = source[Symbol.asyncIterator]();
  if (!("destroy" in source) || typeof source.destroy !== "function") return chunks;
  // The iterator of Node's streams would wait for the read that is under way.
  const destroy = source.destroy.bind(source) as () => void;
  return { next: () => chunks.next(), return: async () => (destroy(), { done: true, value: undefined }) };
}
