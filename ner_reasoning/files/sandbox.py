"""Handles a file in another process, so that a crash, a hang or a huge file costs only that file.

No check of a file's size can do this: a small PDF or HTML file can unfold into gigabytes.
"""

import atexit
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from ner_reasoning.files.source_file import Refusal

MAX_MEMORY = 1536 << 20  # This counts bytes.
MAX_SECONDS = 300  # They are for one document, or for each call of `allow_more_time`.

T = TypeVar("T")

# The path is given outright, so that nothing is imported from the working folder.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"
_TIDY = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"
_idle: list["subprocess.Popen[bytes]"] = []
_seconds = 0  # This is set only inside the sandbox.


def isolated(job: Callable[..., Iterable[T]], *arguments: Any) -> Iterator[T]:
    """Yields what `job(*arguments)` yields. Whatever goes wrong is raised as a refusal."""
    child = _take_child()
    assert child.stdin and child.stdout
    is_reusable = False
    try:
        _send(child.stdin, (MAX_MEMORY, MAX_SECONDS, os.getcwd(), job, arguments))
        while not is_reusable:
            is_reusable, value = pickle.load(child.stdout)
            if not is_reusable:
                yield value
            elif value is not None:
                raise value
    except (OSError, EOFError, pickle.UnpicklingError):
        raise Refusal(
            f"it is damaged, or needs over {MAX_MEMORY >> 20:,} MB of memory or {MAX_SECONDS}"
            " seconds; split it"
        ) from None
    finally:
        if is_reusable:
            _idle.append(child)
        else:
            _stop(child)


def allow_more_time() -> None:
    """Starts the clock again. It ends the sandbox even inside a library, but not on Windows."""
    if _seconds and hasattr(signal, "alarm"):
        signal.alarm(_seconds)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Makes a private folder that may hold names. If we are killed, another process removes it."""
    folder = tempfile.mkdtemp()
    command = [sys.executable, "-I", "-S", "-c", _TIDY, folder]
    tidier = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _stop(tidier)


def _take_child() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        return _idle.pop()
    return subprocess.Popen(
        [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A library's messages may quote the file.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # Each thread would reserve memory.
    )


def _stop(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _stop(_idle.pop())


if hasattr(os, "register_at_fork"):  # A forked process must not share its parent's pipes.
    os.register_at_fork(after_in_child=_idle.clear)


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    global _seconds
    parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for an answer.

    def answer(is_last: bool, value: Any) -> None:
        if hasattr(signal, "alarm"):  # The time that the parent takes does not count.
            signal.alarm(0)
        _send(parent, (is_last, value))

    while True:  # Once the parent has gone, reading raises an error that ends this process.
        memory, _seconds, folder, job, arguments = pickle.load(sys.stdin.buffer)
        with suppress(ImportError, ValueError, OSError):  # Only Linux enforces it.
            import resource

            hard = resource.getrlimit(resource.RLIMIT_AS)[1]
            resource.setrlimit(resource.RLIMIT_AS, (memory, hard))
        os.chdir(folder)
        try:
            allow_more_time()
            for item in job(*arguments):
                answer(False, item)
                allow_more_time()
            answer(True, None)
        except MemoryError:
            return
        except Exception as error:  # Each library has errors of its own.
            answer(True, Refusal.of(error))
