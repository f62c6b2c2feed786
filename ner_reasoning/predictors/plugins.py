"""Importing AllenNLP's other plugins only when a config needs them, and with no download."""

import importlib
import importlib.util
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from allennlp.common import Registrable
from allennlp.common.plugins import discover_plugins, import_plugins
from allennlp.common.util import push_python_path


def import_needed_plugins(*configs: Any) -> None:
    """allennlp-models takes seconds to import, so it waits until a config names a part of it."""
    with without_nltk_download():
        for name in discover_plugins():  # those that the user has listed
            with push_python_path("."), suppress(ModuleNotFoundError):
                importlib.import_module(name)
        registered = {name for registry in Registrable._registry.values() for name in registry}
        registered.discard("from_archive")  # that archive's own config may need anything
        # A part may also be given by its bare name, as in `dataset_reader: "ccgbank"`.
        theirs = _names_in_allennlp_models() - registered
        if any(
            text not in registered if key == "type" else text in theirs
            for key, text in _strings(list(configs))
        ):
            import_plugins()


@contextmanager
def without_nltk_download() -> Iterator[None]:
    """On import, allennlp-models downloads NLTK's punkt unless it finds a folder of that name.

    The variable reaches the workers of a distributed run, which import every plugin.
    """
    before = os.environ.get("NLTK_DATA", "")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizers", "punkt").mkdir(parents=True)
        nltk.data.path.append(folder)
        os.environ["NLTK_DATA"] = os.pathsep.join(filter(None, [before, folder]))
        try:
            yield
        finally:
            nltk.data.path.remove(folder)
            os.environ["NLTK_DATA"] = before


def _strings(config: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a config, with its key."""
    if isinstance(config, str):
        yield key, config
    elif isinstance(config, dict):
        for name, value in config.items():
            yield from _strings(value, name.rpartition(".")[2])  # an override's key is a path
    elif isinstance(config, list):
        for value in config:
            yield from _strings(value)


@cache
def _names_in_allennlp_models() -> set[str]:
    """What it would register, read from its source."""
    spec = importlib.util.find_spec("allennlp_models")
    files = Path(spec.origin).parent.rglob("*.py") if spec and spec.origin else []
    pattern = re.compile(rb'\.register\(\s*"([^"]+)"')
    return {name.decode() for file in files for name in pattern.findall(file.read_bytes())}
