"""From many requests to batches on a few workers.

Models run in processes of their own, so the server's loop stays free to answer. Long jobs have a
lane and a worker to themselves, and so never hold up the short.
"""

import asyncio
import signal
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.decoding.budget import batches, text_size
from ner_reasoning.tagging.rows import answer_documents
from ner_reasoning.tagging.tagger import Tagger
from ner_reasoning.tagging.workers import can_fork, forked_pool, with_tagger

# A batch should take about this long, and a job that takes longer alone is a long one.
_BATCH_SECONDS = 0.3
_LEAST_BATCH_BYTES, _MOST_BATCH_BYTES = 2000, 40_000
_MOST_LONG_JOBS = 16
_SAMPLE = "The council met in the old town hall on Monday. 会议在周一举行。\n" * 12


class QueueFull(Exception):
    pass


class _Job(NamedTuple):
    documents: Sequence[Document]
    explain: bool
    size: int
    rows: "asyncio.Future[list[str]]"


class _Worker(NamedTuple):
    executor: Executor
    answer: Callable[[Sequence[Document], bool], list[str]]


class _Lane:
    """A worker that falls idle takes whatever is waiting, so no request waits for company."""

    def __init__(self, workers: list[_Worker], budget: int, most_waiting: int) -> None:
        self.workers, self._idle = workers, list(workers)
        self._budget, self._most_waiting = budget, most_waiting
        self._waiting: deque[_Job] = deque()

    def add(self, job: _Job) -> None:
        if len(self._waiting) >= self._most_waiting:
            raise QueueFull
        self._waiting.append(job)
        self._start()

    def _start(self) -> None:
        while self._idle and self._waiting:
            jobs = [self._waiting.popleft()]
            room = self._budget - jobs[0].size
            while self._waiting and self._waiting[0].explain == jobs[0].explain:
                if (room := room - self._waiting[0].size) < 0:
                    break
                jobs.append(self._waiting.popleft())
            worker = self._idle.pop()
            task = asyncio.ensure_future(_run(worker, jobs))
            task.add_done_callback(partial(self._finish, worker))

    def _finish(self, worker: _Worker, _task: Any) -> None:
        self._idle.append(worker)
        self._start()


class Lanes:
    """Make it before any socket is open, which a forked worker would hold too."""

    def __init__(self, tagger: Tagger, workers: int, most_waiting: int) -> None:
        self.on_dead_worker: Callable[[], None] = lambda: None
        *short, long = (_start_worker(tagger) for _ in range(workers + 1))
        rate = text_size(_SAMPLE) / min(_seconds(long), _seconds(long))
        self._budget = max(_LEAST_BATCH_BYTES, min(_MOST_BATCH_BYTES, int(rate * _BATCH_SECONDS)))
        self._short = _Lane(short, self._budget, most_waiting)
        self._long = _Lane([long], 0, min(most_waiting, _MOST_LONG_JOBS))

    async def answer(self, documents: Sequence[Document], explain: bool) -> list[str]:
        """Each document's row, as JSON."""
        if not documents:
            return []
        size = sum(text_size(document.text) for document in documents)
        job = _Job(documents, explain, size, asyncio.get_running_loop().create_future())
        (self._long if size > self._budget else self._short).add(job)
        try:
            return await job.rows
        except BrokenExecutor:
            self.on_dead_worker()
            raise

    def close(self) -> None:
        for worker in self._short.workers + self._long.workers:
            worker.executor.shutdown()


async def _run(worker: _Worker, jobs: list[_Job]) -> None:
    documents = [document for job in jobs for document in job.documents]
    try:
        running = worker.executor.submit(worker.answer, documents, jobs[0].explain)
        rows = iter(await asyncio.wrap_future(running))
    except Exception as error:
        if jobs[1:]:  # one request must not fail the others
            for job in jobs:
                await _run(worker, [job])
        elif not jobs[0].rows.done():
            jobs[0].rows.set_exception(error)
        return
    for job in jobs:
        answers = [next(rows) for _ in job.documents]
        if not job.rows.done():
            job.rows.set_result(answers)


def _start_worker(tagger: Tagger) -> _Worker:
    if not can_fork(tagger):
        return _Worker(ThreadPoolExecutor(1), partial(_answer, tagger))
    pool = forked_pool(tagger, 1)
    pool.submit(_outlive_sigterm).result()
    return _Worker(pool, partial(with_tagger, _answer))


def _outlive_sigterm() -> None:
    """A service manager signals the whole group, and what was accepted is still to be finished."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _seconds(worker: _Worker) -> float:
    started = time.perf_counter()
    worker.executor.submit(worker.answer, [Document(_SAMPLE)], False).result()
    return time.perf_counter() - started


def _answer(tagger: Tagger, documents: Sequence[Document], explain: bool) -> list[str]:
    groups = batches(documents, lambda document: document.text)
    return [json_line(row) for group in groups for row in answer_documents(tagger, group, explain)]
