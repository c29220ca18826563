"""A stand-in for the Claude API on the loopback interface. It rejects what the API is documented to reject.

By default it reads a file by its level-one headings: each is a subject, and the first is the phrase.
"""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import get_args

from anthropic.types import Model

KEY = "sk-test-0123456789abcdef"
HAIKU, SONNET, OPUS, OLDER = "claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-4-5"
UNPRICED = "claude-opus-4-1-20250805"
SDK_MODELS = get_args(get_args(Model)[0])
FUTURE = "claude-opus-9"
WITHOUT_EFFORT = (OLDER, f"{OLDER}-20251001", "claude-sonnet-4-5", "claude-sonnet-4-5-20250929", UNPRICED)
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 200
HANG, DROP = "hang", "drop"

_FIELDS = {"model", "max_tokens", "messages", "system", "output_config", "metadata", "stop_sequences"}
_BOUNDS = {"minimum", "maximum", "minLength", "maxLength", "maxItems", "$ref"}


@dataclass
class Response:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def error(status, kind="api_error", message="Something went wrong", code=None, headers=None):
    details = {"details": {"error_code": code}} if code else {}
    body = {"type": "error", "error": {"type": kind, "message": message, **details}}
    return Response(status, body, headers or {"retry-after-ms": "1"})


def reply(sample, stop="end_turn"):
    text = sample if isinstance(sample, str) else json.dumps(sample)
    content = [{"type": "thinking", "thinking": "", "signature": "x"}, {"type": "text", "text": text}]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": HAIKU}
    return Response(200, message | {"stop_reason": stop, "content": content, "usage": usage})


@dataclass
class Call:
    body: dict
    number: int
    """How many calls for the same model and text came before."""
    started: float
    ended: float | None = None

    @property
    def model(self):
        return self.body["model"]

    @property
    def text(self):
        return self.body["messages"][0]["content"]

    def reading(self, phrase=None, split=True):
        lines = re.findall(r"^\d+\| (.*)$", self.text, re.MULTILINE)
        titles = {n: line[2:].lower() for n, line in enumerate(lines, 1) if line.startswith("# ")}
        names = list(titles.values())[: None if split else 1] or ["untitled notes"]
        starts = [1, *list(titles)[1 : len(names)], len(lines) + 1]
        subjects = [
            {"phrase": name, "lines": [[starts[n], starts[n + 1] - 1]]} for n, name in enumerate(names)
        ]
        return reply({"phrase": phrase or " ".join(names[0].split()[:6]), "subjects": subjects})


def objection(body):
    """The API's error for a request, or None."""
    if body.get("model") not in (*SDK_MODELS, *WITHOUT_EFFORT, FUTURE):
        return error(404, "not_found_error", f"model: {body.get('model')}")
    messages, config = body.get("messages") or [{}], body.get("output_config", {})
    efforts = (None,) if body["model"] in WITHOUT_EFFORT else (None, "low", "medium", "high", "xhigh", "max")
    rules = {
        "Extra inputs are not permitted": body.keys() <= _FIELDS and config.keys() <= {"effort", "format"},
        "max_tokens is out of range": body.get("max_tokens") in range(1, 128_001),
        "The last message must be the user's": messages[-1].get("role") == "user",
        "A message is empty": all(message.get("content") for message in messages),
        "This effort is not supported": config.get("effort") in efforts,
        "Unknown format": config.get("format", {}).get("type", "json_schema") == "json_schema",
        "The schema is not supported": _supported(config.get("format", {}).get("schema", {})),
    }
    return next((error(400, "invalid_request_error", rule) for rule, met in rules.items() if not met), None)


def _supported(schema):
    closed = schema.get("type") != "object" or schema.get("additionalProperties") is False
    children = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
    bounded = _BOUNDS & schema.keys() or schema.get("minItems", 0) > 1
    return closed and not bounded and all(map(_supported, children))


class Claude(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY, "no_proxy": "127.0.0.1"}
        self.answer = Call.reading
        """From a call to a Response, HANG or DROP; in a batch also "expired" or "canceled"."""
        self.on_batch = lambda response: response
        """What is sent in place of the confirmation of a batch."""
        self.on_listing = lambda body: body
        """What is sent in place of the list of batches."""
        self.hold_batches = False
        self.calls, self.batches, self.polls = [], {}, 0
        self.active = self.peak = 0
        self.changed, self.closing = threading.Condition(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def wait_until(self, condition):
        with self.changed:
            assert self.changed.wait_for(condition, 120)

    def models(self):
        return [call.model for call in self.calls]

    def route(self, method, path, body):
        if (method, path) == ("POST", "/v1/messages"):
            return self._message(body)
        if (method, path) == ("POST", "/v1/messages/batches"):
            return self._create_batch(body["requests"])
        if (method, path) == ("GET", "/v1/messages/batches"):
            listing = {"data": list(map(self._batch, reversed(self.batches))), "has_more": False}
            return Response(200, self.on_listing(listing))
        name, _, part = path.removeprefix("/v1/messages/batches/").partition("/")
        if name not in self.batches:
            return error(404, "not_found_error", "Not found")
        if part == "results":
            return Response(200, "\n".join(map(json.dumps, reversed(self.batches[name]["results"]))).encode())
        with self.changed:
            self.polls += 1
            self.batches[name]["polled"] += 1
            self.changed.notify_all()
        return Response(200, self._batch(name))

    def _message(self, body):
        with self.changed:
            call = Call(body, sum(earlier.body == body for earlier in self.calls), time.monotonic())
            self.calls.append(call)
            self.active += 1
            self.peak = max(self.peak, self.active)
            self.changed.notify_all()
        response = objection(body) or self.answer(call)
        with self.changed:
            self.active -= 1
            call.ended = time.monotonic()
        return response

    def _create_batch(self, requests):
        names = [request["custom_id"] for request in requests]
        well_named = all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in names)
        if not (well_named and 0 < len(names) == len(set(names)) <= 100_000):
            return error(400, "invalid_request_error", "custom_id is not valid")
        results = [
            {"custom_id": r["custom_id"], "result": _result(self._message(r["params"]))} for r in requests
        ]
        name = f"msgbatch_{len(self.batches)}"
        self.batches[name] = {"results": results, "created_at": datetime.now(UTC).isoformat(), "polled": 0}
        return self.on_batch(Response(200, self._batch(name)))

    def _batch(self, name):
        batch = self.batches[name]
        ended = batch["polled"] > 1 and not self.hold_batches
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        for item in batch["results"]:
            counts[item["result"]["type"] if ended else "processing"] += 1
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": counts,
            "created_at": batch["created_at"],
            "expires_at": batch["created_at"],
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if ended else None,
        }


def _result(response):
    if isinstance(response, str):
        return {"type": response}
    if response.status == 200:
        return {"type": "succeeded", "message": response.body}
    return {"type": "errored", "error": response.body}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if (given := self.headers.get("authorization")) != f"Bearer {KEY}":
            response = error(401, "authentication_error", f"Invalid key: {given}")
        elif not self.headers.get("anthropic-version"):
            response = error(400, "invalid_request_error", "anthropic-version is required")
        else:
            response = self.server.route(self.command, self.path.partition("?")[0], body)
        if response == HANG:
            self.server.closing.wait()
        elif response != DROP:
            with suppress(ConnectionError):
                self._send(response)

    do_GET = do_POST

    def _send(self, response):
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        headers = {
            "content-type": "application/json",
            "content-length": str(len(content)),
            **response.headers,
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
