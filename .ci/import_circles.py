#!/usr/bin/env python3
"""Fails if files under host/src import each other in a circle, or a dialect imports another's."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent / "host" / "src"
DEFINITION = re.compile(
    r"^(?:pub\S* )?(?:async )?(?:struct|enum|trait|fn|const|static|type) (\w+)", re.M
)
IMPORT = re.compile(r"^\s*(?:pub\S* )?use ((?:crate|super)(?:::[a-z_]+)*)(?:::([^;]+))?;", re.M)


def module_of(file: Path) -> Path:
    return file.parent if file.stem in ("mod", "lib") else file.with_suffix("")


def resolve(file: Path, path: str) -> Path:
    module = module_of(file)
    for part in path.split("::"):
        module = {"crate": ROOT, "super": module.parent}.get(part, module / part)
    return module


def imported_files(file: Path, definitions: dict[Path, set[str]]) -> set[Path]:
    """The files that define what `file` imports, whichever module passes it on."""
    found = set()
    source = file.read_text().split("#[cfg(test)]")[0]
    for path, names in IMPORT.findall(source):
        module = resolve(file, path)
        wanted = set(re.findall(r"\w+", names))
        if not wanted and not (module.is_dir() or module.with_suffix(".rs").exists()):
            module, wanted = module.parent, {module.name}
        for other, defined in definitions.items():
            if module_of(other).is_relative_to(module) and defined & wanted:
                found.add(other)
    return found - {file}


def system_of(file: Path) -> str | None:
    folder, *rest = file.relative_to(ROOT).with_suffix("").parts
    return rest[0] if folder == "systems" and rest[0] not in ("mod", "shared") else None


def main() -> None:
    definitions = {file: set(DEFINITION.findall(file.read_text())) for file in ROOT.rglob("*.rs")}
    imports = {file: imported_files(file, definitions) for file in definitions}
    for file, others in imports.items():
        for other in others:
            if system_of(other) not in (None, system_of(file)):
                sys.exit(f"{file} imports {other}; what two systems share belongs in shared/")
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        sys.exit("these import in a circle: " + " <- ".join(map(str, error.args[1])))


if __name__ == "__main__":
    main()
