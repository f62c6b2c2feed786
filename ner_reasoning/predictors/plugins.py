"""Imports the user's packages, and no more of allennlp-models than a config needs.

All of that takes seconds to import, and then tries to download NLTK's data.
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
from allennlp.common.plugins import GLOBAL_PLUGINS_FILENAME, discover_file_plugins
from allennlp.common.util import import_module_and_submodules

from ner_reasoning.registration import include_packages, included_packages
from ner_reasoning.text.errors import DataError


def import_named_parts(config: Any) -> None:
    """Imports the user's packages, and each module of allennlp-models that the config needs."""
    if os.path.isfile(GLOBAL_PLUGINS_FILENAME):
        include_packages(discover_file_plugins(GLOBAL_PLUGINS_FILENAME))
    for package in included_packages():
        try:
            if package not in ("allennlp", "allennlp_models", "ner_reasoning"):
                import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            raise DataError(f"the package {package} cannot be imported: {error}") from None
    registered = {name for registry in Registrable._registry.values() for name in registry}
    # Any string counts, since a part may be given by its bare name: `dataset_reader: "ccgbank"`.
    names = set(_strings(config)) - registered
    for name, module in _parts_of_allennlp_models():
        if name in names:
            importlib.import_module(module)


@contextmanager
def without_nltk_download() -> Iterator[None]:
    """Keeps the workers of a distributed run offline, though they import allennlp-models.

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
    """Reads from its source each name that it would register, and the module that does so."""
    spec = importlib.util.find_spec("allennlp_models")
    if not (spec and spec.origin):
        return []
    package = Path(spec.origin).parent
    return [
        (name.decode(), ".".join(file.relative_to(package.parent).with_suffix("").parts))
        for file in package.rglob("*.py")
        for name in re.findall(rb'\.register\(\s*"([^"]+)"', file.read_bytes())
    ]
