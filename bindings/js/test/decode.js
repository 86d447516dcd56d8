// Acts like `guestwire decode`, for `guestwire suite`.

import { stdin, stdout } from "node:process";
import { parseArgs } from "node:util";

import { decode } from "guestwire";

const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const { values } = parseArgs({
  options: { format: text, "max-bytes": text, "container-log": flag, recover: flag, "no-recover": flag },
});
const options = {
  format: values.format,
  maxBytes: values["max-bytes"] === undefined ? undefined : Number(values["max-bytes"]),
  containerLog: values["container-log"],
  recover: values["no-recover"] ? false : values.recover,
};

/** `JSON.stringify` alone would write 1e999 as null, and -0 as 0. */
function stringify(value) {
  if (Array.isArray(value)) return `[${value.map(stringify)}]`;
  if (typeof value === "object" && value) {
    return `{${Object.entries(value).map(([key, it]) => `${JSON.stringify(key)}:${stringify(it)}`)}}`;
  }
  if (typeof value !== "number") return JSON.stringify(value);
  return Object.is(value, -0) ? "-0" : String(value).replace("Infinity", "1e999");
}

for await (const item of decode(stdin, options)) stdout.write(`${stringify(item)}\n`);
