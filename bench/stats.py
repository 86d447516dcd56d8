#!/usr/bin/env python3
"""Measures `guestwire stats` beside ccusage, and on many small logs beside one large one.

Usage: bench/stats.py GUESTWIRE CCUSAGE

The programs take turns, and the round of each with the least CPU time counts. It fails if the
tokens of any day differ. It needs GNU time, and about 2 GB in the temporary folder.
"""

import json
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import sessions

SESSION_BYTES = 200_000_000
SMALL_LOGS = [
    "pi/json-text-1.10.0.jsonl",
    "claude/text-2.1.358.jsonl",
    "codex/commands-0.177.3.jsonl",
]
LOG_COUNTS = [20_000, 200_000]
ROUNDS = 3
ROUNDS_WITH_CCUSAGE = 15
CCUSAGE_KEYS = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cache_read": "cacheReadTokens",
    "cache_write": "cacheCreationTokens",
}

Command = list[str | Path]
Tokens = Counter[tuple[str, str]]
"""By day and kind."""


class Measurement(NamedTuple):
    seconds: float
    """User and system time, on all cores."""
    mebibytes: float
    stdout: bytes


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, home: Path) -> Measurement:
    before = cpu_seconds_of_children()
    timed: Command = ["/usr/bin/time", "--format=%M", *command]
    child = subprocess.run(timed, env={"HOME": home}, cwd=home, capture_output=True, check=True)
    peak = int(child.stderr.splitlines()[-1]) / 1024
    return Measurement(cpu_seconds_of_children() - before, peak, child.stdout)


def race(commands: list[Command], home: Path, count: int = ROUNDS) -> list[Measurement]:
    rounds = [[measure(command, home) for command in commands] for _ in range(count)]
    return [min(turns) for turns in zip(*rounds, strict=True)]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def daily_commands(guestwire: Path, ccusage: Path, agent: str) -> list[Command]:
    folder, _ = sessions.AGENTS[agent]
    return [
        [ccusage, agent, "daily", "--offline", "--json", "--timezone", "UTC"],
        [guestwire, "stats", "--by", "day,model", "--json", "--timezone", "UTC", folder],
    ]


def daily_tokens(theirs: Measurement, ours: Measurement) -> tuple[Tokens, Tokens]:
    their_tokens, our_tokens = Tokens(), Tokens()
    for day in json.loads(theirs.stdout)["daily"]:
        their_tokens.update({(day["date"], kind): day[key] for kind, key in CCUSAGE_KEYS.items()})
    for group in map(json.loads, ours.stdout.splitlines()):
        our_tokens.update(
            {(group["day"], kind): group["usage"][kind] or 0 for kind in CCUSAGE_KEYS}
        )
    return their_tokens, our_tokens


def compare_with_ccusage(
    guestwire: Path, ccusage: Path, agent: str, title: str, home: Path
) -> None:
    theirs, ours = race(daily_commands(guestwire, ccusage, agent), home, ROUNDS_WITH_CCUSAGE)
    their_tokens, our_tokens = daily_tokens(theirs, ours)
    if their_tokens != our_tokens:
        raise SystemExit(f"{title}: {our_tokens - their_tokens} {their_tokens - our_tokens}")
    print_row(
        title,
        f"{len(list((home / sessions.AGENTS[agent][0]).rglob('*.jsonl'))):,}",
        f"{our_tokens.total():,}",
        *(f"{part.seconds:.2f} s, {part.mebibytes:.0f} MiB" for part in (theirs, ours)),
        f"{ours.seconds / theirs.seconds:.2f}",
    )


def compare_disputed(guestwire: Path, ccusage: Path, scratch: Path) -> None:
    """A sub-agent's file is read with its parent's."""
    print_heading("Session", "ccusage", "`stats`")
    for name in sessions.DISPUTED:
        agent, home = re.split("[-/]", name)[0], scratch / name
        folder = home / sessions.AGENTS[agent][0] / "project"
        folder.mkdir(parents=True)
        for member in {name, name.removesuffix(".child")}:
            shutil.copy(sessions.saved_session(member), folder)
        results = [measure(command, home) for command in daily_commands(guestwire, ccusage, agent)]
        print_row(f"`{name}`", *(f"{tokens.total():,}" for tokens in daily_tokens(*results)))


def write_small_logs(recording: str, count: int, home: Path) -> None:
    """Writes each log to `logs/`, and all of them to `joined`."""
    rng, pieces = random.Random(recording), sessions.template(sessions.RECORDINGS / recording)
    shutil.rmtree(home / "logs", ignore_errors=True)
    (home / "logs").mkdir()
    with (home / "joined").open("w", encoding="utf-8") as joined:
        for number in range(count):
            log = sessions.fill(pieces, sessions.renewal(timedelta(seconds=number), rng))
            (home / f"logs/{number}.jsonl").write_text(log, encoding="utf-8")
            joined.write(log)


def compare_with_one_file(guestwire: Path, recording: str, count: int, home: Path) -> None:
    write_small_logs(recording, count, home)
    read: Command = ["/bin/sh", "-c", "find logs -type f -exec cat {} + >/dev/null"]
    for name in ("summary", "stats"):
        command: Command = [guestwire, name, "--json"]
        reading, one, many = race([read, [*command, "joined"], [*command, "logs"]], home)
        print_row(
            f"{count:,} of `{recording}`",
            f"`{name}`",
            *(f"{part.seconds:.2f} s" for part in (one, reading, many)),
            f"{many.seconds / (one.seconds + reading.seconds):.2f}",
            f"{many.mebibytes:.0f} MiB",
        )


def main() -> None:
    guestwire, ccusage = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        sessions.generate(home, SESSION_BYTES)
        sessions.write(home / "long", "codex", sessions.long_codex, SESSION_BYTES)
        print_heading("Sessions", "Files", "Tokens", "ccusage", "`stats`", "Share")
        for agent in sessions.AGENTS:
            compare_with_ccusage(guestwire, ccusage, agent, agent, home)
        compare_with_ccusage(guestwire, ccusage, "codex", "codex, all long", home / "long")
        compare_disputed(guestwire, ccusage, home / "disputed")
        print_heading("Logs", "Command", "One file", "Reading", "Folder", "Ratio", "Memory")
        for recording in SMALL_LOGS:
            compare_with_one_file(guestwire, recording, LOG_COUNTS[0], home)
        compare_with_one_file(guestwire, SMALL_LOGS[-1], LOG_COUNTS[1], home)


if __name__ == "__main__":
    main()
