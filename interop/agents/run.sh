#!/usr/bin/env bash
# Runs the real Codex and the real Claude Code under `guestwire run`, against a scripted model.
# Needs Linux, npm, python3, unshare and ip. It installs the two agents under target/interop/.
set -euo pipefail

guestwire=$(realpath "${1:?usage: $0 GUESTWIRE_BINARY}")
here=$(cd "$(dirname "$0")" && pwd)
work=$(cd "$here/../.." && pwd)/target/interop/agents

mkdir -p "$work"
if ! cmp -s "$here/package.json" "$work/installed"; then
    cp "$here/package.json" "$work"
    npm install --prefix "$work" --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
    cp "$here/package.json" "$work/installed"
fi

# In these namespaces the agents reach only loopback, see no other process, and end with the script.
isolated() {
    PATH=$PATH:/usr/sbin:/sbin unshare --user --map-root-user --net --pid --mount-proc --kill-child \
        sh -c 'ip link set lo up && exec "$@"' sh python3 -B "$@"
}
isolated "$here/scenarios.py" "$guestwire" "$work/node_modules"
isolated "$here/schemas.py" "$guestwire" "$work/node_modules"
