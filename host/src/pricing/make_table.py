#!/usr/bin/env python3
"""Renews table.json, the built-in prices, from releases of LiteLLM.

Usage: host/src/pricing/make_table.py

It needs pip, and only unpacks the package: none of LiteLLM's code runs.
"""

import datetime
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

PRICE_FILE = "litellm/model_prices_and_context_window_backup.json"
# LiteLLM drops retired models, which old sessions still name. Later releases override earlier ones.
RELEASES = ("litellm==1.80.0", "litellm==1.83.0", "litellm")
MAKERS = {"anthropic", "openai", "gemini", "vertex_ai-language-models"}
# Claude through Vertex and Bedrock. Bedrock's regions cost more than its global profile.
CLAUDE_ELSEWHERE = re.compile(r"(vertex_ai/|((us|eu|apac|au|jp)\.)?anthropic\.)claude-")
KEPT_KEYS = re.compile(
    r"((input|output)_cost_per_token|cache_(read|creation)_input_token_cost(_above_1hr)?)"
    r"(_above_\d+k_tokens)?(_priority|_flex|_ultrafast)?"
    r"|regional_processing_uplift_multiplier_\w+|provider_specific_entry"
)
SEARCHES, SEARCH_SIZE = "search_context_cost_per_query", "search_context_size_medium"


def download(requirement: str) -> tuple[str, dict[str, Entry]]:
    """The release's version, and its price file."""
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--only-binary", ":all:", "--dest", folder, requirement], check=True)
        wheel = next(Path(folder).iterdir())
        with zipfile.ZipFile(wheel) as archive:
            return wheel.name.split("-")[1], json.loads(archive.read(PRICE_FILE))


def is_wanted(name: str, entry: Entry) -> bool:
    """A price of 0 is that of a trial, and would make a model look free."""
    is_chat = entry.get("mode") in ("chat", "responses") and not name.startswith("ft:")
    is_ours = entry.get("litellm_provider") in MAKERS or CLAUDE_ELSEWHERE.match(name)
    return bool(is_chat and is_ours and entry.get("input_cost_per_token"))


def prices_of(entry: Entry) -> Entry:
    prices = {key: value for key, value in sorted(entry.items()) if KEPT_KEYS.fullmatch(key)}
    if SEARCH_SIZE in entry.get(SEARCHES, {}):
        prices[SEARCHES] = {SEARCH_SIZE: entry[SEARCHES][SEARCH_SIZE]}
    return prices


def add_search_prices(models: dict[str, Entry]) -> None:
    """A search costs the same with every Claude, and some of their entries leave it out."""
    claudes = [entry for name, entry in models.items() if "claude-" in name]
    (price,) = {entry[SEARCHES][SEARCH_SIZE] for entry in claudes if SEARCHES in entry}
    for entry in claudes:
        entry.setdefault(SEARCHES, {SEARCH_SIZE: price})


def main() -> None:
    versions, models = [], dict[str, Entry]()
    for version, listed in map(download, RELEASES):
        versions.append(version)
        models |= {name: entry for name, entry in listed.items() if is_wanted(name, entry)}
    add_search_prices(models)
    about = {
        "date": datetime.datetime.now(datetime.UTC).date().isoformat(),
        "source": f"model_prices_and_context_window.json of LiteLLM {', '.join(versions)}",
        "licence": "MIT, Copyright (c) 2023 Berri AI",
    }
    table = {"about": about} | {name: prices_of(entry) for name, entry in sorted(models.items())}
    lines = (
        f"{json.dumps(name)}:{json.dumps(entry, separators=(',', ':'))}"
        for name, entry in table.items()
    )
    Path(__file__).with_name("table.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
