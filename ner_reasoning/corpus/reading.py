"""Documents from a file, a folder or a glob, whatever their format."""

import glob
import logging
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.corpus.characters import canonical
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.files import read_unchecked_text
from ner_reasoning.corpus.formats.brat import read_brat
from ner_reasoning.corpus.formats.columns import read_columns
from ner_reasoning.corpus.formats.docbin import read_docbin
from ner_reasoning.corpus.formats.json_files import read_json
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.options import ReadOptions

logger = logging.getLogger(__name__)

# A column file can start with the token "{" or "[" too, but then a tag follows it.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_NOT_CORPUS = re.compile(
    r"\..*|(readme|licen[cs]e)(\..*)?|.*\.(conf|partial)|thumbs\.db|desktop\.ini", re.I
)


def read_documents(path: PathOrStr, **options: Any) -> list[Document]:
    """Read a corpus: columns, CSV, JSONL, JSON, brat or a DocBin. docs/data.md has the options."""
    return read_source(path, Source(ReadOptions(**options)))


def read_source(path: PathOrStr, source: Source) -> list[Document]:
    """As `read_documents`, leaving in `source` what was detected, repaired and skipped."""
    files = corpus_files(path)
    is_collection = files != [Path(path)]
    documents = [document for file in files for document in _read(file, source, is_collection)]
    source.report(path)
    if not any(document.text.strip() or document.sentences is None for document in documents):
        raise DataError(f"{path}: the corpus is empty")
    if source.options.labels is not None:
        _choose_labels(documents, source.options.labels, path)
    _warn_of_twin_labels(documents, path)
    return documents


def listed(paths: Union[PathOrStr, Iterable[PathOrStr]]) -> list[str]:
    """One path, or several."""
    return list(map(str, [paths] if isinstance(paths, (str, PathLike)) else paths))


def corpus_files(path: PathOrStr) -> list[Path]:
    if Path(path).is_dir():
        found = [file for file in Path(path).rglob("*") if not _is_hidden(file.relative_to(path))]
    elif Path(path).exists():
        return [Path(path)]
    else:
        found = [Path(name) for name in glob.glob(str(path), recursive=True)]
        if not found:
            raise DataError(f"{path}: no such file or folder")
    # A brat document is its .ann file, however it was named.
    files = {_annotations_of(file) for file in found if file.is_file()}
    return sorted(file for file in files if not _NOT_CORPUS.fullmatch(file.name))


def files_read(path: PathOrStr) -> list[Path]:
    """Every file that reading the corpus opens, so that no command writes over one."""
    files = corpus_files(path)
    return files + [
        file.with_suffix(".txt") for file in map(_annotations_of, files) if file.suffix == ".ann"
    ]


def split_off_dev(
    documents: Sequence[Document], fraction: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """A training and a dev part, of whole documents in their order, the same for the same seed."""
    size = max(1, round(len(documents) * fraction))
    if not 0 < fraction < 1 or size >= len(documents):
        raise DataError(f"cannot hold out {fraction} of {len(documents)} documents as dev")
    dev = set(random.Random(seed).sample(range(len(documents)), size))
    return (
        [document for index, document in enumerate(documents) if index not in dev],
        [document for index, document in enumerate(documents) if index in dev],
    )


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


def _annotations_of(file: Path) -> Path:
    annotations = file.with_suffix(".ann")
    return annotations if file.suffix == ".txt" and annotations.exists() else file


def _read(file: Path, source: Source, is_one_document: bool) -> Iterator[Document]:
    if not file.is_file():  # detection reads a file's start, which a pipe gives only once
        raise DataError(f"{file}: a corpus must be a regular file, not a pipe")
    file = _annotations_of(file)
    if file.suffix == ".ann":
        source.format = "brat"
        yield read_brat(file, source)
    elif file.suffix == ".spacy":
        source.format = "docbin"
        yield from read_docbin(file)
    elif is_json(file, source.options.encoding):
        source.format = "json"
        yield from read_json(file, source)
    else:
        source.format = "columns"
        yield from read_columns(file, source, is_one_document)


def has_json_suffix(file: Path) -> bool:
    return not {".json", ".jsonl"}.isdisjoint(file.suffixes[-2:])  # the last may be .gz


def is_json(file: Path, encoding: Optional[str] = None) -> bool:
    if has_json_suffix(file):
        return True
    return _JSON_START.match(read_unchecked_text(file, encoding, 4096)) is not None


def _choose_labels(documents: list[Document], labels: Any, path: PathOrStr) -> None:
    """Keep the labels of a list, or keep and rename those of a mapping."""
    names = labels if isinstance(labels, Mapping) else {label: label for label in labels}
    present = {entity.label for document in documents for entity in document.entities}
    if present and present.isdisjoint(names):
        raise DataError(f"{path}: `labels` keeps {sorted(names)}, but it has {sorted(present)}")
    if dropped := sorted(present - set(names)):
        logger.warning("%s: `labels` leaves out the entities labelled %s", path, dropped)
    for document in documents:
        kept = (replace(e, label=names[e.label]) for e in document.entities if e.label in names)
        document.entities = list(dict.fromkeys(kept))
        document.partial = {names[k]: share for k, share in document.partial.items() if k in names}


def _warn_of_twin_labels(documents: list[Document], path: PathOrStr) -> None:
    spellings: dict[str, list[str]] = {}
    for label in sorted({entity.label for document in documents for entity in document.entities}):
        spellings.setdefault(canonical(label).upper().rstrip("."), []).append(label)
    for twins in (labels for labels in spellings.values() if len(labels) > 1):
        logger.warning("%s: the labels %s are kept apart; `labels` can merge them", path, twins)
