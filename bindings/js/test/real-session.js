// Holds a session with a real agent. `interop/agents/tours.py` runs it in a scratch folder, against a scripted model.
// Usage: real-session.js AGENT PROGRAM [ARGUMENT]...

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { argv, cwd } from "node:process";

import { openSession, sessionArguments } from "guestwire";

const [agent, program, ...own] = argv.slice(2);
const child = spawn(program, [...own, ...sessionArguments(agent)]);
const onApproval = (call) => JSON.stringify(call.args).includes("allowed");
const session = await openSession(agent, child, { folder: cwd(), timeoutMs: 300_000, onApproval });

let text = "";
const turn = session.prompt("say: heron");
for await (const event of turn) if (event.type === "text") text += event.text;
assert.deepEqual([text, (await turn.outcome()).status], ["heron", "succeeded"]);

await session.prompt("run: touch allowed-by-node").outcome();
await session.prompt("run: touch denied-by-node").outcome();
assert.deepEqual(["allowed-by-node", "denied-by-node"].map(existsSync), [true, false]);
await session.close();
