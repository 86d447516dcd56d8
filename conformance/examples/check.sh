#!/usr/bin/env bash
# Lints the example decoder, runs the suite on it, and shows that the suite catches planted faults.
# Usage: check.sh PATH_OF_GUESTWIRE. It needs Python 3.10 or later, and installs its tools under target/.
set -euo pipefail

guestwire=$(realpath "${1:?pass the path of the guestwire binary}")
cd "$(dirname "$0")"
decoder=thyme_decoder.py
work=$(realpath -m "../../target/example-decoder")
tools=(ruff==0.17.8 mypy==2.5.0)

if [[ $(cat "$work/tools" 2>/dev/null) != "${tools[*]}" ]]; then
    python3 -m venv --clear "$work"
    "$work/bin/pip" install --quiet --disable-pip-version-check "${tools[@]}"
    echo "${tools[*]}" >"$work/tools"
fi
ruff=(--no-cache --line-length 100 --target-version py310)
"$work/bin/ruff" format "${ruff[@]}" --check "$decoder"
"$work/bin/ruff" check "${ruff[@]}" --select B,E,F,I,SIM,UP "$decoder"
"$work/bin/mypy" --strict --cache-dir "$work/mypy-cache" "$decoder"

"$guestwire" suite --format thyme -- "$work/bin/python" "$decoder"

# Plants a fault by a sed expression. The suite must exit 1, and explain it in the given case.
plant() {
    local fault=$1 edit=$2 case=$3 explanation=$4 status=0
    sed "$edit" "$decoder" >"$work/faulty.py"
    "$guestwire" suite --filter "$case" -- "$work/bin/python" "$work/faulty.py" >"$work/report" || status=$?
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
