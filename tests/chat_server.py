"""A mock of a server with OpenAI's chat protocol."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": reason}]}


def quoting(*quotes):
    return json.dumps({"entities": [{"text": text, "label": label} for text, label in quotes]})


def passage_of(request):
    return json.loads(request["messages"][-1]["content"])["text"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server = self.server
        server.requests.append(request)
        server.heads.append((self.path, self.headers["Authorization"]))
        status, body, *headers = server.script.pop(0) if server.script else server.answer(request)
        if status is None:
            return
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.send_header("Location", "/elsewhere")
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def chat_server(answer):
    """It answers from its `script` of statuses and bodies, and then by its function `answer`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.heads, mock.script, mock.answer = [], [], [], answer
        mock.url = f"http://127.0.0.1:{mock.server_port}/v1"
        threading.Thread(target=mock.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield mock
        finally:
            mock.shutdown()
