#!/usr/bin/env bash
# Runs the real Codex and the real Claude Code under `guestwire run`, and holds sessions with Claude Code and Pi,
# against a scripted model. Needs Linux, npm, python3, unshare and ip. It installs the first two under target/interop/.
set -euo pipefail

guestwire=$(realpath "${1:?usage: $0 GUESTWIRE_BINARY SESSION_TOUR PI}")
tour=$(realpath "${2:?name the example session_tour}")
pi=$(realpath "${3:?name the program of Pi}")
here=$(cd "$(dirname "$0")" && pwd)
work=$(cd "$here/../.." && pwd)/target/interop/agents

mkdir -p "$work"
if ! cmp -s "$here/package.json" "$work/installed"; then
    cp "$here/package.json" "$work"
    npm install --prefix "$work" --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
    cp "$here/package.json" "$work/installed"
fi

# In these namespaces the agents reach only loopback, see no other process, and end with the script.
# The shell stays as process 1, which must reap what an agent leaves behind.
isolated() {
    PATH=$PATH:/usr/sbin:/sbin unshare --user --map-root-user --net --pid --mount-proc --kill-child \
        sh -c 'ip link set lo up && "$@"; exit' sh python3 -B "$@"
}
isolated "$here/scenarios.py" "$guestwire" "$work/node_modules"
isolated "$here/schemas.py" "$guestwire" "$work/node_modules"
isolated "$here/tours.py" "$guestwire" "$tour" "$work/node_modules" "$pi"
