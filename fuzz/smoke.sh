#!/usr/bin/env bash
# Runs every target briefly with a fixed seed.
set -euo pipefail
cd "$(dirname "$0")"

cargo fuzz --version >/dev/null 2>&1 || cargo install cargo-fuzz --version 0.13.2 --locked

corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
# An optimised build takes far longer than these few runs.
CORPUS=$corpus PROFILE=dev ./run.sh all -seed=1 -runs=2000 -verbosity=0
