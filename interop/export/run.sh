#!/usr/bin/env bash
# Holds `guestwire convert` to the official AG-UI and OpenTelemetry packages, and its page to two browsers.
# Needs node 22 or later, npm, python3, chromium and firefox-esr. It installs everything else under target/interop/.
set -euo pipefail

guestwire=$(realpath "${1:?usage: $0 GUESTWIRE_BINARY}")
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$root/target/interop/export
export PATH=$work/venv/bin:$work/node_modules/.bin:$PATH PYTHONDONTWRITEBYTECODE=1

# Node looks for packages beside a script, so the scripts run from a copy.
mkdir -p "$work"
cd "$work"
cp "$here"/*.{js,json,py} "$root/ruff.toml" .
cp "$root/host/templates/page.js" script.js
if ! cat "$here"/{package.json,requirements.txt} | cmp -s - installed; then
    npm install --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
    python3 -m venv venv
    venv/bin/pip install --quiet --disable-pip-version-check --only-binary :all: \
        --requirement "$here/requirements.txt"
    cat "$here"/{package.json,requirements.txt} >installed
fi

# lint GOOD BAD_SOURCE COMMAND...: COMMAND must accept GOOD, and refuse it with BAD_SOURCE added.
lint() {
    local good=$1 bad=bad.${1##*.} source=$2
    shift 2
    "$@" "$good"
    printf '%s\n' "$source" | cat "$good" - >"$bad"
    if "$@" "$bad" >/dev/null 2>&1; then
        echo "$1 accepts: $source" >&2
        exit 1
    fi
    rm "$bad"
}

lint "$here/run.sh" "cd \$1" shellcheck
lint ag-ui.js 'const unused = 1;' eslint page.js page-logs.js script.js
lint ag-ui.js 'Math.abs("1");' tsc --checkJs --noEmit --strict --skipLibCheck --module nodenext --types node page.js page-logs.js script.js
lint otlp.py 'def untyped(x): ...' ruff check --quiet cases.py
lint otlp.py 'x=1' ruff format --quiet --check cases.py
lint otlp.py 'x: int = ""' mypy --strict --no-error-summary cases.py

rm -rf cases
venv/bin/python cases.py "$guestwire" "$root/fixtures" cases
node ag-ui.js cases
venv/bin/python otlp.py cases
node page.js "$guestwire" "$root/fixtures" screenshots
