"""Takes real agents of each protocol through one session tour, and replays its recordings.

Usage: tours.py GUESTWIRE SESSION_TOUR NODE_MODULES PI, inside the namespaces that run.sh makes.
The npm package must have been built, by bindings/js/pack.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model import Move, Say, Shell, Tokens, serve
from scenarios import (
    FOLDERS,
    KEY,
    Guest,
    claude_environment,
    codex_command,
    installed,
    require_loopback_only,
)

TOKENS = Tokens(input=1000, output=100, cache_read=0, cache_write=0)
MODEL, OTHER_MODEL = "claude-sonnet-4-6", "claude-haiku-4-5"
NODE_SESSION = Path(__file__).resolve().parents[2] / "bindings/js/test/real-session.js"

# Pi has no approvals of its own.
PI_GATE = """export default (pi) => pi.on("tool_call", async (_, ctx) => {
  if (!(await ctx.ui.confirm("Run it?", "It needs approval."))) return { block: true };
});"""


def is_for_title(request: dict[str, Any]) -> bool:
    """Some agents ask for a title beside the conversation, and offer no tools then."""
    return not request.get("tools")


def obey(body: str) -> Move:
    """Does what the last prompt says, unless a tool has answered since."""
    request = json.loads(body)
    if is_for_title(request):
        return Say("A tour", TOKENS)
    messages = request.get("messages") or request["input"]
    *earlier, last = (it for it in messages if it.get("role") not in ("system", "developer"))
    content = last.get("content", "")
    texts = [content] if isinstance(content, str) else [part.get("text", "") for part in content]
    for order, _, rest in (text.strip().partition(": ") for text in reversed(texts)):
        if order == "run":
            names = (tool.get("name", "") for tool in request["tools"])
            [shell] = [name for name in names if name.lower() in ("bash", "exec_command")]
            return Shell(rest, TOKENS, shell, escalates=True)
        if order == "say":
            return Say(rest, TOKENS)
        if order == "recall":
            return Say("remembered" if rest in json.dumps(earlier) else "forgotten", TOKENS)
    return Say("Done.", TOKENS)


@dataclass(frozen=True)
class Programs:
    guestwire: str
    tour: str
    packages: Path
    pi: str


def node() -> str:
    return shutil.which("node") or sys.exit("some agents need Node")


def claude(programs: Programs, model_url: str, _home: Path) -> tuple[Guest, str]:
    binary = installed(programs.packages, "@anthropic-ai/claude-code-linux-*/claude")
    command = [binary, "--bare", f"--model={MODEL}", "--tools=Bash", "--permission-mode=default"]
    return Guest("claude", command, claude_environment(model_url)), OTHER_MODEL


def pi(programs: Programs, model_url: str, home: Path) -> tuple[Guest, str]:
    models = [{"id": MODEL}, {"id": OTHER_MODEL}]
    provider = {"baseUrl": model_url, "api": "anthropic-messages", "apiKey": KEY, "models": models}
    (home / "models.json").write_text(json.dumps({"providers": {"scripted": provider}}))
    (home / "gate.js").write_text(PI_GATE)
    command = [node(), programs.pi, "--offline", "--provider", "scripted", "--model", MODEL]
    guest = Guest("pi", [*command, "-e", "./gate.js"], {"PI_CODING_AGENT_DIR": str(home)})
    return guest, f"scripted/{OTHER_MODEL}"


def codex(programs: Programs, model_url: str, _home: Path) -> tuple[Guest, str]:
    command = codex_command(programs.packages, model_url, asks=True)
    return Guest("codex-app", command, {"SCRIPTED_KEY": KEY}), "gpt-5.4"


def claude_over_acp(programs: Programs, model_url: str, home: Path) -> tuple[Guest, str]:
    """It speaks version 2."""
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"permissions": {"defaultMode": "default"}}')
    command = [node(), installed(programs.packages, ".bin/claude-agent-acp")]
    environment = {**claude_environment(model_url), "ANTHROPIC_MODEL": MODEL}
    return Guest("acp", command, environment), "haiku"


def opencode_over_acp(programs: Programs, model_url: str, _home: Path) -> tuple[Guest, str]:
    """It speaks version 1."""
    provider = {
        "npm": "@ai-sdk/anthropic",
        "options": {"baseURL": f"{model_url}/v1", "apiKey": KEY},
        "models": {MODEL: {}, OTHER_MODEL: {}},
    }
    settings = {
        "model": f"scripted/{MODEL}",
        "enabled_providers": ["scripted"],
        "share": "disabled",
        "permission": {"bash": "ask"},
        "provider": {"scripted": provider},
    }
    unwanted = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    environment = {f"OPENCODE_DISABLE_{name}": "1" for name in unwanted}
    environment["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)
    # npm installs a second build for older processors, whose name is longer.
    binary = min(map(str, programs.packages.glob("opencode-linux-*/bin/opencode")), key=len)
    return Guest("acp", [binary, "acp"], environment), f"scripted/{OTHER_MODEL}"


def check(programs: Programs, agent: Callable[[Programs, str, Path], tuple[Guest, str]]) -> None:
    with serve(obey) as model, tempfile.TemporaryDirectory() as scratch:
        folders = {name: tempfile.mkdtemp(dir=scratch) for name in FOLDERS}
        home = Path(folders["HOME"])
        guest, other_model = agent(programs, model.url, home)

        def run(*command: str) -> subprocess.CompletedProcess[str]:
            environment = {"PATH": "/usr/bin:/bin", **folders, **guest.environment}
            return subprocess.run(
                command,
                env=environment,
                cwd=home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                check=False,
            )

        def statuses(*arguments: str) -> list[str]:
            lines = map(json.loads, run(programs.guestwire, *arguments).stdout.split("\n")[:-1])
            return [line["status"] for line in lines if "pipe" not in line]

        def expect(what: str, found: object, wanted: object) -> None:
            if found != wanted:
                shown = run(programs.guestwire, "view", "first").stdout
                sys.exit(f"{shown}{agent.__name__}: {what} is {found!r}, not {wanted!r}")

        toured = run(programs.tour, guest.format, other_model, *guest.command)
        expect("the tour's exit code", toured.returncode, 0)
        # OpenCode ends its turn at a denial, with no answer.
        denied = "failed" if agent is opencode_over_acp else "succeeded"
        first = ["succeeded"] * 3 + [denied] * 2 + ["succeeded"] * 2 + ["cancelled", "succeeded"]
        expect("the first recording", statuses("summary", "--json", "first"), first)
        expect("the second", statuses("summary", "--json", "resumed"), ["succeeded", "failed"])
        requests = map(json.loads, model.requests)
        used = {request["model"] for request in requests if not is_for_title(request)}
        changed = any(other_model.rpartition("/")[2] in name for name in used)
        expect("whether the model was changed", changed, True)

        options = ["--json", "--format", guest.format, "--approve=all", "--timeout=120s"]
        prompts = ["--prompt=say: hello", "--prompt=run: touch by-command"]
        chat = statuses("run", *options, *prompts, "--", *guest.command)
        expect("`run --prompt`", (chat, (home / "by-command").exists()), (["succeeded"] * 2, True))

        scripted = run(node(), str(NODE_SESSION), guest.format, *guest.command)
        expect("the exit code of the session in Node", scripted.returncode, 0)
    print(f"ok: a session with {agent.__name__}")


def main(programs: Programs) -> None:
    require_loopback_only()
    for agent in (claude, pi, codex, claude_over_acp, opencode_over_acp):
        check(programs, agent)


if __name__ == "__main__":
    main(Programs(sys.argv[1], sys.argv[2], Path(sys.argv[3]), sys.argv[4]))
