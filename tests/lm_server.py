"""A scripted chat server on the loopback address. It proves plumbing, never quality.

Import the fixture (`from tests.lm_server import lm_server`), or use `with LMServer() as server`.
"""

import json
import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from posr_dspy.lm.settings import ModelSettings


@dataclass
class Say:
    """One reply. Without `text` it is the server's usual answer, or an error if `status` is not 200."""

    text: str | list | None = None
    status: int = 200
    finish_reason: str = "stop"
    delay: float = 0.0
    headers: dict = field(default_factory=dict)


TOO_LONG = Say("This model's maximum context length is 8192 tokens.", status=400)


class LMServer:
    """Replies with what `script` holds, in turn, and after that with `answer(request)`.

    Either may give a text or a Say. `requests` keeps every body, and `peak` the most served at once.
    """

    def __init__(self, *script, answer=None, delay=0.0):
        self.script = list(script)
        self.answer = answer or valid_answer
        self.delay = delay
        self.requests, self.keys = [], []
        self.peak = self.input_tokens = self.output_tokens = self._busy = 0
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def settings(self, name="openai/gpt-4o-mini", **more):
        """litellm knows this name's price. Use `openai/unlisted` for an unknown one."""
        return ModelSettings(name=name, api_base=self.url, **more)

    def options(self, name="openai/gpt-4o-mini"):
        return ["--lm", name, "--api-base", self.url]

    def serve(self, request, key):
        with self._lock:
            self.requests.append(request)
            self.keys.append(key)
            say = self.script.pop(0) if self.script else None
            self._busy += 1
            self.peak = max(self.peak, self._busy)
        say = self.answer(request) if say is None else say
        say = Say(say) if isinstance(say, str) else say
        time.sleep(say.delay + self.delay)
        with self._lock:
            self._busy -= 1
            if say.status != 200:
                return say, {"error": {"message": say.text or "scripted failure", "type": "error"}}
            body = completion(request, say)
            self.input_tokens += body["usage"]["prompt_tokens"]
            self.output_tokens += body["usage"]["completion_tokens"]
            return say, body


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that timed out or was killed has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        say, body = self.server.owner.serve(request, self.headers.get("Authorization"))
        data = json.dumps(body).encode()
        self.send_response(say.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **say.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def lm_server(tmp_path, monkeypatch):
    """A running server, with an empty reply cache that subprocesses share."""
    monkeypatch.setenv("POSR_CACHE_DIR", str(tmp_path / "cache"))
    with LMServer() as server:
        yield server


def prompt_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def completion(request, say):
    text = valid_answer(request) if say.text is None else say.text
    sent, received = len(prompt_of(request)) // 4, len(text) // 4 + 1
    message = {"role": "assistant", "content": text}
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": say.finish_reason}],
        "usage": {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received},
    }


def answer_batch(requests_path, results_path, answer=None):
    """Do what the Batch API does, which includes changing the order."""
    results = []
    for line in reversed(requests_path.read_text().splitlines()):
        request = json.loads(line)
        say = (answer or valid_answer)(request["body"])
        say = Say(say) if isinstance(say, str) else say
        response = {"status_code": say.status, "body": completion(request["body"], say)}
        results.append(json.dumps({"custom_id": request["custom_id"], "response": response, "error": None}))
    results_path.write_text("\n".join(results) + "\n")


def shown_lines(request):
    """The transcript lines in a method's question, by number."""
    talk = re.search(r"<(transcript|excerpts)>\n(.*?)\n</\1>", request["messages"][-1]["content"], re.S)
    return {int(number): text for number, text in re.findall(r"^(\d+) ?(.*)$", talk[2], re.M)} if talk else {}


def valid_answer(request):
    """A well-formed answer to any method's question: it is all informal talk."""
    lines = shown_lines(request)
    return _answer(request, [(min(lines), max(lines), "informal")]) if lines else "No transcript was given."


def gold_answer(lessons):
    """An `answer` that knows the labels of these lessons, and finds the lesson by its lines."""

    def answer(request):
        if not (lines := shown_lines(request)):
            return valid_answer(request)

        def likeness(lesson):
            own = lesson.transcript.lines
            return sum(n < len(own) and own[n].text[:25] in text for n, text in lines.items()), -len(own)

        first, last = min(lines), max(lines)
        segments = [s for s in max(lessons, key=likeness).gold.segments if s.end > first and s.start <= last]
        return _answer(request, [(max(s.start, first), min(s.end - 1, last), str(s.link)) for s in segments])

    return answer


def _answer(request, spans):
    """Put (first line, last line, label) triples into the shape that the request asks for."""
    question = request["messages"][-1]["content"]
    labels = {line: label for first, last, label in spans for line in range(first, last + 1)}
    formal = [span for span in spans if span[2] != "informal"]
    headed = re.findall(r"^\[segment \d+\]\n(?:\[.*\n)*(\d+)", question, re.M)
    shapes = {
        "segments": [{"line": first, "label": label} for first, _, label in spans],
        "discussions": [{"first": first, "last": last, "label": label} for first, last, label in formal],
        "spans": [{"first": first, "last": last} for first, last, _ in formal],
        "starts": [first for first, _, _ in spans],
        "label": Counter(labels.values()).most_common(1)[0][0],
        "labels": [labels[int(line)] for line in headed],
    }
    example = json.loads(re.findall(r"^\{.*\}$", question, re.M)[-1].replace(", ...", "").replace("N", "0"))
    return json.dumps({name: shapes.get(name, "Some thought.") for name in example})
