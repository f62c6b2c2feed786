"""A reverse proxy on loopback, under a prefix, that can fail as real ones do."""

import http.client
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/ner"


class Proxy(ThreadingHTTPServer):
    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = port
        self.error = None  # A status, which it then answers with a page of its own.
        self.is_open = threading.Event()  # While this is cleared, requests hang.
        self.is_open.set()
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}/"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.is_open.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def forward(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.is_open.wait(60)
        with suppress(ConnectionError):  # The browser may have given up.
            if proxy.error:
                return self.send_error(proxy.error)
            with closing(http.client.HTTPConnection("127.0.0.1", proxy.port)) as connection:
                connection.request(self.command, self.path.removeprefix(PREFIX), body, self.headers)
                response = connection.getresponse()
                self.send_response(response.status)
                self.send_header("Content-Type", response.getheader("Content-Type"))
                self.end_headers()
                self.wfile.write(response.read())

    do_GET = do_POST = forward

    def log_message(self, *arguments):
        pass
