#!/usr/bin/env python3
"""Fails if a crate's files import each other in a circle, or one system's imports another's."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CRATES = (
    "bench",
    "bindings/js/wasm",
    "cli",
    "codecs",
    "conformance",
    "fixtures",
    "fuzz",
    "host",
    "protocol",
    "protocol/derive",
)
SYSTEMS = PROJECT / "host" / "src" / "systems"
DEFINITION = re.compile(
    r"^(?:pub\S* )?(?:async |const )?(?:struct|enum|trait|fn|const|static|type) (\w+)", re.M
)
IMPORT = re.compile(r"^\s*(?:pub\S* )?use ((?:crate|super)(?:::[a-z_]+)*)(?:::([^;]+))?;", re.M)


def module_of(file: Path) -> Path:
    return file.parent if file.stem in ("mod", "lib", "main") else file.with_suffix("")


def resolve(root: Path, file: Path, path: str) -> Path:
    module = module_of(file)
    for part in path.split("::"):
        module = {"crate": root, "super": module.parent}.get(part, module / part)
    return module


def imported_files(root: Path, file: Path, definitions: dict[Path, set[str]]) -> set[Path]:
    """The files that define what `file` imports, whichever module passes it on."""
    found: set[Path] = set()
    source = file.read_text().split("#[cfg(test)]")[0]
    for path, names in IMPORT.findall(source):
        module = resolve(root, file, path)
        wanted = set(re.findall(r"\w+", names))
        if not wanted and not (module.is_dir() or module.with_suffix(".rs").exists()):
            module, wanted = module.parent, {module.name}
        below = [other for other in definitions if module_of(other).is_relative_to(module)]
        for name in wanted:
            owners = [other for other in below if name in definitions[other]]
            # Of several items with one name, a module passes on the nearest.
            nearest = min((len(module_of(owner).parts) for owner in owners), default=0)
            found.update(owner for owner in owners if len(module_of(owner).parts) == nearest)
    return found - {file}


def system_of(file: Path) -> str | None:
    if not file.is_relative_to(SYSTEMS):
        return None
    name = file.relative_to(SYSTEMS).with_suffix("").parts[0]
    return None if name in ("mod", "shared") else name


def problems(root: Path) -> Iterator[str]:
    definitions = {file: set(DEFINITION.findall(file.read_text())) for file in root.rglob("*.rs")}
    if not definitions:
        yield f"{root} has no source"
    imports = {file: imported_files(root, file, definitions) for file in definitions}
    for file, others in imports.items():
        for other in others:
            if system_of(other) not in (None, system_of(file)):
                yield f"{file} imports {other}; what two systems share belongs in shared/"
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        circle = (str(file.relative_to(PROJECT)) for file in error.args[1])
        yield "these import in a circle: " + " <- ".join(circle)


def main() -> None:
    found = [problem for crate in CRATES for problem in problems(PROJECT / crate / "src")]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
