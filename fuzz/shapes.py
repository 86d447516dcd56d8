"""Inputs that are made to cost a decoder as much as they can."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

MIB = 1 << 20
TURN_START = '{"type":"turn_start"}'


@dataclass(frozen=True)
class Shape:
    """`start`, then `unit` many times, `middle`, `closing` as many times, and `end`.

    A `#` in the unit stands for seven digits that count up.
    """

    name: str
    format: str
    unit: str
    start: str = ""
    middle: str = ""
    closing: str = ""
    end: str = "\n"
    options: tuple[str, ...] = ()

    def count_for(self, size: int) -> int:
        """The most units that keep the input within `size` bytes."""
        fixed = len(self.start + self.middle + self.end)
        return (size - fixed) // len(self._numbered(0) + self.closing)

    def chunks(self, count: int) -> Iterator[bytes]:
        """The input with `count` units, in pieces, so that it is never held whole."""
        yield self.start.encode()
        yield from _repeat(self.unit, count, self._numbered)
        yield self.middle.encode()
        yield from _repeat(self.closing, count, self._numbered)
        yield self.end.encode()

    def _numbered(self, number: int) -> str:
        return self.unit.replace("#", f"{number:07}")


def _repeat(text: str, count: int, numbered: Callable[[int], str]) -> Iterator[bytes]:
    batch = 1 + MIB // (len(text) or 1)
    for first in range(0, count, batch):
        numbers = range(first, min(first + batch, count))
        yield ("".join(map(numbered, numbers)) if "#" in text else text * len(numbers)).encode()


TOOL_CALLS = Shape(
    "tool calls never ended",
    "pi",
    '{"type":"tool_execution_start","toolCallId":"#"}\n',
    start='{"type":"agent_start"}\n',
)


def _agentctl(kind: str, session: str, data: str = "{}") -> str:
    time = "2026-12-25T10:00:00Z"
    return f'{{"v":1,"type":"{kind}","ts":"{time}","sessionId":"{session}","data":{data}}}\n'


_STARTED = _agentctl("session.started", "#")
_BEHIND_A_KILLED_RUN = Shape(
    "a million runs behind a killed one",
    "agentctl",
    _STARTED + _agentctl("session.ended", "#", '{"reason":"completed"}'),
    start=_agentctl("session.started", "killed"),
    end="",
)

# Each shape with its bound in MiB. `check` holds open runs twice, in its reader and in its checker.
MILLIONS = [
    (_BEHIND_A_KILLED_RUN, 40),
    (Shape("a million runs never ended", "agentctl", _STARTED, end=""), 64),
]

SHAPES = [
    Shape("one long string", "alineo", "x", 'data: {"type":"text","text":"', end='"}\n\n'),
    Shape("text of control characters", "pi", "\x01"),
    Shape("nothing but markers", "compose", "__WORKFLOW_EVENT__", end="{}\n"),
    Shape("nested record starts", "pi", '{"type":"turn_start","a":', end=TURN_START + "\n"),
    Shape("torn record starts", "pi", '{"a":{"b', end=TURN_START + "\n"),
    Shape("glued records", "pi", TURN_START),
    Shape("an event that never ends", "alineo", "data: [\n", end=""),
    Shape("unknown keys", "pi", ',"#":0', TURN_START[:-1], end="}\n"),
    Shape("repeated keys", "pi", ',"type":"agent_end","messages":0', '{"a":0', end="}\n"),
    Shape("tiny list elements", "pi", "0,", '{"type":"agent_end","messages":[', end="0]}\n"),
    Shape(
        "ill-typed list elements",
        "pi",
        '{"role":"assistant","api":0,"usage":{"input":"","cost":{"total":""}}},',
        '{"type":"agent_end","messages":[',
        end="0]}\n",
    ),
    Shape(
        "a deep payload",
        "compose",
        "[",
        '{"type":"agent-compose.runtime.log","payload":',
        closing="]",
        end="}\n",
    ),
    Shape("deep storage", "thyme", "[", '__THYME_STORAGE__{"a":', "-0", "]", "}\n"),
    Shape(
        "a deep session tree",
        "pi",
        '{"entry":{"type":"session_info","id":"#"},"children":[',
        '{"type":"response","command":"get_tree","success":true,"data":{"tree":[',
        closing="]}",
        end="]}}\n",
    ),
    Shape(
        "a long line in a container's log",
        "pi",
        "2026-12-25T10:00:00Z " + "x" * 16384,
        options=("--container-log",),
    ),
    TOOL_CALLS,
]

EXPORTED = [
    *SHAPES[:2],
    Shape(
        "one long result",
        "pi",
        "x",
        '{"type":"tool_execution_end","toolCallId":"c","result":{"content":[{"type":"text","text":"',
        end='"}]}}\n',
    ),
    Shape(
        "long arguments",
        "pi",
        '\\"',
        '{"type":"tool_execution_start","toolCallId":"c","args":{"a":"',
        end='"}}\n',
    ),
]

STAMP = "2026-12-25T10:00:00Z"
ENTRY_END = f'","stream":"stdout","time":"{STAMP}"}}\n'

# Logs that `check` and `summary` unwrap. To `decode` they are text, or records of no known type.
STORED_LOGS = [
    Shape("a line of one-byte CRI parts", "pi", f"{STAMP} stdout P x\n", end=""),
    Shape("a line of one-byte frames", "pi", "\x01\0\0\0\0\0\0\x01x", end=""),
    Shape("one long entry of json-file", "pi", "x", '{"log":"', end=ENTRY_END),
    Shape("a new pod on every line", "pi", '[pod/#/a] {"type":"agent_start"}\n', end=""),
    Shape("a new sidecar on every line", "pi", "[pod/#/a] x\n", end=""),
    Shape("a sidecar's line that never ends", "pi", "x", "[pod/a/b] "),
    Shape("nothing but escapes", "pi", "\x1b[0m", f"\x1b[0m{TURN_START}\n"),
]
