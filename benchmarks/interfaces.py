"""Times a model through each interface on one core: on one line, and on a corpus as one document.

A command's time is that of its whole process. Python and the server have loaded the model before.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from tabulate import tabulate

from ner_reasoning import load, read_documents

_COMMAND = [sys.executable, "-m", "ner_reasoning_launcher"]
_LINE = "Please ask Anna Berg of Norvane Ltd to send the keys to 4 Mill Lane, Derby."


def run(model: str, corpus: str, rounds: int = 3) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    texts = [_LINE, "\n\n".join(document.text for document in read_documents(corpus))]

    def seconds(job: Callable[[str], object]) -> list[float]:
        return [median(_timed(job, text) for _ in range(rounds)) for text in texts]

    rows = {name: seconds(partial(_run_command, name, model)) for name in ("tag", "redact")}
    rows["Python"] = seconds(load(model))
    serve = [*_COMMAND, "serve", model, "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            rows["the server"] = seconds(partial(_post, server.stderr.readline().split()[-1]))
        finally:
            server.terminate()
    headings = ["seconds", *(f"{len(text.split()):,} words" for text in texts)]
    print(tabulate([[name, *row] for name, row in rows.items()], headings, floatfmt=".3f"))


def _timed(job: Callable[[str], object], text: str) -> float:
    started = time.perf_counter()
    job(text)
    return time.perf_counter() - started


def _run_command(name: str, model: str, text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "text.txt")).write_text(text, encoding="utf-8")
        arguments = [name, model, str(file), "-o", f"{folder}/rows.jsonl"]
        subprocess.run([*_COMMAND, *arguments], check=True, capture_output=True)


def _post(address: str, text: str) -> bytes:
    with urlopen(f"{address}/tag", json.dumps({"text": text}).encode()) as answer:
        return answer.read()
