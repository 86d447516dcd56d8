// Holds the AG-UI exports of cases.py to the official schemas and verifier. Usage: ag-ui.js CASES

import assert from "node:assert/strict";
import console from "node:console";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";

import { verifyEvents } from "@ag-ui/client";
import { EventSchema } from "@ag-ui/core/schemas";
import { from, lastValueFrom, toArray } from "rxjs";

/** @typedef {import("@ag-ui/core").BaseEvent} Event */
/** @typedef {{name: string, statuses: string[], toolCalls: number | null, body: string}} Case */

/** @param {string} body @returns {Event[]} */
function parse(body) {
  const frames = body.split("\n\n");
  assert(frames.pop() === "" && frames.every((it) => /^data: .*$/.test(it)), "bad framing");
  return frames.map((frame) => JSON.parse(frame.slice("data: ".length)));
}

/** The status that an event ends a run with, if it does. @param {Event} event @returns {unknown[]} */
function ending(event) {
  if (event.type === "RUN_ERROR") return [event.code];
  if (event.type !== "RUN_FINISHED") return [];
  const { type } = /** @type {{type: string}} */ (event.outcome);
  return [type === "success" ? "succeeded" : type];
}

/** @param {Case} facts @param {Event[]} events */
async function judge({ statuses, toolCalls }, events) {
  for (const event of events) {
    const { error } = EventSchema.safeParse(event);
    assert(!error, `schema: ${error?.message}`);
  }
  await lastValueFrom(from(events).pipe(verifyEvents(), toArray())).catch((error) => {
    assert.fail(`verifier: ${error.message}`);
  });

  // The verifier accepts a run with no start, no ending or two, and an error that leaves things open.
  const bounds = events.flatMap((it) => (it.type === "RUN_STARTED" ? ["started"] : ending(it)));
  // A question after a run has a run of its own, which is no verdict.
  const verdicts = bounds.join().replaceAll(",started,interrupt", "");
  const expected = statuses.flatMap((status) => ["started", status]);
  assert.equal(verdicts, expected.join(), `runs: ${bounds}`);
  let open = 0;
  for (const event of events) {
    if (ending(event).length > 0) assert(open === 0, "left open");
    else if (/_START$|^(STEP|SUBAGENT)_STARTED$/.test(event.type)) open += 1;
    else if (/_END$|^(STEP|SUBAGENT)_(FINISHED|ERROR)$/.test(event.type)) open -= 1;
  }
  const calls = events.filter((it) => it.type === "TOOL_CALL_START").length;
  assert(calls === (toolCalls ?? calls), `calls: ${calls}`);
}

/** @param {Case} failed A run that ends in `RUN_ERROR`, with text before it. */
async function showThatChecksFail(failed) {
  const events = parse(failed.body);
  /** @param {string} type */
  const without = (type) => events.filter((it) => it.type !== type);
  /** @type {[RegExp, Event[]][]} */
  const faults = [
    [/^schema/, events.map((it) => ({ ...it, threadId: undefined }))],
    [/^verifier/, without("TEXT_MESSAGE_START")],
    [/^runs/, without("RUN_ERROR")],
    [/^left open/, without("TEXT_MESSAGE_END")],
  ];
  for (const [message, faulty] of faults) await assert.rejects(judge(failed, faulty), { message });
  await assert.rejects(judge({ ...failed, toolCalls: 9 }, events), { message: /^calls/ });
  assert.throws(() => parse(failed.body.trimEnd()), { message: /^bad framing/ });
}

/** @type {Case[]} */
const cases = readdirSync(argv[2]).map((folder) => {
  /** @param {string} file */
  const read = (file) => readFileSync(join(argv[2], folder, file), "utf8");
  return { ...JSON.parse(read("facts.json")), body: read("ag-ui") };
});

const failed = cases.find((it) => it.name === "alineo/pi-exited-pi1.10.0.sse");
assert(failed);
await showThatChecksFail(failed);
for (const it of cases) {
  try {
    await judge(it, parse(it.body));
  } catch (cause) {
    throw new Error(it.name, { cause });
  }
}
console.log(`AG-UI: ${cases.length} exports pass`);
