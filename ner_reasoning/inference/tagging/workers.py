"""Runs a model over a stream of inputs on all the cores.

Processes of one thread beat one process of many: splitting and JSON are Python, which threads
cannot share, and a small matrix product gains little from a second core.
"""

import atexit
import ctypes
import gc
import multiprocessing
import os
import platform
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, Optional, TypeVar

import joblib
from more_itertools import peekable

from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.streaming import InputText, Result, predict_inputs
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.text.errors import DataError

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # They are from glibc's malloc.h.

CAN_FORK = sys.platform == "linux"  # Forking is safe nowhere else.
DEAD_WORKER = (
    "a worker process was killed, most likely by the system for want of memory: try fewer"
    " --workers, or a lower `max_characters`"
)

T = TypeVar("T")
R = TypeVar("R")

_inherited: Any  # A worker gets its tagger or its job by the fork, so neither is pickled.


def tune_process() -> None:
    """Tunes a process that is ours alone, once its libraries or its model are loaded."""
    # Otherwise the collector walks the million objects of the libraries again and again.
    gc.freeze()
    atexit.register(gc.unfreeze)  # Otherwise triton reports what is frozen as leaked.
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each large tensor is mapped anew, and page faults cost as much as its product.
        ctypes.CDLL(None).mallopt(_M_MMAP_MAX, 0)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 1 << 29)


def predict_stream(
    tagger: Tagger,
    inputs: Iterable[InputText],
    workers: Optional[int] = None,
    job: Optional[Callable[[list[InputText]], list[Result]]] = None,
) -> Iterator[Result]:
    """Yields results in the order of the inputs. By default each usable core has a worker."""
    groups = peekable(batches(inputs, lambda item: item.text))
    threads = tagger.backend.threads
    tagger.backend.threads = 1 if workers == 1 else usable_cores(tagger)
    workers = (workers or tagger.backend.threads) if can_fork(tagger) and groups[1:2] else 1
    try:
        if workers > 1:
            _prepare_to_fork(tagger)
        yield from in_workers(job or partial(predict_inputs, tagger), groups, workers)
    finally:
        tagger.backend.threads = threads


def in_workers(
    job: Callable[[T], list[R]], groups: Iterable[T], workers: int, if_killed: str = DEAD_WORKER
) -> Iterator[R]:
    """Yields what the job gives for each group, in order. Only Linux forks processes for it."""
    if workers == 1 or not CAN_FORK:
        for group in groups:
            yield from job(group)
        return
    pool = _pool_with(job, workers)
    waiting: deque[Future[list[R]]] = deque()
    try:
        for group in groups:
            waiting.append(pool.submit(_run_job, group))
            if len(waiting) > 2 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    except BrokenProcessPool:
        raise DataError(if_killed) from None
    finally:
        pool.shutdown(cancel_futures=True)


def usable_cores(tagger: Tagger) -> int:
    """Counts the back end's threads, within the quota of a container, which it knows nothing of."""
    return min(tagger.backend.threads, joblib.cpu_count())


def can_fork(tagger: Tagger) -> bool:
    """Workers are forked, so that they share the model."""
    return CAN_FORK and tagger.backend.can_fork


def forked_pool(tagger: Tagger, workers: int) -> ProcessPoolExecutor:
    """Starts processes that run `with_tagger`. The tagger is left with the one thread they need."""
    _prepare_to_fork(tagger)
    return _pool_with(tagger, workers)


def with_tagger(job: Callable[..., T], *arguments: Any) -> T:
    return job(_inherited, *arguments)


def _run_job(group: Any) -> Any:
    return _inherited(group)


def _prepare_to_fork(tagger: Tagger) -> None:
    tagger.backend.threads = 1
    tagger("a.")  # This builds the tokenizer and the matcher, once for all.


def _pool_with(inherited: Any, workers: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("fork")
    return ProcessPoolExecutor(workers, context, _start_worker, (inherited,))


def _start_worker(inherited: Any) -> None:
    global _inherited
    _inherited = inherited
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)
