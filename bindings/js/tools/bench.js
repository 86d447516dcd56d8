// The package's speed beside `readline` with `JSON.parse`, on the long runs. Run `pack` first.

import { once } from "node:events";
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gunzipSync } from "node:zlib";

import { follow, outcomes } from "../dist/index.js";

const SIZE = 20_000_000;
const ROUNDS = 5;
const LONG_RUNS = [
  ["pi-1.10.0", "pi/long-run-1.10.0.jsonl"],
  ["pi-0.80.2", "pi/long-run-0.80.2.jsonl"],
  ["alineo", "alineo/long-run-pi1.10.0.sse"],
  ["agentctl", "agentctl/long-run.ndjson"],
];

/** @type {Array<(file: string) => Promise<unknown>>} */
const contestants = [
  async (file) => {
    const lines = createInterface({ input: createReadStream(file), crlfDelay: Infinity });
    lines.on("line", (line) => {
      if (line.startsWith("{")) JSON.parse(line);
      else if (line.startsWith("data: {")) JSON.parse(line.slice("data: ".length));
    });
    await once(lines, "close");
  },
  (file) => outcomes(createReadStream(file)),
  async (file) => {
    for await (const event of follow(createReadStream(file))) void event;
  },
];

const folder = mkdtempSync(join(tmpdir(), "guestwire-"));
console.log("| Stream | Baseline | `outcomes` | `follow` |\n|---|---|---|---|");
for (const [name, path] of LONG_RUNS) {
  const run = gunzipSync(readFileSync(new URL(`../../../fixtures/bench/${path}.gz`, import.meta.url)));
  const [file, log] = [join(folder, "log"), Buffer.concat(Array(Math.ceil(SIZE / run.length)).fill(run))];
  writeFileSync(file, log);
  const fastest = contestants.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, read] of contestants.entries()) {
      const start = performance.now();
      await read(file);
      fastest[index] = Math.min(fastest[index], performance.now() - start);
    }
  }
  const [baseline, ...ours] = fastest;
  const ratios = ours.map((time) => `${(baseline / time).toFixed(2)}x`);
  console.log(`| ${name} | ${Math.round(log.length / baseline / 1000)} MB/s | ${ratios.join(" | ")} |`);
}
rmSync(folder, { recursive: true });
