// Made-up streams of Claude Code for page.js, each with something that no recording has.

/** @typedef {Record<string, unknown>} Fields */

/** @param {number} seconds */
const at = (seconds) => new Date(Date.UTC(2026, 0, 5, 9) + seconds * 1000).toISOString();

let replies = 0;

/** @param {number} seconds @param {Fields} block @param {{parent?: string, input?: number}} [options] */
function reply(seconds, block, { parent, input = 1200 } = {}) {
  const usage = { input_tokens: input, output_tokens: 30 };
  const message = { id: `m${++replies}`, role: "assistant", model: "tide-1", content: [block], usage };
  return { type: "assistant", message, parent_tool_use_id: parent ?? null, timestamp: at(seconds) };
}

/** @param {string} id @param {string} name @param {Fields} input */
const use = (id, name, input) => ({ type: "tool_use", id, name, input });

/** @param {number} seconds @param {string} id @param {string} text @param {{parent?: string, failed?: boolean}} [options] */
function result(seconds, id, text, { parent, failed = false } = {}) {
  const content = [{ type: "tool_result", tool_use_id: id, content: text, is_error: failed }];
  return { type: "user", message: { role: "user", content }, parent_tool_use_id: parent ?? null, timestamp: at(seconds) };
}

/** @param {Fields[]} records @param {number} [seconds] How long it took. Without that, the run has no ending. */
function run(records, seconds) {
  const start = { type: "system", subtype: "init", session_id: "s", model: "tide-1", written_at: at(0) };
  const ending = { type: "result", subtype: "success", is_error: false, result: "Done.", total_cost_usd: 1234.5 };
  const endings = seconds === undefined ? [] : [{ ...ending, duration_ms: seconds * 1000 }];
  return [start, ...records, ...endings].map((record) => `${JSON.stringify(record)}\n`).join("");
}

export const SHORES = ["east", "west", "north"];

/** Three sub-agents of one type, whose records alternate. */
export const parallelAgents = run(
  [
    ...SHORES.map((id) => reply(1, use(id, "Agent", { subagent_type: "scout", description: `Survey the ${id} shore` }))),
    ...[2, 4].flatMap((second) => [
      ...SHORES.map((parent) => reply(second, use(parent + second, "Read", { file_path: `${parent}-${second}.txt` }), { parent })),
      ...SHORES.map((parent) => result(second + 1, parent + second, "3.9 m", { parent })),
    ]),
    ...SHORES.map((id) => result(6, id, "Surveyed.")),
  ],
  6,
);

/**
 * Calls of a second each, with no pause between them.
 * @param {number} count @param {{slow: number, costly: number, failing: number[]}} places
 */
export function manyCalls(count, { slow, costly, failing }) {
  let clock = 0;
  const records = Array.from({ length: count }, (_, index) => {
    const [id, failed] = [`c${index}`, failing.includes(index)];
    const call = use(id, "Bash", { command: `gauge --station ${index}` });
    const asked = reply((clock += 0.2), call, { input: index === costly ? 987654 : 1200 });
    const output = `${"reading\n".repeat(60)}buoy-${index}-end\n${"reading\n".repeat(60)}${failed ? `station ${index} is offline` : "ok"}\n`;
    return [asked, result((clock += index === slow ? 90 : 0.8), id, output, { failed })];
  });
  return run(records.flat(), Math.round(clock));
}

export const LONG_PATH = `/srv/${"harbour-authority/".repeat(8)}tide_tables.py`;
const TABLE = `| ${"Station name | ".repeat(7)}\n|${"---|".repeat(7)}\n|${" 1,234,567.89 |".repeat(7)}`;
const lines = (/** @type {string[]} */ [first, last]) => [first, ..."123456789", last].join("\n");

/** A run that stops early, with an edit in two places, a coloured failure, arguments and a wide table. */
export const details = run([
  reply(1, use("e", "Edit", { file_path: LONG_PATH, old_string: lines(["a", "z"]), new_string: lines(["A", "Z"]) })),
  result(2, "e", "Edited."),
  reply(3, use("t", "Bash", { command: "pytest" })),
  result(4, "t", "\x1b[1m\x1b[31mFAILED\x1b[0m test_ebb \x1b]0;title\x07", { failed: true }),
  reply(5, use("w", "Weigh", { bins: [3, 4], unit: "kg" })),
  result(6, "w", "12 kg"),
  reply(7, { type: "text", text: `${TABLE}\n\nThe key is ghp_${"a1B2c3".repeat(6)}.` }),
]);
