"""Each contender lives in a process of its own, so that its start-up and memory are its own."""

import atexit
import importlib
import multiprocessing
import os
import re
import resource
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any


class Worker:
    """Builds `module:Class` with the arguments in a new process, and then times its methods."""

    def __init__(self, factory: str, *arguments: Any) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        started = time.perf_counter()
        self._process = context.Process(target=_serve, args=(other_end, factory, arguments))
        self._process.start()
        other_end.close()
        atexit.register(self._pipe.close)  # after a failure, this ends the process too
        self.peak_megabytes: float = self._pipe.recv()
        self.start_up_seconds = time.perf_counter() - started

    def call(self, method: str, *arguments: Any) -> tuple[float, Any]:
        """The seconds that the method took, and its result."""
        self._pipe.send((method, arguments))
        seconds, result, self.peak_megabytes = self._pipe.recv()
        return seconds, result

    def close(self) -> None:
        self._pipe.close()
        self._process.join()


def _serve(pipe: Connection, factory: str, arguments: tuple[Any, ...]) -> None:
    os.environ["TQDM_DISABLE"] = "1"
    module, name = factory.split(":")
    contender = getattr(importlib.import_module(module), name)(*arguments)
    pipe.send(_peak_megabytes())
    while True:
        try:
            method, arguments = pipe.recv()
        except EOFError:
            return
        started = time.perf_counter()
        result = getattr(contender, method)(*arguments)
        pipe.send((time.perf_counter() - started, result, _peak_megabytes()))


def _peak_megabytes() -> float:
    """Of the largest process. Its own is not from getrusage, which starts at the parent's."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return max(int(kilobytes), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024
