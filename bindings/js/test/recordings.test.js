// The package gives what the binary gives. GUESTWIRE and FIXTURES name the binary and the folder.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { Readable } from "node:stream";
import { test } from "node:test";
import { parseArgs } from "node:util";

import { agUi, check, decode, follow, outcomes } from "guestwire";

const recordings = join(env.FIXTURES, "recordings");
const paths = readdirSync(recordings, { recursive: true });

function binary(...args) {
  return spawnSync(env.GUESTWIRE, args, { cwd: recordings, encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
}

const lines = (text) => text.split("\n").slice(0, -1).map((line) => JSON.parse(line));

/** A file in pieces of 1 to 96 bytes, in one buffer that is refilled. */
async function* pieces(path) {
  const [bytes, buffer] = [readFileSync(join(recordings, path)), Buffer.alloc(97)];
  for (let start = 0, size = 1; start < bytes.length; start += size, size = (size * 31) % 97) {
    yield buffer.subarray(0, bytes.copy(buffer, 0, start, start + size));
  }
}

async function collect(iterable) {
  const values = [];
  for await (const value of iterable) values.push(value);
  return values;
}

/** The rows of every `outcomes.tsv`, which know the flags that a recording needs. */
const rows = paths
  .filter((path) => path.endsWith("outcomes.tsv"))
  .flatMap((path) => readFileSync(join(recordings, path), "utf8").trim().split("\n").slice(1))
  .map((row) => row.split("\t"))
  // `dsh` is the example of a custom dialect, which only a Rust program can add.
  .filter(([file, format]) => format !== "dsh" && existsSync(join(recordings, file)));

function optionsOf(format, flags) {
  const text = { type: "string" };
  const { values } = parseArgs({ args: flags, options: { stderr: text, "exit-code": text, phase: text } });
  const exit = values["exit-code"] === undefined ? undefined : Promise.resolve(Number(values["exit-code"]));
  return { format, exit, phase: values.phase, stderr: values.stderr && pieces(values.stderr) };
}

test("every listed recording gives the binary's events, outcomes and AG-UI", async () => {
  assert(rows.length > 200);
  for (const [file, format, listed] of rows) {
    const flags = listed === "-" ? [] : listed.split(" ");
    const [args, input] = [[file, "--format", format, ...flags], () => [pieces(file), optionsOf(format, flags)]];
    assert.deepEqual(await collect(follow(...input())), lines(binary("events", ...args)), file);
    assert.deepEqual(await outcomes(...input()), lines(binary("summary", "--json", ...args)), file);
    assert.equal(await agUi(...input()).text(), binary("convert", "--to=ag-ui", ...args), file);
  }
});

test("logs that are cut and joined give the binary's statuses and tokens", async () => {
  const listed = rows.filter(([, , flags]) => !flags.includes("--stderr"));
  for (const [index, [file, format]] of listed.entries()) {
    const [first, [next]] = [readFileSync(join(recordings, file)), listed.findLast((row) => row[1] === format)];
    const cut = first.subarray(0, (index * 7919) % (first.length + 1));
    const input = Buffer.concat([cut, Buffer.from("\n"), readFileSync(join(recordings, next))]);
    const args = ["summary", "--json", "--format", format, "--exit-code", "0"];
    const printed = spawnSync(env.GUESTWIRE, args, { input, encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
    assert.deepEqual(await outcomes(Readable.from([input]), { format, exit: Promise.resolve(0) }), lines(printed), file);
  }
});

test("every recording gives the binary's events, items and findings when its format is detected", async () => {
  let detected = 0;
  for (const file of paths.filter((path) => /\.(jsonl|ndjson|sse|stdout|stderr|log)$/.test(path))) {
    const items = lines(binary("decode", file));
    if (items.length === 0) {
      await assert.rejects(collect(decode(pieces(file))), /format/, file);
      continue;
    }
    detected += 1;
    assert.deepEqual(await collect(decode(pieces(file))), items, file);
    assert.deepEqual(await collect(follow(pieces(file))), lines(binary("events", file)), file);
    assert.deepEqual(await check(pieces(file)), lines(binary("check", "--json", file)), file);
  }
  assert(detected > 300);
});
