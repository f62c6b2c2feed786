"""Puts a server on loopback under load.

The clients run in this process, on the same cores as the server. Every answer is checked.
"""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import ner_reasoning
from ner_reasoning import Document
from ner_reasoning.inference.tagging.workers import tune_process

_CLIENTS, _MIXED_REQUESTS, _MAX_BYTES = 16, 20_000, 400_000


class Case(NamedTuple):
    path: str
    body: bytes
    status: int = 200
    expected: Any = None  # the spans of each row


def _spans(body: bytes) -> list[Any]:
    rows = json.loads(body)
    return [
        "error" if "error" in row else [(e["start"], e["end"], e["label"]) for e in row["entities"]]
        for row in (rows if isinstance(rows, list) else [rows])
    ]


def _case(documents: list[Document], path: str = "/tag") -> Case:
    rows = [{"text": document.text} for document in documents]
    body = json.dumps(rows if rows[1:] else rows[0]).encode()
    return Case(path, body, 200, [document.spans() for document in documents])


def _mixed(tagged: list[Document], huge: Document) -> Iterator[Case]:
    chance = random.Random(13)
    bad = [(b"{", 400), (b"\xff", 400), (b'{"text": 5}', 422), (b" " * (_MAX_BYTES + 1), 413)]
    for number in range(_MIXED_REQUESTS):
        draw = chance.random()
        if number % 2000 == 1000:
            yield _case([huge])
        elif draw < 0.1:
            body, status = chance.choice(bad)
            yield Case("/tag", body, status, ["error"])
        else:
            documents = chance.sample(tagged, 3 if draw < 0.2 else 1)
            yield _case(documents, "/tag?explain=true" if draw > 0.95 else "/tag")


async def _run(port: int, cases: list[Case]) -> tuple[float, list[float], Counter[str]]:
    """The seconds in all and for each request, and how the answers came out."""
    waiting, answers, latencies = iter(cases), [], []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for case in waiting:
            started = time.perf_counter()
            head = (
                f"POST {case.path} HTTP/1.1\r\nHost: localhost\r\n"
                f"Content-Length: {len(case.body)}\r\n\r\n"
            )
            writer.write(head.encode() + case.body)
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            body = await reader.readexactly(int(re.findall(r"content-length: (\d+)", head)[0]))
            latencies.append(time.perf_counter() - started)
            answers.append((case, int(head.split()[1]), body))
        writer.close()

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(_CLIENTS)))
    seconds = time.perf_counter() - started
    return (
        seconds,
        latencies,
        Counter(
            f"{status} {'right' if (status, _spans(body)) == case[2:] else 'WRONG'}"
            for case, status, body in answers
        ),
    )


def _megabytes(pid: int) -> float:
    """Of the server and its workers, with what they share counted once."""
    pids = [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
    return sum(int(re.findall(r"^Pss:\s+(\d+)", text, re.M)[0]) for text in texts) / 1024


def run(corpus: str, model: str) -> None:
    tagger = ner_reasoning.load(model)
    texts = [document.text for document in ner_reasoning.read_documents(corpus)]
    tagged, huge = list(tagger.pipe(texts)), tagger("\n\n".join(texts)[:300_000])
    tokens = sum(len(sentence) for document in tagged for sentence in document.tokens())
    tune_process()
    command = [sys.executable, "-m", "ner_reasoning_launcher", "serve", model, "--port", "0"]
    with subprocess.Popen(
        [*command, "--max-body", str(_MAX_BYTES)], stderr=subprocess.PIPE
    ) as server:
        try:
            port = int(server.stderr.readline().rpartition(b":")[2])  # type: ignore[union-attr]
            piped, served = [], []
            for _ in range(4):  # the first warms up
                started = time.perf_counter()
                list(tagger.pipe(texts))
                piped.append(tokens / (time.perf_counter() - started))
                seconds, latencies, _ = asyncio.run(
                    _run(port, [_case([document]) for document in tagged])
                )
                served.append(tokens / seconds)
            p50, p99 = 1000 * np.percentile(latencies, [50, 99])
            pipe, ours = median(piped[1:]), median(served[1:])
            print(f"pipe: {pipe:,.0f} tokens/s; served: {ours:,.0f} ({ours / pipe:.0%})")
            print(f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, at {tokens / len(texts):.0f} tokens each")
            cases = list(_mixed(tagged, huge))
            for start in range(0, len(cases), 4000):
                seconds, _, outcomes = asyncio.run(_run(port, cases[start : start + 4000]))
                print(
                    f"{seconds:.0f} s, {_megabytes(server.pid):.0f} MB: {dict(outcomes)}",
                    flush=True,
                )
        finally:
            server.terminate()
