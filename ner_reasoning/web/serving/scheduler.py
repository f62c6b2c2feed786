"""Gathers many requests into batches for a few workers.

Models run in processes of their own, so the server's loop stays free to answer. Short and long
jobs wait in two queues. Either may take a worker for each core, and there is one worker more than
that, so that neither queue can hold up the other.
"""

import asyncio
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.inference.decoding.budget import batches, fill_budget, text_size
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.workers import can_fork, forked_pool, with_tagger
from ner_reasoning.text.document import Document
from ner_reasoning.web.serving.tasks import Tagging, Task

# A batch should take about this long, and a request that takes longer alone is a long one.
_BATCH_SECONDS = 0.3
_MIN_BATCH_BYTES, _MAX_BATCH_BYTES = 2000, 40_000
_MAX_HELD_BYTES = 200_000_000
_SAMPLE = "The council met in the old town hall on Monday. 会议在周一举行。\n" * 12


class QueueFull(Exception):
    pass


@dataclass(eq=False)
class _QueuedJob:
    documents: Sequence[Document]
    task: Task
    size: int
    rows: "asyncio.Future[list[str]]"


class _Worker(NamedTuple):
    executor: Executor
    answer: Callable[[Sequence[Document], Task], list[str]]
    process_id: Optional[int]  # A thread has none.


@dataclass
class _Queue:
    waiting: deque[_QueuedJob] = field(default_factory=deque)
    busy_workers: int = 0

    def take_batch(self, room: int) -> list[_QueuedJob]:
        """Takes the first job, and those after it that fit. No job waits to fill a batch."""
        jobs = [self.waiting.popleft()]
        room -= jobs[0].size
        while self.waiting and self.waiting[0].task == jobs[0].task:
            room -= self.waiting[0].size
            if room < 0:
                break
            jobs.append(self.waiting.popleft())
        return jobs


class Scheduler:
    """Make it before any socket is open, which a forked worker would hold too."""

    def __init__(self, tagger: Tagger, cores: int, max_waiting: int) -> None:
        self.on_dead_worker: Callable[[], None] = lambda: None
        self._cores, self._max_waiting = cores, max_waiting
        self._workers = [_start_worker(tagger) for _ in range(cores + 1)]
        self._idle = list(self._workers)
        rate = text_size(_SAMPLE) / min(_seconds(self._idle[0]) for _ in range(2))
        self._budget = max(_MIN_BATCH_BYTES, min(_MAX_BATCH_BYTES, int(rate * _BATCH_SECONDS)))
        self._short, self._long = _Queue(), _Queue()
        self._held_bytes = 0

    async def answer(self, documents: Sequence[Document], task: Task) -> list[str]:
        """Gives each document's row as JSON. Cancelling it drops the work that has not begun."""
        size = sum(map(_size, documents))
        queue = self._long if size > self._budget else self._short
        if len(queue.waiting) >= self._max_waiting or self._held_bytes > _MAX_HELD_BYTES:
            raise QueueFull
        # A long list takes turns with other requests, and still uses every core if it is alone.
        pending: deque[_QueuedJob] = deque()
        rows: list[str] = []
        self._held_bytes += size
        try:
            for group in fill_budget(documents, _size, self._budget):
                pending.append(self._add(queue, group, task))
                if len(pending) > self._cores:
                    rows += await _first_rows(pending)
            while pending:
                rows += await _first_rows(pending)
            return rows
        except BrokenExecutor:
            self.on_dead_worker()
            raise
        finally:
            self._held_bytes -= size
            for job in pending:
                job.rows.cancel()
                with suppress(ValueError):
                    queue.waiting.remove(job)

    def close(self) -> None:
        """Stops the workers, with whatever they are doing, since nobody waits for it now."""
        for worker in self._workers:
            if worker.process_id and worker not in self._idle:
                with suppress(ProcessLookupError):
                    os.kill(worker.process_id, signal.SIGKILL)
            worker.executor.shutdown()

    def _add(self, queue: _Queue, documents: Sequence[Document], task: Task) -> _QueuedJob:
        rows = asyncio.get_running_loop().create_future()
        job = _QueuedJob(documents, task, sum(map(_size, documents)), rows)
        queue.waiting.append(job)
        self._start()
        return job

    def _start(self) -> None:
        for queue in (self._short, self._long):
            while self._idle and queue.waiting and queue.busy_workers < self._cores:
                worker = self._idle.pop()
                queue.busy_workers += 1
                running = asyncio.ensure_future(_run(worker, queue.take_batch(self._budget)))
                running.add_done_callback(partial(self._finish, queue, worker))

    def _finish(self, queue: _Queue, worker: _Worker, running: "asyncio.Future[Any]") -> None:
        if not running.cancelled():  # Otherwise the loop is closing, and the worker still at work.
            self._idle.append(worker)
            queue.busy_workers -= 1
            self._start()


async def _first_rows(pending: deque[_QueuedJob]) -> list[str]:
    rows = await pending[0].rows
    pending.popleft()
    return rows


async def _run(worker: _Worker, jobs: list[_QueuedJob]) -> None:
    documents = [document for job in jobs for document in job.documents]
    try:
        running = worker.executor.submit(worker.answer, documents, jobs[0].task)
        rows = iter(await asyncio.wrap_future(running))
    except Exception as error:
        if len(jobs) > 1:  # One request must not fail the others.
            for job in jobs:
                await _run(worker, [job])
        elif not jobs[0].rows.done():
            jobs[0].rows.set_exception(error)
        return
    for job in jobs:
        answers = [next(rows) for _ in job.documents]
        if not job.rows.done():
            job.rows.set_result(answers)


def _size(document: Document) -> int:
    return text_size(document.text)


def _start_worker(tagger: Tagger) -> _Worker:
    if not can_fork(tagger):
        return _Worker(ThreadPoolExecutor(1), partial(_answer, tagger), None)
    pool = forked_pool(tagger, 1)
    return _Worker(pool, partial(with_tagger, _answer), pool.submit(_outlive_sigterm).result())


def _outlive_sigterm() -> int:
    """A service manager signals the whole group, and what was accepted is still to be finished.

    Returns the worker's process id.
    """
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    return os.getpid()


def _seconds(worker: _Worker) -> float:
    started = time.perf_counter()
    worker.executor.submit(worker.answer, [Document(_SAMPLE)], Tagging()).result()
    return time.perf_counter() - started


def _answer(tagger: Tagger, documents: Sequence[Document], task: Task) -> list[str]:
    groups = batches(documents, lambda document: document.text)
    return [json_line(row) for group in groups for row in task(tagger, group)]
