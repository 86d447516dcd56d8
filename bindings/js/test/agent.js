// An ACP agent that does what its prompt says: `say TEXT`, `ask`, `wait`, `flood` or `crash`.

import { exit, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

const send = (message) => stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const update = (update) => send({ method: "session/update", params: { sessionId: "s1", update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
let prompt;
const end = (stopReason) => send({ id: prompt, result: { stopReason } });

const orders = {
  say: (text) => (say(text), end("end_turn")),
  ask() {
    const options = ["allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
    const toolCall = { toolCallId: "c1", title: "rm net", kind: "execute" };
    send({ id: 0, method: "session/request_permission", params: { sessionId: "s1", toolCall, options } });
  },
  wait: () => say("Waiting."),
  flood() {
    for (let count = 0; count < 5000; count++) say("x");
    end("end_turn");
  },
  crash: () => exit(3),
};

for await (const line of createInterface({ input: stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1 } });
  if (method === "session/new") send({ id, result: { sessionId: "s1" } });
  if (method === "session/cancel") end("cancelled");
  if (method === "session/prompt") {
    const [order, text] = params.prompt[0].text.split(" ");
    prompt = id;
    orders[order](text);
  }
  if (result?.outcome.optionId) orders.say(result.outcome.optionId);
}
