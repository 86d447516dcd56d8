#!/usr/bin/env python3
"""Measures a release `guestwire` on hostile input, and fails if a bound is broken.

Usage: limits.py BINARY. Needs Linux, GNU time, prlimit and valgrind.
"""

import gzip
import itertools
import json
import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from shapes import EXPORTED, MIB, MILLIONS, SHAPES, STORED_LOGS, TOOL_CALLS, TURN_START, Shape

COMMANDS = ("decode", "check", "summary")
LONG_RUN = Path(__file__).parent.parent / "fixtures/bench/pi/long-run-1.10.0.jsonl.gz"

ADDRESS_SPACE = 2048 * MIB
CPU_SECONDS = 300
# The default limit on a record.
FULL_SIZE = 64 * MIB
FULL_SIZE_THYME = 128 * MIB
FULL_SIZE_PEAK_MIB = 768
# Instructions are counted at this size and at ten times it.
COUNTED_SIZE = 400_000
MAX_GROWTH = 12.0


def run(
    command: list[str], chunks: Iterable[bytes], read_size: int, output: Path | None = None
) -> None:
    """Runs `command` on `chunks`, with at most `read_size` bytes in each of its reads."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with ours, open(output or "/dev/null", "wb") as stdout:
        with theirs:
            child = subprocess.Popen(command, stdin=theirs.fileno(), stdout=stdout)
        try:
            for chunk in chunks:
                for start in range(0, len(chunk), read_size):
                    ours.send(chunk[start : start + read_size])
        except ConnectionError:
            sys.exit(f"exit {child.wait()} before the end of input: {' '.join(command)}")
    # `check` and `summary` exit 1 for what they find in the input.
    if child.wait() not in (0, 1):
        sys.exit(f"exit {child.returncode}: {' '.join(command)}")


def peak_mib(command: list[str], chunks: Iterable[bytes], output: Path | None = None) -> float:
    """The peak resident memory of `command`, under the caps."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}"]
        capped = ["prlimit", f"--as={ADDRESS_SPACE}", f"--cpu={CPU_SECONDS}"]
        run(timed + capped + command, chunks, 8192, output)
        return int(report.read()) / 1024


def instructions(command: list[str], chunks: Iterable[bytes]) -> int:
    """The instructions that `command` executes, in reads of 1 KiB."""
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts")
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--log-file=/dev/null"]
        capped = ["prlimit", f"--cpu={CPU_SECONDS}"]
        run([*capped, *valgrind, f"--cachegrind-out-file={counts}", *command], chunks, 1024)
        return int(re.findall(r"^summary: (\d+)", counts.read_text(), re.MULTILINE)[0])


def commands(binary: str, shape: Shape) -> list[list[str]]:
    return [[binary, name, "--format", shape.format, *shape.options] for name in COMMANDS]


def row(name: str, figures: list[float], bound: float) -> bool:
    """Prints one row, and tells whether it is within its bound."""
    holds = max(figures) < bound
    cells = "".join(f"{figure:9.1f}" for figure in figures)
    print(f"{name:40}{cells}{bound:9.0f}{'' if holds else '  BROKEN'}", flush=True)
    return holds


def heading(title: str, columns: tuple[str, ...] = COMMANDS) -> None:
    print(f"\n{title:40}" + "".join(f"{name:>9}" for name in (*columns, "bound")))


def large_input(binary: str, shape: Shape, count: int, bound: int, items: list[str]) -> bool:
    """One row of peaks. `items` is how the output of `decode` must start."""
    decode, *others = commands(binary, shape)
    with tempfile.NamedTemporaryFile() as output:
        peaks = [peak_mib(decode, shape.chunks(count), Path(output.name))]
        decoded = [json.loads(line) for line in itertools.islice(output, len(items))]
    kinds = [item.get("fault", item["kind"]) for item in decoded]
    if kinds != items:
        sys.exit(f"{shape.name}: decoded as {kinds}")
    peaks += [peak_mib(command, shape.chunks(count)) for command in others]
    return row(shape.name, peaks, bound)


def large_inputs(binary: str) -> Iterator[bool]:
    heading("Peak MiB")
    line = Shape("a 600 MiB line, then a record", "pi", "x", '{"a":"', end=f'"}}\n{TURN_START}\n')
    yield large_input(binary, line, 600 * MIB, 200, ["too_long", "record"])
    storage = Shape("99 MiB of storage", "thyme", "x", '__THYME_STORAGE__{"a":"', end='"}\n')
    yield large_input(binary, storage, 99 * MIB, 450, ["record"])
    event = Shape("a 600 MiB event that never ends", "alineo", "data: " + "x" * 57 + "\n", end="")
    yield large_input(binary, event, event.count_for(600 * MIB), 200, ["too_long"])

    recording = gzip.decompress(LONG_RUN.read_bytes())
    log = [recording] * (1 + 300_000_000 // len(recording))
    yield row("a 300 MB log", [peak_mib(command, log) for command in commands(binary, line)], 40)
    peaks = [peak_mib(it, TOOL_CALLS.chunks(3_000_000)) for it in commands(binary, TOOL_CALLS)]
    yield row("3 million tool calls never ended", peaks, 40)
    for shape, bound in MILLIONS:
        peaks = [peak_mib(command, shape.chunks(1_000_000)) for command in commands(binary, shape)]
        yield row(shape.name, peaks, bound)


def full_sizes(binary: str) -> Iterator[bool]:
    heading("Peak MiB at the default size limit")
    for shape in SHAPES + STORED_LOGS:
        count = shape.count_for(FULL_SIZE_THYME if shape.format == "thyme" else FULL_SIZE)
        peaks = [peak_mib(command, shape.chunks(count)) for command in commands(binary, shape)]
        yield row(shape.name, peaks, FULL_SIZE_PEAK_MIB)


def exports(binary: str) -> Iterator[bool]:
    heading("Peak MiB of `convert` at that limit", ("ag-ui", "otlp", "html"))
    for shape in EXPORTED:
        chunks = list(shape.chunks(shape.count_for(FULL_SIZE)))
        convert = [binary, "convert", "--format", shape.format, "--to"]
        targets = (["ag-ui"], ["otlp", "--content"], ["html", "--redact"])
        peaks = [peak_mib(convert + target, chunks) for target in targets]
        yield row(shape.name, peaks, FULL_SIZE_PEAK_MIB)


def growth(binary: str) -> Iterator[bool]:
    heading("Instructions at 10x the size, over 1x")
    # An empty input would overstate start-up: a command does work for it that long inputs skip.
    start_up = instructions([binary, "--version"], [])
    for shape in SHAPES + STORED_LOGS:
        count = shape.count_for(COUNTED_SIZE)
        ratios = [
            (instructions(command, shape.chunks(10 * count)) - start_up)
            / (instructions(command, shape.chunks(count)) - start_up)
            for command in commands(binary, shape)
        ]
        yield row(shape.name, ratios, MAX_GROWTH)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = sys.argv[1]
    rows = [*large_inputs(binary), *full_sizes(binary), *exports(binary), *growth(binary)]
    if not all(rows):
        sys.exit(f"{rows.count(False)} bounds are broken")


if __name__ == "__main__":
    main()
