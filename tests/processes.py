"""Processes of their own, without the ten seconds that each would take to import AllenNLP.

One server imports AllenNLP, but nothing of ours, and forks each process on request.
"""

import multiprocessing
import os
import pkgutil
import runpy
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from subprocess import CompletedProcess

CONTEXT = multiprocessing.get_context("forkserver")
# A distributed worker imports all of allennlp-models, and torch its `_dynamo` for an optimiser.
_MODELS = pkgutil.iter_modules(find_spec("allennlp_models").submodule_search_locations)
CONTEXT.set_forkserver_preload(
    ["allennlp.commands", "torch._dynamo", *(f"allennlp_models.{part.name}" for part in _MODELS)]
)


def call(function, *arguments):
    """The result of a module's function in a new process, which imports that module."""
    with ProcessPoolExecutor(1, CONTEXT) as pool:
        return pool.submit(function, *arguments).result()


def run(command, env=None, before=None, **_):
    """As `subprocess.run` with captured output, for `[python, "-m", module, *arguments]`.

    The process first calls `before`, if that is given.
    """
    _python, _flag, module, *arguments = map(str, command)
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "out"), Path(folder, "err")
        job = module, arguments, dict(env or os.environ), outputs, before
        process = CONTEXT.Process(target=_run_module, args=job)
        process.start()
        process.join(400)
        process.kill()
        return CompletedProcess(command, process.exitcode, *map(Path.read_bytes, outputs))


def _run_module(module, arguments, environment, outputs, before):
    os.environ.clear()
    os.environ.update(environment)
    multiprocessing.set_start_method(None, force=True)  # The server had made itself the default.
    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    if before:
        before()
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)
