"""Reads rustdoc's JSON for the libraries of one workspace, and follows their re-exports."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Node = dict[str, Any]
# An item's kind, and its path where it is declared. Both are the same from every crate.
Key = tuple[str, str]


@dataclass(frozen=True)
class Crate:
    name: str
    document: Node

    def item(self, item_id: int) -> Node | None:
        item: Node | None = self.document["index"].get(str(item_id))
        return item

    def items(self, item_ids: list[int | None]) -> list[Node]:
        """Those of the items that a user may name."""
        found = (self.item(item_id) for item_id in item_ids if item_id is not None)
        return [item for item in found if item and not is_hidden(item)]

    def key(self, item_id: int) -> Key | None:
        if summary := self.document["paths"].get(str(item_id)):
            return (summary["kind"], "::".join(summary["path"]))
        # rustdoc gives no path for a private module, but a glob can re-export from it.
        item = self.item(item_id)
        return ("module", f"{self.name}::{item_id}") if item and "module" in item["inner"] else None


def kind_of(node: Node | str) -> tuple[str, Any]:
    """The name and content of one of rustdoc's enums."""
    return (node, None) if isinstance(node, str) else next(iter(node.items()))


def is_hidden(item: Node) -> bool:
    return {"other": "#[doc(hidden)]"} in item["attrs"]


class Workspace:
    """The crates whose JSON is in a folder."""

    def __init__(self, folder: Path) -> None:
        self.crates = {
            file.stem: Crate(file.stem, json.loads(file.read_bytes()))
            for file in sorted(folder.glob("*.json"))
        }
        self.declared: dict[Key, tuple[Crate, Node]] = {}
        for crate in self.crates.values():
            for item in crate.document["index"].values():
                if item["crate_id"] == 0 and (key := crate.key(item["id"])):
                    self.declared[key] = (crate, item)
        # Every path by which a user can name an item.
        self.paths: defaultdict[Key, set[str]] = defaultdict(set)
        for name in self.crates:
            self._export(("module", name), name, ancestors=())

    def is_own(self, key: Key) -> bool:
        return key[1].split("::")[0] in self.crates

    def _export(self, key: Key, path: str, ancestors: tuple[Key, ...]) -> None:
        self.paths[key].add(path)
        if key[0] == "module" and key not in ancestors:
            for name, member in self._members(key, globbed=()):
                self._export(member, f"{path}::{name}", (*ancestors, key))

    def _members(self, module: Key, globbed: tuple[Key, ...]) -> Iterator[tuple[str, Key]]:
        if module not in self.declared or module in globbed:
            return
        crate, declaration = self.declared[module]
        kind, content = kind_of(declaration["inner"])
        for item in crate.items(content["variants" if kind == "enum" else "items"]):
            use = item["inner"].get("use")
            key = crate.key(use["id"] if use else item["id"])
            if key and use and use["is_glob"]:
                yield from self._members(key, (*globbed, module))
            elif key and self._is_visible(key, item):
                yield (use or item)["name"], key

    def _is_visible(self, key: Key, item: Node) -> bool:
        if key not in self.declared:
            return not self.is_own(key)
        target = self.declared[key][1]
        # A private module is listed if something is re-exported from it.
        is_private = item is target and item["inner"].get("module", {}).get("is_stripped")
        return not is_private and not is_hidden(target)
