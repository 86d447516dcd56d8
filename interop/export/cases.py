"""Exports the recordings of each outcomes.tsv, whole and cut, for ag-ui.js and otlp.py to judge.

Usage: cases.py GUESTWIRE FIXTURES OUT. Each case is a folder in OUT with a file for each target,
and `facts.json`: its name, the status of each run, and its tool calls where the table has them.
"""

import csv
import gzip
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

LONG = 500_000


@dataclass
class Case:
    name: str
    options: list[str]
    stream: bytes
    targets: tuple[str, ...] = ("ag-ui", "otlp", "otlp-proto")
    # What outcomes.tsv says. For a cut, `summary` gives the statuses.
    statuses: list[str] | None = None
    tool_calls: int | None = None


def read(fixtures: Path, name: str) -> bytes:
    plain = fixtures / "recordings" / name
    if plain.exists():
        return plain.read_bytes()
    return gzip.decompress((fixtures / "bench" / f"{name}.gz").read_bytes())


def cuts(stream: bytes) -> Iterator[tuple[str, bytes]]:
    def line_end(fraction: float) -> int:
        return stream.find(b"\n", int(len(stream) * fraction)) + 1

    yield "first tenth", stream[: len(stream) // 10]
    yield "last tenth", stream[-len(stream) // 10 :]
    yield "first lines", stream[: line_end(0.25)]
    if len(stream) < LONG:
        yield "first half", stream[: len(stream) // 2]
        yield "most lines", stream[: line_end(0.7)]
        yield "all but 3 bytes", stream[:-3]
        yield "last lines", stream[line_end(0.5) :]


def whole(fixtures: Path, row: dict[str, str]) -> Case:
    name = row["file"].removesuffix(".gz")
    flags = [] if row["flags"] == "-" else row["flags"].split()
    statuses = row["status"] if "status" in row else row["status of each run"]
    calls = row.get("calls") or row["tool calls"]
    return Case(
        name,
        ["--format", row["format"], *flags],
        read(fixtures, name),
        statuses=statuses.split(",") if statuses else [],
        tool_calls=None if calls == "-" else int(calls),
    )


def cut_cases(fixtures: Path, case: Case) -> Iterator[Case]:
    for part, cut in cuts(case.stream):
        targets = Case.targets if part == "first lines" else ("ag-ui",)
        yield Case(f"{case.name}, {part}", case.options, cut, targets)
    # A workflow's events are on stderr, so that is where a cut leaves steps open.
    if "--stderr" in case.options:
        stderr = case.options[case.options.index("--stderr") + 1]
        for part, cut in cuts(read(fixtures, stderr)):
            yield Case(f"{stderr}, {part}", case.options[:2], cut, ("ag-ui",))


def cases(fixtures: Path) -> Iterator[Case]:
    recordings = fixtures / "recordings"
    formats = set()
    for path in sorted(recordings.rglob("outcomes.tsv")):
        with path.open(encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
        # `dsh` is the example of a custom dialect, which the plain command does not have.
        for index, row in enumerate(row for row in rows if row["format"] != "dsh"):
            formats.add(row["format"])
            case = whole(fixtures, row)
            parts = list(cut_cases(fixtures, case))
            yield case
            # To save time, the rows of a folder's own table get one cut each, in turn.
            yield from parts if path.parent == recordings else [parts[index % len(parts)]]
    # No table lists it, since it has no runs of its own.
    for path in sorted(recordings.glob("claude/*.stdin.jsonl")):
        yield Case(f"claude/{path.name}", ["--format", "claude-input"], path.read_bytes())
    for name in sorted(formats):
        yield Case(f"empty {name}", ["--format", name], b"")


def export(guestwire: str, fixtures: Path, folder: Path, case: Case) -> None:
    def run(*args: str) -> bytes:
        done = subprocess.run(
            [guestwire, *args, *case.options],
            input=case.stream,
            cwd=fixtures / "recordings",
            capture_output=True,
            check=False,
        )
        if done.returncode not in ((0, 1) if args[0] == "summary" else (0,)):
            sys.exit(f"{case.name}: {args} exited with {done.returncode}: {done.stderr!r}")
        return done.stdout

    folder.mkdir(parents=True)
    for target in case.targets:
        extra = [] if target == "ag-ui" else ["--content", "--fallback-time=2026-01-01T00:00:00Z"]
        (folder / target).write_bytes(run("convert", "--to", target, *extra))
    statuses = case.statuses or [
        json.loads(line)["status"] for line in run("summary", "--json").splitlines()
    ]
    facts = {"name": case.name, "statuses": statuses, "toolCalls": case.tool_calls}
    (folder / "facts.json").write_text(json.dumps(facts))


def hard_cases(fixtures: Path) -> Iterator[Case]:
    """Runs that overlap, and a dialog before, between and after two prompts."""
    for name in ("agentctl-interleaved.ndjson", "agentctl-repeated-end.ndjson"):
        yield Case(name, [], (fixtures / "logs" / name).read_bytes())
    yield Case("two flows", [], (fixtures / "logs/flow-interleaved.log").read_bytes())
    dialog = b'{"type":"extension_ui_request","id":"u1","method":"input","title":"Name?"}\n'
    prompt = read(fixtures, "pi/json-text-1.10.0.jsonl")
    yield Case("dialogs", ["--format", "pi"], prompt.join([dialog] * 3))


def main(guestwire: str, fixtures: Path, out: Path) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            pool.submit(export, guestwire, fixtures, out / f"{number:04}", case)
            for number, case in enumerate([*cases(fixtures), *hard_cases(fixtures)])
        ]
    for job in jobs:
        job.result()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
