#!/usr/bin/env bash
# Runs the suite on the example decoder, and shows that the suite catches planted faults.
# Usage: check.sh PATH_OF_GUESTWIRE. It needs Python 3.10 or later.
set -euo pipefail

guestwire=$(realpath "${1:?pass the path of the guestwire binary}")
cd "$(dirname "$0")"
decoder=thyme_decoder.py
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$guestwire" suite --format thyme -- python3 "$decoder"

# Plants a fault by a sed expression. The suite must exit 1, and explain it in the given case.
plant() {
    local fault=$1 edit=$2 case=$3 explanation=$4 status=0
    sed "$edit" "$decoder" >"$work/faulty.py"
    "$guestwire" suite --filter "$case" -- python3 "$work/faulty.py" >"$work/report" || status=$?
    if [[ $status != 1 ]] || ! grep -qF -- "$explanation" "$work/report"; then
        echo "the suite did not catch a decoder that $fault (exit $status):" >&2
        cat "$work/report" >&2
        exit 1
    fi
    echo "caught: $fault"
}

plant "drops text" 's/print(json.dumps(item))/item["kind"] == "text" or &/' \
    thyme/real-cloud-noise-ansi '-{"kind":"text"'
plant "splits at U+2028" \
    's/sys.stdin.buffer/map(str.encode, &.read().decode().splitlines(keepends=True))/' \
    thyme/real-cloud-unicode 'expected "record", got "fault"'
plant "changes a value" 's/json.dumps(item)/&.replace("true", "false")/' \
    thyme/real-cloud-exec-calls 'at /value/canExec, expected true, got false'
plant "crashes" 's/^    main()/&; raise MemoryError/' thyme/record-log 'the command crashed'
plant "prints nothing" 's/print(json.dumps(item))/pass/' thyme/record-log 'expected 2 items, got 0'
