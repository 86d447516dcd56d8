"""Holds our types to the official schemas of ACP and of Codex's app-server.

It makes examples of every method's parameters and results from the schemas: with each alternative,
with the required fields alone, and with all fields. guestwire must give each of them a type.

Usage: schemas.py GUESTWIRE NODE_MODULES, inside the namespaces that run.sh makes.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scenarios import installed

Schema = Any
# Version 2 lets a reason to stop be any string, and one that we do not know is rightly untyped.
SCALARS = {"string": "end_turn", "integer": 1, "number": 1.5, "boolean": True, "null": None}


@dataclass(frozen=True)
class Examples:
    definitions: dict[str, Schema]
    with_optional_fields: bool

    def of(self, schema: Schema, inside: tuple[str, ...] = ()) -> list[Any]:
        """Values that show each alternative once. It is empty where a type contains itself."""
        if schema is True:
            return [{}]
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            return [] if name in inside else self.of(self.definitions[name], (*inside, name))
        if "const" in schema or "enum" in schema:
            return list(schema.get("enum") or [schema["const"]])
        parts = [self.of(part, inside) for part in schema.get("allOf", [])]
        if choices := schema.get("oneOf") or schema.get("anyOf"):
            known = [choice for choice in choices if not is_for_later_versions(choice, choices)]
            parts.append([value for choice in known for value in self.of(choice, inside)])
        if not parts or "properties" in schema:
            kinds = schema.get("type", "object")
            kinds = [kinds] if isinstance(kinds, str) else kinds
            parts.append([value for kind in kinds for value in self.of_kind(kind, schema, inside)])
        return [merge(row) for row in side_by_side(parts)]

    def of_kind(self, kind: str, schema: Schema, inside: tuple[str, ...]) -> list[Any]:
        if kind == "array":
            return [[value] for value in self.of(schema.get("items", True), inside)] or [[]]
        if kind != "object":
            return [SCALARS[kind]]
        fields = {
            key: self.of(field, inside)
            for key, field in schema.get("properties", {}).items()
            if self.with_optional_fields or key in schema.get("required", [])
        }
        fields = {key: values for key, values in fields.items() if values}
        rows = side_by_side(list(fields.values()))
        return [dict(zip(fields, row, strict=True)) for row in rows]


def is_for_later_versions(choice: Schema, choices: list[Schema]) -> bool:
    """An open set ends with a case that takes every other tag or string."""
    is_any_string = choice.get("type") == "string" and not {"const", "enum"} & choice.keys()
    return "not" in choice or (is_any_string and any("const" in other for other in choices))


def side_by_side(columns: list[list[Any]]) -> list[list[Any]]:
    if not all(columns):
        return []
    height = max(map(len, columns), default=1)
    return [[column[row % len(column)] for column in columns] for row in range(height)]


def merge(parts: list[Any]) -> object:
    if all(isinstance(part, dict) for part in parts):
        return {key: value for part in parts for key, value in part.items()}
    return parts[0]


@dataclass(frozen=True)
class Method:
    name: str
    definitions: dict[str, Schema]
    params: Schema
    # `None` for a notification, and where the schema does not name the result.
    result: Schema | None
    is_request: bool

    def examples(self, schema: Schema) -> list[Any]:
        both = (Examples(self.definitions, is_full) for is_full in (False, True))
        return [value for examples in both for value in examples.of(schema)]

    def messages(self) -> Iterator[dict[str, Any]]:
        id_ = {"id": 1} if self.is_request else {}
        requests = [{**id_, "method": self.name, "params": it} for it in self.examples(self.params)]
        yield from requests
        for result in self.examples(self.result) if self.result else []:
            yield from (requests[0], {"id": 1, "result": result})


def acp_methods(path: Path) -> Iterator[Method]:
    definitions = json.loads(path.read_text())["$defs"]
    for name, schema in definitions.items():
        if "x-method" in schema and not name.endswith("Response"):
            is_request = name.endswith("Request")
            result = definitions.get(name.removesuffix("Request") + "Response")
            yield Method(schema["x-method"], definitions, schema, result, is_request)


def codex_methods(folder: Path) -> Iterator[Method]:
    for side in ("ClientRequest", "ClientNotification", "ServerRequest", "ServerNotification"):
        schema = json.loads((folder / f"{side}.json").read_text())
        for message in schema["oneOf"]:
            [name] = message["properties"]["method"]["enum"]
            params = message["properties"].get("params", True)
            definitions, result = schema.get("definitions", {}), None
            stem = "" if params is True else params.get("$ref", "").rpartition("/")[2]
            for file in folder.rglob(stem.removesuffix("Params") + "Response.json"):
                result = json.loads(file.read_text())
                definitions = definitions | result.get("definitions", {})
            yield Method(name, definitions, params, result, side.endswith("Request"))


def faults(guestwire: str, format_: str, methods: list[Method]) -> set[str]:
    messages = [(method.name, message) for method in methods for message in method.messages()]
    text = "".join(json.dumps(message) + "\n" for _, message in messages)

    def run(*command: str) -> list[Any]:
        arguments = [guestwire, *command, "--format", format_]
        done = subprocess.run(arguments, input=text, capture_output=True, text=True, check=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    items = run("decode")
    found = {
        f"{name}: {pointer or 'the message'} has no type"
        for (name, _), item in zip(messages, items, strict=True)
        for pointer in item.get("untyped", [])
    }
    # Only a result's request gives it a type, and `check` pairs the two.
    misfits = (it for it in run("check", "--json") if it["message"].startswith("the result of"))
    print(f"{format_}: {len(methods)} methods, {len(messages)} messages")
    return found | {finding["message"] for finding in misfits}


def main(guestwire: str, packages: Path) -> None:
    found: set[str] = set()
    schemas = sorted(packages.glob("@agentclientprotocol/sdk/schema/v*/schema*.json"))
    if len(schemas) != 4:
        sys.exit(f"expected a stable and an unstable schema of two versions, not {schemas}")
    for path in schemas:
        found |= faults(guestwire, "acp", list(acp_methods(path)))
    codex = installed(packages, "@openai/codex-linux-*/vendor/*/bin/codex")
    with tempfile.TemporaryDirectory() as home:
        command = [codex, "app-server", "generate-json-schema", "--out", f"{home}/schema"]
        subprocess.run(command, env={"HOME": home}, capture_output=True, check=True)
        found |= faults(guestwire, "codex-app", list(codex_methods(Path(home, "schema"))))
    if found:
        sys.exit("\n".join(sorted(found)))
    print("ok: the official schemas")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
