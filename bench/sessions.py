#!/usr/bin/env python3
"""Makes a home folder of saved sessions from the recordings, with fresh ids and dates.

Usage: bench/sessions.py HOME [MEGABYTES_OF_EACH_AGENT]

The same arguments give the same files. About one session in ten is a fork.
"""

import gzip
import json
import random
import re
import sys
import uuid
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, timezone
from functools import cache, reduce
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
RECORDINGS = FIXTURES / "recordings"
LONG_CODEX = FIXTURES / "bench/codex/long-run-0.177.3.session.jsonl.gz"
FIRST_DAY = datetime(2026, 9, 1, tzinfo=timezone.utc)
DAYS = 90
MOST_PARTS = 60
FORK_SHARE = 0.1

DISPUTED = [
    "claude/unicode-2.0.76",
    "codex/length-0.177.3",
    "codex/sigkill-0.177.3",
    "codex/subagent-0.93.0.child",
    "codex/subagent-0.177.3.child",
    "codex/subagent-v2-0.177.3.child",
    "pi/rpc-compaction-1.10.0",
    "pi-more/usage-completions-1.10.0",
]
"""Sessions with tokens that ccusage does not count. They are left out, and compared one by one."""

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?=\.\d{3}Z)"
UNIX_MILLIS = r'(?<="timestamp":)\d{13}'
UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
API_ID = r'(?<=")(?:msg|req|resp|toolu)_[0-9A-Za-z]+(?=")'
ENTRY_ID = r'(?<=[Ii]d":")[0-9a-f]{7,8}(?=")'
VARIABLE = re.compile(f"({TIME}|{UNIX_MILLIS}|{UUID}|{API_ID}|{ENTRY_ID})")

FOLDER = "<folder>"
"""Stands for the agent's folder in a file's text."""

File = tuple[str, str]
"""A path within the agent's folder, and the text."""


@cache
def template(path: Path) -> list[str]:
    """The recording in pieces. Every second one is an id or a time."""
    data = path.read_bytes()
    return VARIABLE.split((gzip.decompress(data) if path.suffix == ".gz" else data).decode())


def saved_session(name: str) -> Path:
    return RECORDINGS / f"{name}.session.jsonl"


def parse_time(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc)


