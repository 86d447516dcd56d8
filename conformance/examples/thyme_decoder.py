#!/usr/bin/env python3
"""A decoder of the `thyme` format that shares no code with guestwire.

It follows docs/formats/README.md and docs/formats/thyme.md. To test it:

    guestwire suite --format thyme -- python3 thyme_decoder.py
"""

import argparse
import codecs
import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import NoReturn

Item = dict[str, object]

MARKER = re.compile(r"__THYME_[A-Z0-9_]{1,64}?__")
KNOWN_MARKER = re.compile(rb"__THYME_(CALLBACKS|LOG|RESULT|STORAGE|STATS)__")
# What can be left unread when JSON stops inside a word, a number or an escape.
TOKEN_START = re.compile(r"|t(ru?)?|f(a(ls?)?)?|n(ul?)?|[-.]|[eE][+-]?|\\?u[0-9a-fA-F]{0,4}")


def refuse_constant(name: str) -> NoReturn:
    """Python would read NaN and Infinity, which are not JSON."""
    raise ValueError(name)


def is_unfinished(error: ValueError) -> bool:
    """Whether more input could have made it JSON."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    rest = error.doc[error.pos :]
    return error.msg.startswith("Unterminated") or TOKEN_START.fullmatch(rest) is not None


def classify(content: bytes, *, input_ended: bool) -> Item:
    """What a line is, without its ending."""
    text = content.decode("utf-8", errors="replace")
    if not text:
        return {"kind": "control", "control": "blank"}
    marker = MARKER.match(text)
    if marker is None:
        return {"kind": "text", "text": text}
    try:
        value = json.loads(text[marker.end() :], parse_constant=refuse_constant)
    except ValueError as error:
        fault = "truncated" if input_ended and is_unfinished(error) else "malformed"
        return {"kind": "fault", "fault": fault}
    return {"kind": "record", "marker": marker[0], "value": value}


def find_glued(content: bytes) -> tuple[int, Item] | None:
    """The record that starts in mid-line and ends the line, with where it starts."""
    for marker in KNOWN_MARKER.finditer(content, 1):
        item = classify(content[marker.start() :], input_ended=False)
        if item["kind"] == "record":
            return marker.start(), item | {"recovered": True}
    return None


def decode(lines: Iterable[bytes], *, max_bytes: int, recover: bool) -> Iterator[Item]:
    """The items of a stream that is cut after each LF."""
    offset = 0
    for number, line in enumerate(lines, start=1):
        bom = len(codecs.BOM_UTF8) if offset == 0 and line.startswith(codecs.BOM_UTF8) else 0
        content = re.sub(rb"\r?\n\Z", b"", line[bom:])
        pieces: list[tuple[Item, int]]
        if len(content) > max_bytes:
            pieces = [({"kind": "fault", "fault": "too_long"}, len(line))]
        else:
            item = classify(content, input_ended=not line.endswith(b"\n"))
            pieces = [(item, len(line))]
            if recover and item["kind"] != "record" and (glued := find_glued(content)):
                start, record = glued
                before = classify(content[:start], input_ended=False)
                pieces = [(before, bom + start), (record, len(line) - bom - start)]
        for item, length in pieces:
            yield item | {"line": number, "offset": offset, "length": length}
            offset += length


def main() -> None:
    parser = argparse.ArgumentParser(description="Decodes Thyme's markers from stdin.")
    parser.add_argument("--format", choices=["thyme"], required=True)
    parser.add_argument("--max-bytes", type=int, default=128 << 20)
    parser.add_argument("--recover", action=argparse.BooleanOptionalAction, default=False)
    args = parser.parse_args()
    # Read as bytes: a text reader would split at CR, and offsets count bytes.
    lines = sys.stdin.buffer
    for item in decode(lines, max_bytes=args.max_bytes, recover=args.recover):
        print(json.dumps(item))


if __name__ == "__main__":
    main()
