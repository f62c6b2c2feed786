"""Adds AllenNLP to an environment that cannot meet the dependencies that it declares."""

import shlex
import subprocess
import sys
from importlib.util import find_spec

from ner_reasoning.registration import is_runtime_only, missing_for_plugin
from ner_reasoning.text.errors import DataError

_PACKAGES = ["--no-deps", "allennlp==2.10.1", "allennlp-models==2.10.1"]


def set_up() -> None:
    """Installs what is missing, and proves that AllenNLP can be imported."""
    if is_runtime_only():
        raise DataError(missing_for_plugin("`setup`"))
    if not (find_spec("allennlp") and find_spec("allennlp_models")):
        if not find_spec("pip"):
            command = shlex.join(["uv", "pip", "install", "--python", sys.executable, *_PACKAGES])
            raise DataError(f"this environment has no pip. Run: {command}")
        if subprocess.call([sys.executable, "-m", "pip", "install", *_PACKAGES]):
            raise DataError("pip could not install AllenNLP; its message is above")
    # In a new process, since this one's import system has not seen the new packages.
    trial = [sys.executable, "-c", "import ner_reasoning.models"]
    done = subprocess.run(trial, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise DataError(f"AllenNLP is installed, but cannot be imported: {cause}")
