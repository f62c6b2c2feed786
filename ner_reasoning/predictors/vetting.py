"""Refuses an archive that would run code, or read outside itself, when AllenNLP loads it."""

import inspect
import pickletools
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from pathlib import Path
from typing import Any, get_args, get_origin

from allennlp.common import FromParams, Registrable
from allennlp.common.from_params import infer_method_params
from allennlp.data import DataLoader, DatasetReader
from allennlp.evaluation import Evaluator
from allennlp.models import Model

from ner_reasoning.registration import is_included
from ner_reasoning.text.errors import DataError

# Loading and `evaluate` build these from a config. Of the vocabulary they take only the type.
_SECTIONS = {
    "model": Model,
    "dataset_reader": DatasetReader,
    "validation_dataset_reader": DatasetReader,
    "data_loader": DataLoader,
    "validation_data_loader": DataLoader,
    "evaluation": Evaluator,
}
_DROPPED = ("pretrained_file", "initializer")  # AllenNLP drops these from a model that it loads.
# The arguments by which a stock part opens a file, or a spaCy pipeline.
_OUTSIDE = re.compile(r"(^|_)(file|path|dir|directory|archive|url|language)s?($|_)")
_OUTSIDE_IN_OURS = re.compile("^(pretrained_file|serialization_dir)$")
_OF_TENSORS = re.compile(
    r"collections OrderedDict|_codecs encode|torch (Size|\w+Storage)"
    r"|torch\._utils _rebuild_(tensor_v2|parameter)"
)


def check_config(config: dict[str, Any]) -> None:
    """Allows only registered parts, which read nothing but a named Hugging Face model."""
    for section, kind in _SECTIONS.items():
        _check(config.get(section), kind, is_dropping=kind is Model)
    vocabulary = config.get("vocabulary")
    if isinstance(vocabulary, dict) and "." in str(vocabulary.get("type")):
        _require_included(vocabulary["type"])


def check_weights(path: Path) -> None:
    """Allows only tensors. torch itself does so from 2.6 on, and the classic stack has 1.12."""
    with open(path, "rb") as file:
        if file.read(4) != b"PK\x03\x04":
            raise DataError(f"{path.name} is not in the format in which torch saves tensors")
    try:
        with zipfile.ZipFile(path) as weights:
            pickles = [m for m in weights.infolist() if m.filename.lower().endswith(".pkl")]
            names = {name for member in pickles for name in _names_in_pickle(weights.read(member))}
    except (zipfile.BadZipFile, ValueError) as error:
        raise DataError(f"{path.name} is damaged: {error}") from None
    if others := sorted(name for name in names if not _OF_TENSORS.fullmatch(name)):
        raise DataError(f"{path.name} holds more than tensors: {', '.join(others)}")


def _names_in_pickle(content: bytes) -> Iterator[str]:
    """Yields whatever unpickling would import."""
    for operation, argument, _ in pickletools.genops(content):
        if operation.name in ("GLOBAL", "INST", "STACK_GLOBAL", "EXT1", "EXT2", "EXT4"):
            yield str(argument or operation.name)


def _check(value: Any, annotation: Any, is_dropping: bool) -> None:
    """Follows a value as FromParams would, by the annotation of the argument that takes it."""
    if isinstance(value, dict) and "_pretrained" in value:
        _require_trust("allennlp", "takes a `_pretrained` module from another archive")
    origin, inner = get_origin(annotation), get_args(annotation)
    if _is_subclass(origin, Mapping):
        for item in value.values() if isinstance(value, dict) and inner else ():
            _check(item, inner[1], is_dropping)
    elif _is_subclass(origin, Iterable):
        kinds = inner if origin is tuple and ... not in inner else cycle(inner[:1])
        for item, kind in zip(
            value if isinstance(value, (list, dict)) else (), kinds, strict=False
        ):
            _check(item, kind, is_dropping=False)  # AllenNLP drops nothing from within a list.
    elif origin:  # It is a Union, or a Lazy.
        for kind in inner:
            _check(value, kind, is_dropping)
    elif isinstance(value, (str, dict)) and _is_subclass(annotation, FromParams):
        _check_part({"type": value} if isinstance(value, str) else value, annotation, is_dropping)


def _is_subclass(candidate: Any, base: type) -> bool:
    return inspect.isclass(candidate) and issubclass(candidate, base)


def _check_part(settings: dict[str, Any], base: Any, is_dropping: bool) -> None:
    name = str(settings.get("type") or getattr(base, "default_implementation", None))
    registered = Registrable._registry.get(base, {})
    if name in registered:
        part, constructor = registered[name]
    elif "." in name:
        _require_included(name)
        part, constructor = Registrable.resolve_class_name(name)
        if not _is_subclass(part, base):
            raise DataError(f"its config names {name}, which is no {base.__name__}")
    else:  # It is a plain class, or an unknown name that AllenNLP will refuse.
        part, constructor = base, None
    arguments = infer_method_params(part, getattr(part, constructor or "__init__"))
    package = part.__module__.partition(".")[0]
    outside = _OUTSIDE_IN_OURS if package == "ner_reasoning" else _OUTSIDE
    for key, argument in arguments.items():
        if is_dropping and key in _DROPPED:
            continue
        value = settings.get(key, argument.default)
        if _reaches_outside(key, value, outside):
            _require_trust(package, f"has {name} read or run what `{key}` names")
        _check(settings.get(key), argument.annotation, is_dropping)


def _reaches_outside(key: str, value: Any, outside: re.Pattern[str]) -> bool:
    if key.endswith("kwargs") and isinstance(value, dict):  # They go on to transformers.
        return any(
            name == "trust_remote_code" or (_OUTSIDE.search(name) and setting) or name == "proxies"
            for name, setting in value.items()
        )
    if not isinstance(value, str):
        return False
    is_for_training = outside is _OUTSIDE_IN_OURS and key.endswith("_file")
    return bool(outside.search(key)) or ("://" in value and not is_for_training)


def _require_included(name: str) -> None:
    if not is_included(name):
        raise DataError(
            f"its config names {name}, which is no registered part. If that is code that you"
            " trust, give its package to --include-package"
        )


def _require_trust(package: str, deed: str) -> None:
    if package == "ner_reasoning":
        raise DataError(f"its config {deed}")
    if not is_included(package):
        raise DataError(
            f"its config {deed}, outside the archive. If you trust it, add --include-package"
            f" {package}"
        )
