"""Times the server against `tag`, on whole articles.

Many clients each send one article at once. Both run with a worker for each core.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

from ner_reasoning import Document, load, read_documents
from ner_reasoning.inference.tagging.streaming import InputText
from ner_reasoning.inference.tagging.workers import predict_stream

_CLIENTS, _CHARACTERS = 24, 2600


def run(corpus: str, model: str) -> None:
    whole = "\n\n".join(document.text for document in read_documents(corpus))
    starts = range(0, _CLIENTS * _CHARACTERS, _CHARACTERS)
    texts = [whole[start : start + _CHARACTERS] for start in starts]
    bodies = [json.dumps({"text": text}) for text in texts]
    tagger = load(model)
    command = [sys.executable, "-m", "ner_reasoning_launcher", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            port = int(server.stderr.readline().rpartition(b":")[2])  # type: ignore[union-attr]
            started, used = time.perf_counter(), sum(os.times()[:4])
            list(predict_stream(tagger, (InputText("", Document(text)) for text in texts)))
            seconds, used = time.perf_counter() - started, sum(os.times()[:4]) - used
            print(f"tag: {seconds:.1f} s, with {used:.1f} s of CPU", flush=True)

            started, before = time.perf_counter(), _cpu_seconds(server.pid)
            with ThreadPoolExecutor(_CLIENTS) as clients:
                statuses = Counter(clients.map(_post, [port] * _CLIENTS, bodies))
            seconds, shares = time.perf_counter() - started, _cpu_seconds(server.pid) - before
            print(f"server: {seconds:.1f} s, with {shares.sum():.1f} s of CPU; {dict(statuses)}")
            print(f"its loop and its workers: {shares.round(1).tolist()}")
        finally:
            server.terminate()


def _cpu_seconds(server: int) -> np.ndarray:
    """The CPU time so far of the server, and of each of its workers."""
    processes = [server, *Path(f"/proc/{server}/task/{server}/children").read_text().split()]
    states = [Path(f"/proc/{process}/stat").read_text().split() for process in processes]
    return np.array([int(state[13]) + int(state[14]) for state in states]) / os.sysconf(
        "SC_CLK_TCK"
    )


def _post(port: int, body: str) -> int:
    connection = HTTPConnection("127.0.0.1", port, timeout=900)
    connection.request("POST", "/tag", body)
    return connection.getresponse().status
