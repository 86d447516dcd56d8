#!/usr/bin/env bash
# Seeds the corpus from the recordings, and fuzzes on the stable toolchain.
# Usage: run.sh TARGET|all [LIBFUZZER OPTION...]
set -euo pipefail
cd "$(dirname "$0")"

targets=${1:?name a target, or all}
shift
[[ $targets != all ]] || targets=$(cargo fuzz list)
corpus=${CORPUS:-corpus}
profile=${PROFILE:-release}

cargo run --quiet --example seed -- "$corpus"
for target in $targets; do
    mkdir -p "$corpus/$target"
    # Sanitizers need nightly, and would find little: the libraries forbid unsafe code.
    # Tracing each comparison is slow, and the dictionary already has the words that tracing would find.
    # The entropic schedule would take most of the time, since the targets have so many branches.
    cargo fuzz run --sanitizer none --no-trace-compares "--$profile" --debug-assertions \
        "$target" "$corpus/$target" -- \
        -dict="$corpus/dictionary" -entropic=0 -max_len=2048 -timeout=10 -print_final_stats=1 "$@"
done
