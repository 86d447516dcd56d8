// What `decode` and `check` give.

import type { Format, MarkedFormat, Records } from "./types/index.js";

/** Where an item is in its stream. */
export interface Place {
  /** The line that the item starts on, from 1. */
  line: number;
  /** The byte that the item starts at, from 0. */
  offset: number;
  /** The item's size in the input, with its line ending. */
  length: number;
  /** In a container's log, the time in the line's prefix. */
  time?: string;
}

/** A record, in `value`. Where the format has markers, `marker` determines its type. */
export type RecordItem<F extends Format = Format> = Place & {
  kind: "record";
  /** Whether the record started in mid-line. */
  recovered?: true;
  /** JSON pointers to the parts of `value` that do not fit its type. `""` is all of it, as for a new `type`. */
  untyped?: string[];
} & (F extends MarkedFormat ? Records[F] : { marker?: undefined; value: Records[F] });

/** A line that is not a record. */
export interface TextItem extends Place {
  kind: "text";
  /** The line, without its line ending. */
  text: string;
}

/** `[DONE]`, an SSE comment, or a blank line. */
export type Control = "done" | "comment" | "blank";

/** A line that is for the framing alone. */
export interface ControlItem extends Place {
  kind: "control";
  control: Control;
}

/** Input that could not be read. Decoding goes on after it. */
export interface FaultItem extends Place {
  kind: "fault";
  fault: "malformed" | "truncated" | "too_long";
  /** Why the input could not be read, in words. */
  message: string;
}

/** One piece of a stream. Together the items cover every byte. */
export type Item<F extends Format = Format> = RecordItem<F> | TextItem | ControlItem | FaultItem;

/** A place where a stream breaks its format, or where a real consumer would lose part of it. */
export interface Finding {
  /** The rule's id, which never changes. */
  rule: string;
  severity: "error" | "warning";
  line: number;
  message: string;
}
