// This only has to compile. Each expected error fails the check if it goes away.

import { type claude, type Event, decode, encode, outcomes, type pi } from "guestwire";

export function describe(event: Event): string {
  // @ts-expect-error Only some events have it.
  void event.is_error;
  if (event.type === "run_end") return event.outcome.reason + (event.outcome.usage.cost ?? 0).toFixed(2);
  // @ts-expect-error There is no such type.
  return event.type === "tool_ended" ? "" : event.type;
}

for await (const item of decode("", { format: "pi" })) {
  if (item.kind === "record" && item.value.type === "tool_execution_end") {
    const end: pi.ToolExecutionEnd = item.value;
    // @ts-expect-error The key is misspelt.
    void (end.toolCallId + end.toolCalId);
  }
}
for await (const item of decode("", { format: "thyme" })) {
  if (item.kind === "record" && item.marker === "__THYME_RESULT__") void (item.value.canExec satisfies boolean);
}

encode("agentctl", { type: "tool.call", data: { callId: "c", toolName: "bash" } });
// @ts-expect-error The key is misspelt.
encode("agentctl", { type: "tool.call", data: { callId: "c", toolname: "bash" } });
encode("claude-input", {
  type: "control_response",
  response: { subtype: "success", request_id: "r", response: { behavior: "deny", message: "No." } },
});
export const misspelt: claude.Input = {
  type: "control_response",
  // @ts-expect-error The key is misspelt.
  response: { subtype: "success", request_id: "r", response: { behavior: "allow", updatedInpt: {} } },
};
// @ts-expect-error The option is misspelt.
await outcomes("", { fromat: "pi" });
