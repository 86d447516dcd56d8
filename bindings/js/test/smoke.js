// Uses each function once, with only what Node, Deno and a browser all have.

export async function smoke({ agUi, check, decode, encode, follow, outcomes }) {
  const lines = [
    encode("agentctl", { type: "session.started", sessionId: "s", data: {} }),
    encode("agentctl", { type: "error", sessionId: "s", data: { message: "no credit" } }),
  ];
  const body = () => new Blob(lines).stream();
  const seen = [
    (await follow(body()).next()).value.type,
    (await outcomes(body()))[0].reason,
    (await decode(body()).next()).value.kind,
    (await check(body())).length > 0,
    (await agUi(body()).text()).includes("RUN_ERROR"),
  ].join();
  if (seen !== "run_start,no credit,record,true,true") throw new Error(seen);
  return "works";
}
