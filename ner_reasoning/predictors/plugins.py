"""Importing what a config needs of allennlp-models, and no more.

All of it takes seconds to import, and then tries to download NLTK's data.
"""

import importlib
import importlib.util
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from allennlp.common import Registrable


def import_named_parts(config: Any) -> None:
    """Import each module of allennlp-models that registers a name in the config."""
    registered = {name for registry in Registrable._registry.values() for name in registry}
    # Any string counts, since a part may be given by its bare name: `dataset_reader: "ccgbank"`.
    names = set(_strings(config)) - registered
    for name, module in _parts_of_allennlp_models():
        if name in names:
            importlib.import_module(module)


@contextmanager
def without_nltk_download() -> Iterator[None]:
    """For the workers of a distributed run, which import all of allennlp-models.

    It downloads NLTK's punkt unless it finds a folder of that name.
    """
    before = os.environ.get("NLTK_DATA", "")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizers", "punkt").mkdir(parents=True)
        os.environ["NLTK_DATA"] = os.pathsep.join(filter(None, [before, folder]))
        try:
            yield
        finally:
            os.environ["NLTK_DATA"] = before


def _strings(config: Any) -> Iterator[str]:
    if isinstance(config, str):
        yield config
    elif isinstance(config, (dict, list)):
        for value in config.values() if isinstance(config, dict) else config:
            yield from _strings(value)


@cache
def _parts_of_allennlp_models() -> list[tuple[str, str]]:
    """Each name that it would register, and the module that does so, read from its source."""
    spec = importlib.util.find_spec("allennlp_models")
    if not (spec and spec.origin):
        return []
    package = Path(spec.origin).parent
    return [
        (name.decode(), ".".join(file.relative_to(package.parent).with_suffix("").parts))
        for file in package.rglob("*.py")
        for name in re.findall(rb'\.register\(\s*"([^"]+)"', file.read_bytes())
    ]
