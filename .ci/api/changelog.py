"""Tells which breaks the changelog gives an upgrade step for."""

import re
from collections.abc import Collection

PATH = r"\w+(?:(?:::|\.)\w+)+"
REMOVED = "no longer holds: path "


def named_items(changelog: str) -> set[str]:
    """The code spans in those entries of the newest "Upgrading" section that give a step.

    An entry is a table's row, whose last cell is the step, or an item of a list, which gives the
    step in a sentence after its first.
    """
    newest = re.split(r"^## ", changelog, flags=re.M)[1]
    section = re.search(r"^### Upgrading$(.*?)(?=^### |\Z)", newest, re.M | re.S)
    names = set()
    for entry in re.split(r"^(?=\| |- )", section[1] if section else "", flags=re.M):
        if entry.startswith("|"):
            change, _, step = entry.splitlines()[0].strip().removesuffix("|").rpartition("|")
        else:
            change, step = entry, re.sub(r"^.*?([.:;]\s|\Z)", "", entry, count=1, flags=re.S)
        if step.strip():
            names.update(re.findall(r"`(\w+(?:::\w+)*)(?:\(\))?`", change))
    return names


def paths_in(line: str) -> list[str]:
    """The paths in a line of a listing, with the item that the line is about first."""
    owner = line.partition(" for ")[2] if " impl " in line or ">::" in line else ""
    paths = re.findall(PATH, re.sub(r"<[^<>]*>::", "::", f"{owner} {line}"))
    # A field that has only a number goes by its variant's name.
    return [re.sub(r"\.\d+$", "", path).replace(".", "::") for path in paths]


def is_named(path: str, names: Collection[str]) -> bool:
    """A member must be named with its type. A field's name also stands for its setter."""
    segments = path.split("::")
    shortest = 2 if len(segments) > 1 and segments[-2][0].isupper() else 1
    endings = ["::".join(segments[-count:]) for count in range(shortest, len(segments) + 1)]
    return any(name in names or name.replace("::with_", "::") in names for name in endings)


def unexplained(breaks: list[str], changelog: str) -> list[str]:
    """The breaks that the changelog leaves out. An item that is gone explains all that used it."""
    names = named_items(changelog)
    removed = (paths_in(line)[0] for line in breaks if line.startswith(REMOVED) and "::" in line)
    gone = [f"{path}::" for path in removed if is_named(path, names)]

    def is_explained(line: str) -> bool:
        paths = paths_in(line)
        uses_what_is_gone = any(f"{path}::".startswith(tuple(gone)) for path in paths)
        return uses_what_is_gone or any(is_named(path, names) for path in paths[:1])

    return [line for line in breaks if not is_explained(line)]
