"""Reads the OTLP exports of cases.py with PyPI's opentelemetry-proto. Usage: otlp.py CASES"""

import base64
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from google.protobuf import json_format, message
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Case:
    name: str
    statuses: list[str]
    tool_calls: int | None
    json: bytes
    protobuf: bytes


def require(holds: bool, what: str) -> None:
    if not holds:
        raise Refused(what)


def ids_to_base64(members: dict[str, Any]) -> dict[str, Any]:
    """OTLP spells ids in hex, where protobuf's own JSON has base64."""
    for key in members.keys() & {"traceId", "spanId", "parentSpanId"}:
        members[key] = base64.b64encode(bytes.fromhex(members[key])).decode()
    return members


def parse(case: Case) -> list[Span]:
    from_json = ExportTraceServiceRequest()
    try:
        request = ExportTraceServiceRequest.FromString(case.protobuf)
        for line in case.json.splitlines():
            members = json.loads(line, object_hook=ids_to_base64)
            from_json.MergeFrom(json_format.ParseDict(members, ExportTraceServiceRequest()))
    except (message.DecodeError, json_format.ParseError) as error:
        raise Refused(f"parse: {error}") from error
    require(request == from_json, "JSON and protobuf differ")
    scopes = [scope for resource in request.resource_spans for scope in resource.scope_spans]
    return [span for scope in scopes for span in scope.spans]


def attribute(span: Span, key: str) -> str | None:
    return next((it.value.string_value for it in span.attributes if it.key == key), None)


def judge(case: Case, spans: list[Span]) -> None:
    ids = {(span.trace_id, span.span_id) for span in spans}
    require(len(ids) == len(spans), "ids repeat")
    require(all(len(trace) == 16 and len(span) == 8 for trace, span in ids), "ids of wrong size")
    statuses = []
    for span in spans:
        require(0 < span.start_time_unix_nano <= span.end_time_unix_nano, "times out of order")
        if status := attribute(span, "guestwire.run.status"):
            statuses.append(status)
            is_error = span.status.code == Status.STATUS_CODE_ERROR
            require(is_error == (status != "succeeded"), "wrong status code")
        else:
            require((span.trace_id, span.parent_span_id) in ids, "parent is missing")
    # A span is written when its run ends, so runs that overlap can come in another order.
    require(sorted(statuses) == sorted(case.statuses), f"runs are {statuses}")
    calls = sum(attribute(span, "gen_ai.operation.name") == "execute_tool" for span in spans)
    require(case.tool_calls in (None, calls), f"calls are {calls}")


def show_that_checks_fail(case: Case) -> None:
    def edited(index: int, **fields: object) -> Callable[[], object]:
        spans = parse(case)
        spans[index].MergeFrom(Span(**fields))  # type: ignore[arg-type]
        return lambda: judge(case, spans)

    spans = parse(case)
    faults: list[tuple[str, Callable[[], object]]] = [
        ("parse", lambda: parse(replace(case, protobuf=case.protobuf[:-1]))),
        ("parse", lambda: parse(replace(case, json=case.json.replace(b'"kind"', b'"sort"')))),
        ("JSON and protobuf differ", lambda: parse(replace(case, json=b""))),
        ("ids repeat", edited(0, span_id=spans[1].span_id)),
        ("ids of wrong size", edited(0, span_id=b"1")),
        ("times out of order", edited(0, end_time_unix_nano=1)),
        ("wrong status code", edited(-1, status=Status(code=Status.STATUS_CODE_ERROR))),
        ("parent is missing", edited(0, parent_span_id=b"12345678")),
        ("runs are", lambda: judge(replace(case, statuses=[]), spans)),
        ("calls are", lambda: judge(replace(case, tool_calls=0), spans)),
    ]
    for expected, check in faults:
        try:
            check()
        except Refused as refusal:
            require(str(refusal).startswith(expected), f"expected '{expected}', got '{refusal}'")
        else:
            sys.exit(f"the check for '{expected}' cannot fail")


def load(folder: Path) -> Case:
    facts = json.loads((folder / "facts.json").read_bytes())
    exports = [(folder / name).read_bytes() for name in ("otlp", "otlp-proto")]
    return Case(facts["name"], facts["statuses"], facts["toolCalls"], *exports)


def main(folder: Path) -> None:
    cases = [load(path.parent) for path in sorted(folder.glob("*/otlp"))]
    show_that_checks_fail(next(it for it in cases if it.name == "pi/json-tools-1.10.0.jsonl"))
    for case in cases:
        try:
            judge(case, parse(case))
        except Refused as refusal:
            sys.exit(f"{case.name}: {refusal}")
    print(f"OTLP: {len(cases)} exports pass, as JSON and as protobuf")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
