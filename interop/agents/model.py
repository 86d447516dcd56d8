"""A scripted model on loopback that speaks OpenAI's Responses API and Anthropic's Messages API."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Event = dict[str, object]


@dataclass(frozen=True)
class Tokens:
    """What one reply costs, with guestwire's meaning: `input` leaves out the cache."""

    input: int
    output: int
    cache_read: int
    cache_write: int


@dataclass(frozen=True)
class Shell:
    """Calls the agent's shell tool."""

    command: str
    tokens: Tokens
    tool: str = "Bash"
    # Codex asks for approval only if the model wants to leave its sandbox.
    escalates: bool = False


@dataclass(frozen=True)
class Say:
    """Answers, and ends the turn."""

    text: str
    tokens: Tokens


@dataclass(frozen=True)
class Refuse:
    """Fails the request with an HTTP status."""

    status: int
    message: str


Move = Shell | Say | Refuse
# The moves in their order, or a function that chooses each from its request's body.
Script = Sequence[Move] | Callable[[str], Move]


def responses_events(move: Shell | Say, number: int) -> Iterator[Event]:
    item: Event
    if isinstance(move, Shell):
        escalation = {"sandbox_permissions": "require_escalated", "justification": "May I?"}
        options = escalation if move.escalates else {}
        arguments = json.dumps({"cmd": move.command, "login": False, **options})
        item = {"type": "function_call", "name": "exec_command", "arguments": arguments}
        item["call_id"] = f"call_{number}"
    else:
        content = [{"type": "output_text", "text": move.text}]
        item = {"type": "message", "role": "assistant", "content": content}
    tokens = move.tokens
    all_input = tokens.input + tokens.cache_read + tokens.cache_write
    cache = {"cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write}
    usage = {
        "input_tokens": all_input,
        "input_tokens_details": cache,
        "output_tokens": tokens.output,
        "total_tokens": all_input + tokens.output,
    }
    response = {"id": f"resp_{number}"}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": {"id": f"item_{number}", **item}}
    yield {"type": "response.completed", "response": {**response, "usage": usage}}


def messages_events(move: Shell | Say, number: int) -> Iterator[Event]:
    block: Event
    if isinstance(move, Shell):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": move.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": move.command})}
        stop = {"stop_reason": "tool_use", "stop_sequence": None}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": move.text}
        stop = {"stop_reason": "end_turn", "stop_sequence": None}
    tokens = move.tokens
    message: Event = {
        "model": "claude-sonnet-4-6",
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "content": [],
        "stop_reason": None,
        "stop_sequence": None,
        "usage": {
            "input_tokens": tokens.input,
            "cache_creation_input_tokens": tokens.cache_write,
            "cache_read_input_tokens": tokens.cache_read,
            "output_tokens": 1,
        },
    }
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens.output}}
    yield {"type": "message_stop"}


APIS = {"/v1/responses": responses_events, "/v1/messages": messages_events}


class Model(ThreadingHTTPServer):
    """Makes one move for each request, and keeps the requests' bodies."""

    def __init__(self, moves: Script) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.moves = moves
        self.requests: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        events = APIS.get(self.path.partition("?")[0])
        if events is None:
            return self.send_error(404)
        number = len(self.server.requests)
        self.server.requests.append(body.decode())
        moves = self.server.moves
        if callable(moves):
            move = moves(body.decode())
        else:
            move = next(iter(moves[number:]), Refuse(400, "A request too many."))
        if isinstance(move, Refuse):
            error = {"type": "error", "error": {"type": "api_error", "message": move.message}}
            return self.reply(move.status, "application/json", json.dumps(error))
        if not json.loads(body).get("stream"):
            # Claude Code tries a new model in this way, and reads only the usage.
            start = next(events(move, number))
            return self.reply(200, "application/json", json.dumps(start["message"]))
        frames = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events(move, number))
        return self.reply(200, "text/event-stream", "".join(frames))

    def reply(self, status: int, content_type: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the requests out of the script's output."""


@contextmanager
def serve(moves: Script) -> Iterator[Model]:
    with Model(moves) as model:
        threading.Thread(target=model.serve_forever).start()
        try:
            yield model
        finally:
            model.shutdown()
