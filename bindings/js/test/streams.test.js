// Live sources, wrong input, and letting go.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { env, execPath, memoryUsage } from "node:process";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { agUi, decode, encode, encodeControl, follow, outcomes } from "guestwire";

const run = readFileSync(join(env.FIXTURES, "recordings/pi/json-text-1.10.0.jsonl"));
const start = run.subarray(0, run.indexOf('{"type":"message_update"'));
const text = (bytes) => new TextDecoder().decode(bytes);

test("a child that floods stderr and is then killed has failed", async () => {
  const script = `console.log('{"type":"agent_start"}');
    process.stderr.write("x\\n".repeat(200000), () => process.kill(process.pid, "SIGKILL"))`;
  const child = spawn(execPath, ["-e", script]);
  const [outcome] = await outcomes(child.stdout, { stderr: child.stderr, exit: once(child, "close") });
  assert.deepEqual([outcome.status, outcome.cause, outcome.exit], ["failed", "crash", { signal: 9 }]);
});

test("a child that the host has stopped is cancelled or timed out, unless its run had ended", async () => {
  const timeout = AbortSignal.abort(new DOMException("", "TimeoutError"));
  for (const [output, stopped, status] of [
    [start, AbortSignal.abort(), "cancelled"],
    [start, timeout, "timed_out"],
    [start, new AbortController().signal, "failed"],
    [run, AbortSignal.abort(), "succeeded"],
  ]) {
    const [outcome] = await outcomes(output, { exit: [null, "SIGTERM"], stopped });
    assert.deepEqual([outcome.status, outcome.stopped], [status, stopped.aborted]);
  }
});

test("events come while stderr is silent, and leaving the loop closes both sources", async () => {
  const closed = [];
  const stdout = new ReadableStream({ start: (it) => it.enqueue(start), cancel: () => closed.push("stdout") });
  const stderr = new ReadableStream({ cancel: () => closed.push("stderr") });
  for await (const event of follow(stdout, { stderr })) {
    if (event.type === "prompt") break;
  }
  assert.deepEqual(closed, ["stdout", "stderr"]);
});

test("a client that leaves ends a response whose guest is silent, and destroys the guest's pipe", async () => {
  const stdout = new PassThrough();
  stdout.write(start);
  const reader = agUi(stdout, { threadId: "t1" }).body.getReader();
  assert.match(text((await reader.read()).value), /^data: {"type":"RUN_STARTED".*"threadId":"t1"/);
  await reader.cancel();
  await setImmediate();
  assert(stdout.destroyed);
});

test("an error in reading is no ending, and decode throws it after its items", async () => {
  async function* broken() {
    yield '__THYME_RESULT__{"canExec":false,"message":"m"}\n';
    throw new Error("reset");
  }
  const [outcome] = await outcomes(broken(), { format: "thyme", exit: 0 });
  assert.deepEqual([outcome.status, outcome.reason.includes("reset")], ["incomplete", true]);
  const items = decode(broken(), { format: "thyme" });
  assert.equal((await items.next()).value.kind, "record");
  await assert.rejects(items.next(), /reset/);
});

test("a wrong option is named", async () => {
  for (const [options, name] of [
    [{ format: "pie" }, /`format` must be one of .*pi/],
    [{ fromat: "pi" }, /no option `fromat`/],
    [{ maxBytes: -1 }, /`maxBytes`/],
    [{ secrets: [undefined] }, /`secrets`/],
    [{ stderr: null }, /`stderr`/],
  ]) {
    assert.throws(() => follow("", options), { name: "TypeError", message: name });
  }
  assert.throws(() => follow(null), /source/);
  await assert.rejects(outcomes([1], { format: "pi" }), /bytes or strings/);
  await assert.rejects(outcomes(run, { exit: Promise.resolve("0") }), /`exit`/);
  await assert.rejects(outcomes(run, { exit: Promise.reject(new Error("no such program")) }), /no such program/);
});

test("a secret is masked across pieces", async () => {
  const delta = (it) => encode("pi", { type: "message_update", assistantMessageEvent: { type: "text_delta", delta: it } });
  const pieces = ["say ses", "ame, sk-ant-", "0123456789"].map(delta);
  let reply = "";
  for await (const event of follow(pieces, { format: "pi", redact: true, secrets: ["sesame"] })) {
    if (event.type === "text") reply += event.text;
  }
  assert.equal(reply, "say [redacted], [redacted]");
});

test("what is encoded decodes again, lone surrogates included", async () => {
  const record = { type: "text", text: "moth \ud83e\n" };
  const items = decode([encode("alineo", record), encodeControl("alineo", "done")], { format: "alineo" });
  assert.deepEqual((await items.next()).value.value, record);
  assert.equal((await items.next()).value.control, "done");
  const result = encode("thyme", { marker: "__THYME_RESULT__", value: { canExec: false, message: "m" } });
  assert.equal(text(result), '__THYME_RESULT__{"canExec":false,"message":"m"}\n');
  assert.throws(() => encode("thyme", { canExec: false }), /marker/);
  assert.throws(() => encode("pie", record), /pie/);
});

test("memory is flat over 10,000 streams, whether or not they are read to their ends", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  async function memoryAfter(streams) {
    for (let stream = 0; stream < streams; stream++) {
      for await (const event of follow(run)) if (stream % 2 && event.type === "text") break;
    }
    await setImmediate();
    collectGarbage();
    const { external, heapUsed } = memoryUsage();
    return external + heapUsed;
  }
  const warm = await memoryAfter(200);
  const growth = (await memoryAfter(10_000)) - warm;
  assert(growth < 2 << 20, `${growth}`);
});
