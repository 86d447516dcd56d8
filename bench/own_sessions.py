#!/usr/bin/env python3
"""Measures `guestwire stats` beside ccusage, on a folder of one agent's saved sessions.

Usage: bench/own_sessions.py GUESTWIRE CCUSAGE claude|codex|pi FOLDER

Both read a copy of the folder in a scratch home. They take turns, and the round of each with the
least CPU time counts. It needs GNU time.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import sessions
from stats import ROUNDS_WITH_CCUSAGE, daily_commands, daily_tokens, print_heading, print_row, race


def main(guestwire: str, ccusage: str, agent: str, folder: str) -> None:
    commands = daily_commands(Path(guestwire).resolve(), Path(ccusage).resolve(), agent)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        copy = shutil.copytree(folder, home / sessions.AGENTS[agent][0] / "project")
        size = sum(file.stat().st_size for file in Path(copy).rglob("*.jsonl"))
        theirs, ours = race(commands, home, ROUNDS_WITH_CCUSAGE)
    print_heading("Sessions", "ccusage", "`stats`", "Speed", "ccusage's tokens", "Those of `stats`")
    print_row(
        f"{agent}, {size / 1e6:.0f} MB",
        *(f"{part.seconds:.3f} s, {part.mebibytes:.0f} MiB" for part in (theirs, ours)),
        f"{theirs.seconds / ours.seconds:.2f}x",
        *(f"{tokens.total():,}" for tokens in daily_tokens(theirs, ours)),
    )


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[3] not in sessions.AGENTS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
