import * as engine from "./engine.js";
import type { Control, Finding, Item } from "./items.js";
import type { AgUiOptions, DecodeOptions, FollowOptions } from "./options.js";
import { agUiChecks, decodeChecks, followChecks, validate } from "./options.js";
import type { Source } from "./pipe.js";
import { pump } from "./pump.js";
import type { Event, Format, MarkedFormat, Outcome, Records } from "./types/index.js";
import { markedFormats } from "./types/index.js";

export type { Exit } from "./exit.js";
export type * from "./items.js";
export type { AgUiOptions, DecodeOptions, FollowOptions, Source };
export { openSession, sessionArguments } from "./session/index.js";
export type * from "./session/types.js";
export * from "./types/index.js";

/**
 * What each run in a stream does, in the same terms for every format. Each run has one `run_end`,
 * with its outcome. A read error is not thrown. It makes an unfinished run `incomplete`.
 *
 * @throws A `TypeError` for a wrong option, and during the loop an `Error` if the format cannot be detected.
 */
export function follow(source: Source, options: FollowOptions = {}): AsyncGenerator<Event, void> {
  validate(source, options, followChecks);
  return values(pump("events", source, options));
}

/** The outcome of each run, in the order of their starts. It is faster than `follow`, and there is at least one. */
export async function outcomes(source: Source, options: FollowOptions = {}): Promise<[Outcome, ...Outcome[]]> {
  validate(source, options, followChecks);
  return (await all(pump("outcomes", source, options))) as [Outcome, ...Outcome[]];
}

/** A stream's records, text, control lines and faults. An error in reading is thrown after the items ahead of it. */
export function decode<F extends Format = Format>(
  source: Source,
  options: DecodeOptions<F> = {},
): AsyncGenerator<Item<F>, void> {
  validate(source, options, decodeChecks);
  return values(pump("items", source, options));
}

/** Where a guest's output breaks its format, or would be lost by the real consumer. */
export async function check(source: Source, options: DecodeOptions = {}): Promise<Finding[]> {
  validate(source, options, decodeChecks);
  return all(pump("findings", source, options));
}

/** The bytes that a guest writes for one record. For `compose` and `thyme`, pass `{ marker, value }`. */
export function encode<F extends Format>(format: F, record: Records[F]): Uint8Array {
  const isMarked = (markedFormats as readonly string[]).includes(format);
  const { marker, value } = isMarked ? (record as Records[MarkedFormat]) : { marker: undefined, value: record };
  if (value === undefined) throw new TypeError(`a record of ${format} must be ${isMarked ? "{ marker, value }" : "given"}`);
  return engine.encode(String(format), marker ?? undefined, JSON.stringify(value));
}

/** The bytes of `[DONE]`, an SSE comment or a blank line. */
export function encodeControl(format: Format, control: Control): Uint8Array {
  return engine.encode_control(String(format), String(control));
}

/** The runs as AG-UI events, in a response that streams. If its client leaves, the sources are closed. */
export function agUi(source: Source, options: AgUiOptions = {}): Response {
  validate(source, options, agUiChecks);
  const client = new AbortController();
  const frames = pump("ag-ui", source, options, client.signal);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await frames.next();
      if (client.signal.aborted) return;
      if (next.done) controller.close();
      else controller.enqueue(new TextEncoder().encode(next.value));
    },
    async cancel() {
      client.abort();
      await frames.return();
    },
  });
  return new Response(body, { headers: { "content-type": "text/event-stream", "cache-control": "no-cache" } });
}

/** Each of a batch's values is followed by a comma. */
function parse<T>(batch: string): T[] {
  return JSON.parse(`[${batch.slice(0, -1)}]`) as T[];
}

async function* values<T>(batches: AsyncIterable<string>): AsyncGenerator<T, void> {
  for await (const batch of batches) {
    for (const value of parse<T>(batch)) yield value;
  }
}

async function all<T>(batches: AsyncIterable<string>): Promise<T[]> {
  const parsed: T[][] = [];
  for await (const batch of batches) parsed.push(parse(batch));
  return parsed.flat();
}
