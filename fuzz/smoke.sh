#!/usr/bin/env bash
# Checks the fuzz crate, and runs every target briefly with a fixed seed.
set -euo pipefail
cd "$(dirname "$0")"

cargo fuzz --version >/dev/null 2>&1 || cargo install cargo-fuzz --version 0.13.2 --locked
cargo fmt --check
cargo clippy --all-targets --locked -- -D warnings

corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
# An optimised build takes far longer than these few runs.
CORPUS=$corpus PROFILE=dev ./run.sh all -seed=1 -runs=2000 -verbosity=0