def renewal(shift: timedelta, rng: random.Random) -> Callable[[str], str]:
    """Gives a function that moves a time by `shift`, and replaces an id."""
    salt = rng.getrandbits(48)

    @cache
    def fresh(old: str) -> str:
        if "_" in old:
            return f"{old}{salt:012x}"
        if ":" in old:
            return f"{parse_time(old) + shift:%Y-%m-%dT%H:%M:%S}"
        if len(old) == 13:
            return str(int(old) + shift // timedelta(milliseconds=1))
        # Only the end of an id changes, since Codex's ids sort by the time at their start.
        digits = min(len(old), 12)
        return f"{old[:-digits]}{(int(old[-digits:], 16) ^ salt) % 16**digits:0{digits}x}"

    return fresh


def fill(pieces: list[str], fresh: Callable[[str], str]) -> str:
    filled = pieces.copy()
    filled[1::2] = map(fresh, pieces[1::2])
    return "".join(filled)


def renew(paths: list[Path], start: datetime, rng: random.Random) -> list[str]:
    """The recordings as if they had been made at `start`. Ids that they share stay shared."""
    first_time = next(piece for piece in template(paths[0])[1::2] if ":" in piece)
    fresh = renewal(start - parse_time(first_time), rng)
    return [fill(template(path), fresh) for path in paths]


def new_id(rng: random.Random) -> str:
    return str(uuid.UUID(int=rng.getrandbits(128), version=4))


def starts(first: datetime, rng: random.Random) -> list[datetime]:
    """When a session was begun and resumed, and at last when it was forked."""
    return [first + timedelta(minutes=10 * part) for part in range(rng.randint(2, MOST_PARTS))]


@cache
def recordings(pattern: str, without: str = "^$") -> list[Path]:
    paths = set(RECORDINGS.glob(pattern)) - set(map(saved_session, DISPUTED))
    return sorted(path for path in paths if not re.search(without, path.name))


def claude(first: datetime, rng: random.Random) -> Iterator[File]:
    def owned_by(session: str, text: str) -> str:
        return re.sub(f'(?<="sessionId":"){UUID}', session, text)

    def part(start: datetime) -> tuple[str, list[str]]:
        path = rng.choice(recordings("claude/*.session.jsonl", r"\.agent-|forked|unknown"))
        agents = recordings(f"claude/{path.name.replace('.session', '.agent-*')}")
        text, *sub_agents = renew([path, *agents], start, rng)
        return text, sub_agents

    project, session = f"-srv-project-{rng.randrange(20)}", new_id(rng)
    *parts, (after_fork, _) = map(part, starts(first, rng))
    history = "".join(text for text, _ in parts)
    yield f"{project}/{session}.jsonl", owned_by(session, history)
    for text in (text for _, sub_agents in parts for text in sub_agents):
        agent = json.loads(text.partition("\n")[0])["agentId"]
        yield f"{project}/{session}/subagents/agent-{agent}.jsonl", owned_by(session, text)
    if rng.random() < FORK_SHARE:
        fork = new_id(rng)
        yield f"{project}/{fork}.jsonl", owned_by(fork, history + after_fork)


def codex(first: datetime, rng: random.Random) -> Iterator[File]:
    """A rollout's totals are cumulative, so recordings are not joined. One is long instead."""
    forks = [["resume-second", "fork"], ["legacy-resumed", "legacy-fork"]]
    if rng.random() < 0.002:
        paths = [LONG_CODEX]
    elif rng.random() < FORK_SHARE:
        paths = [saved_session(f"codex/{case}-0.177.3") for case in rng.choice(forks)]
    else:
        path = rng.choice(recordings("codex/*.session.jsonl", "child|fork"))
        paths = [path, *recordings(f"codex/{path.name.replace('.session', '.child.*')}")]
    return rollouts(paths, first, rng)


def long_codex(first: datetime, rng: random.Random) -> Iterator[File]:
    return rollouts([LONG_CODEX], first, rng)


def rollouts(paths: list[Path], first: datetime, rng: random.Random) -> Iterator[File]:
    for text in renew(paths, first, rng):
        thread = json.loads(text.partition("\n")[0])["payload"]["id"]
        yield f"{first:%Y/%m/%d}/rollout-{first:%Y-%m-%dT%H-%M-%S}-{thread}.jsonl", text


def pi(first: datetime, rng: random.Random) -> Iterator[File]:
    def go_on(history: str, start: datetime) -> str:
        [text] = renew([rng.choice(recordings("pi*/*.session.jsonl"))], start, rng)
        entries = text.partition("\n")[2]
        leaf = json.loads(history[history.rfind("\n", 0, -1) + 1 :])["id"] if history else None
        return history + entries.replace('"parentId":null', f'"parentId":{json.dumps(leaf)}', 1)

    def file(start: datetime, text: str, **more: str) -> File:
        session, time = new_id(rng), f"{start:%Y-%m-%dT%H:%M:%S}.000Z"
        header = {"type": "session", "version": 3, "id": session, "timestamp": time, "cwd": "/srv"}
        name = f"{project}/{re.sub('[:.]', '-', time)}_{session}.jsonl"
        return name, json.dumps(header | more, separators=(",", ":")) + "\n" + text

    project = f"--srv-project-{rng.randrange(20)}--"
    *own, forked = starts(first, rng)
    history = reduce(go_on, own, "")
    yield (parent := file(first, history))
    if rng.random() < FORK_SHARE:
        yield file(forked, go_on(history, forked), parentSession=f"{FOLDER}/{parent[0]}")


Session = Callable[[datetime, random.Random], Iterator[File]]

AGENTS: dict[str, tuple[str, Session]] = {
    "claude": (".claude/projects", claude),
    "codex": (".codex/sessions", codex),
    "pi": (".pi/agent/sessions", pi),
}


def write(home: Path, agent: str, session: Session, size: int) -> None:
    folder, rng, written = home / AGENTS[agent][0], random.Random(agent), 0
    while written < size:
        first = FIRST_DAY + timedelta(seconds=rng.randrange(DAYS * 24 * 3600))
        for relative, text in session(first, rng):
            path = folder / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            written += path.write_bytes(text.replace(FOLDER, str(folder), 1).encode())


def generate(home: Path, size: int) -> None:
    for agent, (_, session) in AGENTS.items():
        write(home, agent, session, size)


if __name__ == "__main__":
    generate(Path(sys.argv[1]).resolve(), int(sys.argv[2] if sys.argv[2:] else 200) * 1_000_000)
