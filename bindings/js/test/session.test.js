// Sessions, with a scripted agent in a child process.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { execPath } from "node:process";
import { Readable, Writable } from "node:stream";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { openSession, sessionArguments } from "guestwire";

const start = () => spawn(execPath, [fileURLToPath(new URL("agent.js", import.meta.url))]);
const open = (options, streams = start()) => openSession("acp", streams, { folder: "/srv/pond", ...options });

test("each prompt has its own events and outcome, also through web streams", async () => {
  const child = start();
  const session = await open({}, { stdin: Writable.toWeb(child.stdin), stdout: Readable.toWeb(child.stdout) });
  const turns = ["heron", "petrel"].map((word) => [word, session.prompt(`say ${word}`)]);
  for (const [word, turn] of turns) {
    let text = "";
    for await (const event of turn) if (event.type === "text") text += event.text;
    assert.deepEqual([text, (await turn.outcome()).text], [word, word]);
  }
  assert.equal(session.id, "s1");
  await session.close();
});

test("a call is denied unless the handler allows it", async () => {
  const allowing = async (call) => call.kind === "execute" && call.args.command === "rm net";
  for (const [onApproval, chosen] of [[allowing, "allow_once"], [() => ({ deny: "No." }), "reject_once"], [undefined, "reject_once"]]) {
    const session = await open({ onApproval });
    assert.equal((await session.prompt("ask").outcome()).text, chosen);
    assert.deepEqual((await session.close()).exit, { code: 0 });
  }
});

test("an answer that the agent cannot take fails the turn", async () => {
  const session = await open({ onApproval: () => ({ args: { command: "ls" } }) });
  await assert.rejects(session.prompt("ask").outcome(), /other arguments/);
  await session.close();
});

test("a signal, a timeout, a budget and leaving the loop each end one turn", async () => {
  const controller = new AbortController();
  let withdrawn;
  const onApproval = ({ signal }) => ((withdrawn = signal), controller.abort(), new Promise(() => {}));
  const session = await open({ onApproval });
  const ending = async (turn) => [(await turn.outcome()).status, (await turn.outcome()).cause];
  assert.deepEqual(await ending(session.prompt("ask", { signal: controller.signal })), ["cancelled", "cancelled"]);
  assert.ok(withdrawn.aborted);
  assert.deepEqual(await ending(session.prompt("wait", { timeoutMs: 50 })), ["timed_out", "timeout"]);
  assert.deepEqual(await ending(session.prompt("ask", { maxToolCalls: 0 })), ["cancelled", "limit"]);
  const left = session.prompt("wait");
  for await (const event of left) if (event.type === "text") break;
  assert.deepEqual(await ending(left), ["cancelled", "cancelled"]);
  assert.equal((await session.prompt("flood").outcome()).text.length, 5000);
  await session.close();
});

test("a crash is the turn's outcome, and the session's own signal is no crash", async () => {
  const crashing = await open();
  assert.equal((await crashing.prompt("crash").outcome()).cause, "crash");
  await crashing.close();
  assert.throws(() => crashing.prompt("say more"), /gone/);

  const controller = new AbortController();
  const turn = (await open({ signal: controller.signal })).prompt("wait");
  for await (const event of turn) if (event.type === "text") controller.abort();
  assert.equal((await turn.outcome()).status, "cancelled");
});

test("a session that cannot begin says why", async () => {
  await assert.rejects(open({}, spawn(execPath, ["-e", "console.error('no key')"])), (error) => /no key/.test(error.cause.stderr));
  await assert.rejects(open({}, spawn("/no/such/agent")), /ENOENT/);
  await assert.rejects(open({ folder: undefined }), /folder/);
  await assert.rejects(open({ timeout: 1 }, {}), /no option `timeout`/);
  assert.deepEqual(sessionArguments("codex-app"), ["app-server"]);
  assert.deepEqual(sessionArguments("claude", { resume: "s1" }).slice(-2), ["--resume", "s1"]);
});
