// Writes the TypeScript types from the flat schemas. Usage: types.js GUESTWIRE FOLDER

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";

/** @typedef {{[keyword: string]: any}} Schema */
/** @typedef {{system: string, name: string}} Origin */

const [guestwire, folder] = argv.slice(2);
const HEADING = "// Generated from the Rust declarations by tools/types.js. Do not edit.\n";

/** @param {string[]} args @returns {Schema} */
const schemaOf = (...args) => JSON.parse(execFileSync(guestwire, ["schema", ...args], { encoding: "utf8" }));

/** @param {string | undefined} doc @param {string} indent */
function comment(doc, indent) {
  const withoutLinks = doc?.replace(/\[(`[^`]+`)\](\([^)]*\))?/g, "$1").replaceAll("*/", "*\\/");
  return withoutLinks ? `${indent}/** ${withoutLinks} */\n` : "";
}

/** One system's types. */
class Module {
  /** @type {Map<string, Module>} */
  static all = new Map();
  /** @type {Map<string, string>} */
  declarations = new Map();
  /** @type {Set<string>} */
  imports = new Set();

  /** @param {string} system */
  constructor(system) {
    this.system = system;
  }

  /** @param {string} system */
  static of(system) {
    const module = Module.all.get(system) ?? new Module(system);
    Module.all.set(system, module);
    return module;
  }

  /** Declares each of a schema's types in the module of its own system. @param {Schema} root */
  add(root) {
    for (const definition of [root, ...Object.values(root.$defs)]) {
      const { system, name } = definition["x-origin"] ?? { system: this.system, name: definition.title };
      const module = system === this.system ? this : Module.of(system);
      module.declarations.set(name, module.declare(name, definition, root));
    }
  }

  /** @param {string} title @param {Schema} schema @param {Schema} root */
  declare(title, schema, root) {
    const { description, properties, oneOf } = schema;
    const heading = `${comment(description, "")}export`;
    if (oneOf) return `${heading} type ${title} =${oneOf.map((/** @type {Schema} */ it) => `\n  | ${this.type(it, root)}`).join("")};\n`;
    if (!properties) return `${heading} type ${title} = ${this.type(schema, root)};\n`;
    return `${heading} interface ${title} {\n${this.members(schema, root).join("")}}\n`;
  }

  /** @param {Schema} schema @param {Schema} root @returns {string[]} */
  members({ title, properties, required = [] }, root) {
    return Object.entries(properties).map(([key, member]) => {
      // Its schema also takes the entries of earlier releases, but this one writes every key.
      const isRequired = required.includes(key) || (this.system === "events" && title === "Outcome" && key !== "exact");
      const name = /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
      const type = this.type(member, root);
      // An event leaves out a key that has nothing to say.
      const written = this.system === "events" && properties.seq ? type.replace(/ \| null$/, "") : type;
      return `${comment(member.description, "  ")}  ${name}${isRequired ? "" : "?"}: ${written};\n`;
    });
  }

  /** @param {Schema | false} schema @param {Schema} root @returns {string} */
  type(schema, root) {
    if (schema === false) return "never";
    if (schema.$ref) return this.reference(root.$defs[schema.$ref.split("/").pop()]);
    if (schema.anyOf) return schema.anyOf.map((/** @type {Schema} */ it) => this.type(it, root)).join(" | ");
    const words = (schema.enum ?? schema.examples ?? [schema.const]).map((/** @type {string} */ it) => JSON.stringify(it));
    switch (schema.type) {
      case "string":
        // `string & {}` allows any other, and keeps the known ones in an editor's suggestions.
        return [...words, ...(schema.examples ? ["(string & {})"] : [])].join(" | ") || "string";
      case "integer":
        return "number";
      case "array":
        return `Array<${this.type(schema.items, root)}>`;
      case "object":
        if (schema.properties) return `{\n${this.members(schema, root).join("")}}`;
        return `{ [key: string]: ${this.type(schema.additionalProperties ?? {}, root)} }`;
      default:
        return schema.type ?? "unknown";
    }
  }

  /** @param {Schema} definition */
  reference(definition) {
    /** @type {Origin | undefined} */
    const origin = definition["x-origin"];
    if (!origin) return definition.title;
    if (origin.system === this.system) return origin.name;
    this.imports.add(origin.system);
    return `${origin.system}.${origin.name}`;
  }

  write() {
    const imports = [...this.imports].sort().map((it) => `import type * as ${it} from "./${it}.js";\n`);
    const declarations = [...this.declarations.keys()].sort().map((it) => this.declarations.get(it));
    writeFileSync(join(folder, `${this.system}.ts`), [HEADING + imports.join(""), ...declarations].join("\n"));
  }
}

mkdirSync(folder, { recursive: true });
const events = new Module("events");
events.add(schemaOf("--of", "event"));
events.write();

/** @type {string[]} */
const formats = schemaOf("--of", "item").properties.format.examples;
const roots = formats.map((format) => {
  const [[system], schema] = [format.split("-"), schemaOf("--format", format)];
  Module.of(system).add(schema);
  return { format, system, name: schema.title };
});
Module.all.forEach((module) => module.write());

/** @param {string[]} names */
const list = (names) => `[\n${names.map((name) => `  "${name}",\n`).join("")}] as const`;
const names = [...Module.all.keys()].sort();
writeFileSync(
  join(folder, "index.ts"),
  `${HEADING}${names.map((it) => `import type * as ${it} from "./${it}.js";\n`).join("")}
export type * from "./events.js";
export type { ${names.join(", ")} };

/** Every format of this release. */
export const formats = ${list(formats)};
export type Format = (typeof formats)[number];

/** The formats in which a marker tells a record's type. */
export const markedFormats = ${list(roots.filter((it) => it.name === "MarkedRecord").map((it) => it.format))};
export type MarkedFormat = (typeof markedFormats)[number];

/** The record of each format. */
export interface Records {
${roots.map((it) => `  "${it.format}": ${it.system}.${it.name};\n`).join("")}}
`,
);
