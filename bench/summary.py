#!/usr/bin/env python3
"""Measures the CPU time of `guestwire summary` beside the baseline's, and its memory.

Each long run is repeated to 60 MB for the times, and to 600 MB for the memory.
The two programs take turns, and the fastest round of each counts.
"""

import gzip
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GUESTWIRE = ROOT / "target/release/guestwire"
BASELINE = ROOT / "bench/target/release/read-once"
LONG_RUNS = [
    ("pi-1.10.0", "pi", "pi/long-run-1.10.0.jsonl"),
    ("pi-0.80.2", "pi", "pi/long-run-0.80.2.jsonl"),
    ("alineo", "alineo", "alineo/long-run-pi1.10.0.sse"),
    ("agentctl", "agentctl", "agentctl/long-run.ndjson"),
]
SIZE = 60_000_000
ROUNDS = 25


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Gives the command's CPU time in ms, and its peak memory in MiB.

    Linux counts the memory of this script at the fork too, so the peak is an upper bound.
    """
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024


def repeat(run: bytes, size: int, log: Path) -> None:
    with log.open("wb") as file:
        file.writelines(run for _ in range(size // len(run)))


def main() -> None:
    for folder in (ROOT, ROOT / "bench"):
        subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=folder, check=True)
    print("| Log | Baseline | `summary` | Share | Peak memory at 600 MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        for name, wire_format, path in LONG_RUNS:
            run = gzip.decompress((ROOT / f"fixtures/bench/{path}.gz").read_bytes())
            ours: list[str | Path] = [GUESTWIRE, "summary", "--format", wire_format, log]
            theirs: list[str | Path] = [BASELINE, "baseline", wire_format, log]
            repeat(run, SIZE, log)
            rounds = [(measure(theirs)[0], measure(ours)[0]) for _ in range(ROUNDS)]
            baseline, summary = (min(times) for times in zip(*rounds, strict=True))
            repeat(run, 10 * SIZE, log)
            times = f"{baseline:.0f} ms | {summary:.0f} ms | {summary / baseline:.2f}"
            print(f"| {name} | {times} | {measure(ours)[1]:.0f} MiB |")


if __name__ == "__main__":
    main()
