"""A model server on loopback that answers from a script, in either API."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An answer sent exactly as given."""

    body: object
    status: int = 200
    headers: tuple = ()


def call(tool, **arguments):
    return tool, json.dumps(arguments, ensure_ascii=False)


def messages(request):
    return request.get("messages") or request["input"]


def results(request):
    return [m.get("output") or m["content"] for m in messages(request) if m.get("role") == "tool" or "output" in m]


def state(request):
    return next(message["content"] for message in messages(request) if message.get("role") == "user")


def diligent(request):
    """Reads what it is told to read, then finishes."""
    required = re.search(r"Required reading, \d+ left: (.*)", state(request))
    paths = list(required[1].split(", ")) if required else []
    return [call("read_file", path=path) for path in paths] or [call("write_summary")]


class ScriptedServer:
    """Each step of `script` is a list of calls, a text, a `Raw`, or a function from the request to one of those.

    The last step repeats.
    """

    def __enter__(self):
        self.script = [diligent]
        self.requests = []
        self.headers = []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.answer(Raw({"data": [{"id": "tiny"}, {"id": "large"}]}))

            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                step = outer.script[min(len(outer.requests), len(outer.script) - 1)]
                outer.requests.append(request)
                outer.headers.append({name.lower(): value for name, value in self.headers.items()})
                step = step(request) if callable(step) else step
                self.answer(step if isinstance(step, Raw) else Raw(_reply(step, self.path, len(outer.requests))))

            def answer(self, raw):
                data = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
                self.send_response(raw.status)
                for header in (("Content-Length", len(data)), ("retry-after-ms", 1), *raw.headers):
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.flags = {"model": "tiny", "base_url": self.url, "context_tokens": 32_768}
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def all_sent(self):
        return json.dumps(self.requests, ensure_ascii=False)


def _reply(step, route, turn):
    said = step if isinstance(step, str) else ""
    calls = [] if isinstance(step, str) else step
    made = [(f"id{turn}-{n}", {"name": name, "arguments": arguments}) for n, (name, arguments) in enumerate(calls)]
    if route.endswith("/responses"):
        if said:
            content = [{"type": "output_text", "text": said}]
            return {"output": [{"type": "message", "role": "assistant", "content": content}]}
        return {"output": [{"type": "function_call", "call_id": id, **function} for id, function in made]}
    tool_calls = [{"id": id, "type": "function", "function": function} for id, function in made]
    return {"choices": [{"message": {"role": "assistant", "content": said or None, "tool_calls": tool_calls}}]}
