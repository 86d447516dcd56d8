"""Gives each agent a success and a failure, and holds `guestwire run` to what the model did.

Usage: scenarios.py GUESTWIRE NODE_MODULES, inside the namespaces that run.sh makes.
"""

import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from model import Move, Refuse, Say, Shell, Tokens, serve

FOLDERS = ("HOME", "TMPDIR", "XDG_RUNTIME_DIR")
KEY = "made-up-key"
PROMPT = "How high is the tide?"
ANSWER = "The tide is at 42 cm."

# Only a shell that really ran the command can send `tide=42` back to the model.
CALL = Shell("echo tide=$((6 * 7))", Tokens(input=1100, output=70, cache_read=300, cache_write=20))
REPLY = Say(ANSWER, Tokens(input=130, output=9, cache_read=1400, cache_write=5))
REFUSAL = Refuse(401, "This key has been revoked.")
BOTH = Tokens(input=1230, output=79, cache_read=1700, cache_write=25)


@dataclass(frozen=True)
class Guest:
    format: str
    command: Sequence[str]
    environment: Mapping[str, str]


def installed(packages: Path, pattern: str) -> str:
    """The one binary that npm chose for this machine."""
    [binary] = packages.glob(pattern)
    return str(binary)


def codex_command(packages: Path, model_url: str, asks: bool) -> list[str]:
    provider = f'name="scripted", base_url="{model_url}/v1", env_key="SCRIPTED_KEY"'
    settings = [
        f"model_providers.scripted={{{provider}, request_max_retries=0, stream_max_retries=0}}",
        "model_provider=scripted",
        "model=gpt-5.5",
        "approval_policy=on-request" if asks else "approval_policy=never",
        "sandbox_mode=read-only" if asks else "sandbox_mode=danger-full-access",
        "analytics.enabled=false",
        "feedback.enabled=false",
        "check_for_update_on_startup=false",
    ]
    binary = installed(packages, "@openai/codex-linux-*/vendor/*/bin/codex")
    return [binary, *(f"--config={setting}" for setting in settings)]


def codex(packages: Path, model_url: str) -> Guest:
    command = codex_command(packages, model_url, asks=False)
    command += ["exec", "--json", "--skip-git-repo-check", PROMPT]
    return Guest("codex", command, {"SCRIPTED_KEY": KEY})


def claude(packages: Path, model_url: str) -> Guest:
    binary = installed(packages, "@anthropic-ai/claude-code-linux-*/claude")
    command = [binary, "--bare", "--print", PROMPT, "--output-format=stream-json", "--verbose"]
    command += ["--model=claude-sonnet-4-6", "--tools=Bash", "--allowed-tools=Bash"]
    return Guest("claude", command, claude_environment(model_url))


def claude_environment(model_url: str) -> Mapping[str, str]:
    return {
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": model_url,
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_TELEMETRY": "1",
    }


@dataclass(frozen=True)
class Scenario:
    agent: Callable[[Path, str], Guest]
    last_move: Move
    status: str
    tokens: Tokens | None


SCENARIOS = [
    Scenario(codex, REPLY, "succeeded", BOTH),
    # Codex reports no usage for a turn that fails.
    Scenario(codex, REFUSAL, "failed", None),
    Scenario(claude, REPLY, "succeeded", BOTH),
    # Claude calls this ending a `success`.
    Scenario(claude, REFUSAL, "failed", CALL.tokens),
]


def supervise(guestwire: str, guest: Guest) -> subprocess.CompletedProcess[str]:
    """Runs the guest with nothing of this process's environment, in a home of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: tempfile.mkdtemp(dir=scratch) for name in FOLDERS}
        options = ["--json", "--format", guest.format, "--timeout=60s"]
        return subprocess.run(
            [guestwire, "run", *options, "--", *guest.command],
            env={"PATH": "/usr/bin:/bin", **folders, **guest.environment},
            cwd=folders["HOME"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )


def check(guestwire: str, packages: Path, scenario: Scenario) -> None:
    name = f"{scenario.agent.__name__}, {scenario.status}"
    with serve([CALL, scenario.last_move]) as model:
        done = supervise(guestwire, scenario.agent(packages, model.url))

    def expect(what: str, found: object, wanted: object) -> None:
        if found != wanted:
            sys.exit(f"{done.stdout}{done.stderr}{name}: {what} is {found!r}, not {wanted!r}")

    succeeds = scenario.status == "succeeded"
    expect("the exit code", done.returncode, 0 if succeeds else 1)
    expect("the number of requests", len(model.requests), 2)
    expect("whether the command ran", "tide=42" in model.requests[1], True)

    lines = [json.loads(line) for line in done.stdout.rstrip("\n").split("\n")]
    entries = [line for line in lines if "pipe" not in line]
    expect("each run's status", [entry["status"] for entry in entries], [scenario.status])
    [entry] = entries
    expect("the answer", entry["text"], ANSWER if succeeds else None)
    expect("the cause", entry["cause"], None if succeeds else "auth")
    expect("the number of calls", (entry["tool_calls"], entry["tool_errors"]), (1, 0))
    usage = entry["usage"] or {}
    counts = {key: count for key, count in usage.items() if key != "cost" and count is not None}
    expect("the usage", counts, asdict(scenario.tokens) if scenario.tokens else {})
    expect("what has no type", [line["untyped"] for line in lines if "untyped" in line], [])
    print(f"ok: {name}")


def require_loopback_only() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("the agents must have no network but loopback; start this with run.sh")


def main(guestwire: str, packages: Path) -> None:
    require_loopback_only()
    for scenario in SCENARIOS:
        check(guestwire, packages, scenario)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
