// The WebAssembly module. It is embedded, so that every runtime and bundler loads it the same way.

import init from "./built/glue.js";
import { gzipInBase64 } from "./built/module.js";

export { Reader, Session, encode, encode_control, session_arguments } from "./built/glue.js";

const text = atob(gzipInBase64);
const packed = new Uint8Array(text.length);
for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
await init({ module_or_path: await new Response(unpacked).arrayBuffer() });
