"""Checks that the query in docs/stats.md gives the tokens of `stats`, on logs with many copies.

Usage: totals_in_sql.py GUESTWIRE
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
AGENTS = ("claude", "codex", "gemini", "opencode", "pi")


def main(guestwire: str) -> None:
    def output(*args: str | Path) -> bytes:
        return subprocess.run([guestwire, *args], capture_output=True, check=False).stdout

    (query,) = re.findall(r"(?s)```sql\n(.*?)```", (ROOT / "docs/stats.md").read_text())
    # These hold streams beside their saved sessions, forks, resumed threads and sub-agents' files.
    folders = (ROOT / "fixtures/recordings" / agent for agent in AGENTS)
    logs = [log for folder in folders for log in sorted(folder.glob("*.jsonl"))]
    logs = [log for log in logs if "stdin.jsonl" not in log.name and "long-run" not in log.name]
    events = {log: output("events", log) for log in logs}
    logs = [log for log in logs if events[log] and b'"counts_disagree"' not in events[log]]
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.write(b"".join(events[log] for log in logs + logs[::3]))
        file.flush()
        table = f"read_json('{file.name}', sample_size = -1)"
        duckdb.sql(f"CREATE VIEW events AS SELECT * FROM {table}")
        by_query = dict(duckdb.execute(query).fetchall())
    by_stats = json.loads(output("stats", "--json", *logs))["usage"]
    del by_stats["cost"]
    if by_query != by_stats:
        sys.exit(f"the query gives {by_query}, and stats {by_stats}")
    print(f"DuckDB: the query equals stats on {len(logs)} logs and their copies")


if __name__ == "__main__":
    main(sys.argv[1])
