"""The server against `tag`, on whole articles: python -m benchmarks.articles CORPUS MODEL.

Many clients each send one article at once. Both run with a worker for each core.
"""

import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from ner_reasoning import load, read_documents
from ner_reasoning.tagging.streaming import Line
from ner_reasoning.tagging.workers import predict_stream

_CLIENTS, _CHARACTERS, _ROUNDS = 24, 2600, 2


def main(corpus: str, model: str) -> None:
    whole = "\n\n".join(document.text for document in read_documents(corpus))
    starts = range(0, _CLIENTS * _CHARACTERS, _CHARACTERS)
    bodies = [json.dumps({"text": whole[start : start + _CHARACTERS]}) for start in starts]
    tagger = load(model)
    command = [sys.executable, "-m", "ner_reasoning_launcher", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            port = int(server.stderr.readline().rpartition(b":")[2])  # type: ignore[union-attr]
            for _ in range(_ROUNDS):
                started = time.perf_counter()
                list(predict_stream(tagger, (Line("", body) for body in bodies)))
                tagged = time.perf_counter()
                with ThreadPoolExecutor(_CLIENTS) as clients:
                    statuses = Counter(clients.map(_post, [port] * _CLIENTS, bodies))
                of_tag, of_server = tagged - started, time.perf_counter() - tagged
                print(
                    f"tag {of_tag:.1f} s, server {of_server:.1f} s, which is"
                    f" {of_tag / of_server:.2f} of tag's rate; statuses {dict(statuses)}",
                    flush=True,
                )
        finally:
            server.terminate()


def _post(port: int, body: str) -> int:
    connection = HTTPConnection("127.0.0.1", port, timeout=900)
    connection.request("POST", "/tag", body)
    return connection.getresponse().status


if __name__ == "__main__":
    main(*sys.argv[1:])
