"""Reading a file in another process, so that a crash, a hang or a huge file costs only that file.

No check of a file's size can do this: a small PDF or HTML file can unfold into gigabytes.
"""

import atexit
import importlib
import json
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ner_reasoning.text.errors import DataError

logger = logging.getLogger(__name__)

MOST_MEMORY = 1536 << 20  # bytes
MOST_SECONDS = 300  # for one document

# The path is given outright, so that nothing is imported from the working folder.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"
_idle: list["subprocess.Popen[str]"] = []


def isolated(read: Callable[..., Iterable[Any]], path: Path, *arguments: Any) -> Iterator[Any]:
    """What `read(path, *arguments)` yields, raises and logs. All of it passes through JSON."""
    child = _idle.pop() if _idle else _start()
    assert child.stdin and child.stdout
    call = [read.__module__, read.__name__, os.getcwd(), str(path), arguments]
    try:
        with suppress(OSError):  # a dead child gives no answer, which is handled below
            print(json.dumps([MOST_MEMORY, MOST_SECONDS, *call]), file=child.stdin, flush=True)
        while (line := child.stdout.readline()).endswith("\n"):
            kind, value = json.loads(line)
            if kind == "item":
                yield value
            elif kind == "warning":
                logger.warning(*value)
            else:
                _idle.append(child)
                if kind == "error":
                    raise DataError(value)
                return
        raise DataError(
            f"{path}: reading it was given up. It is damaged, or needs over {MOST_MEMORY >> 20:,}"
            f" MB of memory or {MOST_SECONDS} seconds; split it"
        )
    finally:
        if child not in _idle:
            _stop(child)


def _start() -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
    )


def _stop(child: "subprocess.Popen[str]") -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _stop(_idle.pop())


if hasattr(os, "register_at_fork"):  # a forked process must not share its parent's pipes
    os.register_at_fork(after_in_child=_idle.clear)


def _send(kind: str, value: Any = None) -> None:
    # The time that the parent takes over one document does not count against the next.
    seconds = _alarm(0)
    print(json.dumps([kind, value], default=str), flush=True)
    _alarm(seconds)


def _alarm(seconds: int) -> int:
    """End this process in so many seconds, even inside a library. Windows has no such clock."""
    return signal.alarm(seconds) if hasattr(signal, "alarm") else 0


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _send("warning", [record.msg, *(record.args or ())])


def _serve() -> None:
    logging.getLogger("ner_reasoning").addHandler(_ToParent())
    for request in sys.stdin:
        memory, seconds, module, name, folder, path, arguments = json.loads(request)
        with suppress(ImportError, ValueError, OSError):  # only Linux enforces it
            import resource

            hard = resource.getrlimit(resource.RLIMIT_AS)[1]
            resource.setrlimit(resource.RLIMIT_AS, (memory, hard))
        os.chdir(folder)
        read = getattr(importlib.import_module(module), name)
        _alarm(seconds)
        try:
            for item in read(Path(path), *arguments):
                _send("item", item)
                _alarm(seconds)
            _send("end")
        except MemoryError:
            return
        except Exception as error:  # each library has errors of its own
            _send("error", f"{path}: {cause_of(error, path)}")
        _alarm(0)


def cause_of(error: Exception, path: Any) -> str:
    """Why a library could not read a file, in words for its owner."""
    if isinstance(error, DataError):
        return str(error).removeprefix(f"{path}: ")
    if isinstance(error, ModuleNotFoundError):
        return f"reading it needs {error.name}, from the extra `documents`"
    return getattr(error, "strerror", None) or f"it is damaged, encrypted or misnamed: {error}"
