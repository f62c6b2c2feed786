"""Documents from a file, a folder or a glob, whatever their format."""

import glob
import logging
import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from more_itertools import map_reduce

from ner_reasoning.corpus.characters import canonical
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr, Paths
from ner_reasoning.corpus.formats.brat import read_brat
from ner_reasoning.corpus.formats.columns import read_columns
from ner_reasoning.corpus.formats.detection import LABELLED, format_of
from ner_reasoning.corpus.formats.docbin import read_docbin
from ner_reasoning.corpus.formats.json_files import read_json, read_rows
from ner_reasoning.corpus.formats.pubtator import read_pubtator
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.formats.webanno import read_webanno
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.writing import labels_of

logger = logging.getLogger(__name__)

_READERS: dict[str, Callable[[Path, Source], Iterable[Document]]] = {
    "brat": read_brat,
    "columns": read_columns,
    "docbin": read_docbin,
    "json": read_json,
    "pubtator": read_pubtator,
    "rows": read_rows,
    "webanno": read_webanno,
}
_NOT_CORPUS = re.compile(
    r"\..*|(readme|licen[cs]e)(\..*)?|.*\.(conf|partial)|thumbs\.db|desktop\.ini", re.I
)


def read_documents(path: PathOrStr, **options: Any) -> list[Document]:
    """Read a corpus: columns, CSV, JSONL, JSON, brat and more. docs/data.md has the options."""
    return read_source(path, Source(ReadOptions(**options)))


def read_source(path: PathOrStr, source: Source) -> list[Document]:
    """As `read_documents`, leaving in `source` what was detected, repaired and skipped."""
    files = corpus_files(path)
    source.is_collection = files != [Path(path)]
    has_brat = any(file.suffix == ".ann" for file in files)
    documents: list[Document] = []
    for file in map(_annotations_of, files):
        if not file.is_file():  # detection reads a file's start, which a pipe gives only once
            raise DataError(f"{file}: a corpus must be a regular file, not a pipe")
        found = format_of(file, source.options)
        if has_brat and file.suffix == ".txt" and found not in LABELLED:
            source.skipped.append(f"{file}: it has no .ann file")
            continue
        # The reader of columns also takes what is not plainly tagged, or says what is wrong.
        source.format = found if found in _READERS else "columns"
        documents += _READERS[source.format](file, source)
    source.report(path)
    if not any(document.text.strip() or document.sentences is None for document in documents):
        cause = f", once {len(source.skipped)} records are skipped" if source.skipped else ""
        raise DataError(f"{path}: the corpus is empty{cause}")
    if source.options.labels is not None:
        _choose_labels(documents, source.options.labels, path)
    _warn_of_respelled_labels(documents, path)
    if source.format != "columns":  # where a short sentence may well recur
        _warn_of_conflicts(documents)
    return documents


def listed(paths: Paths) -> list[str]:
    """One path, or several."""
    return list(map(str, [paths] if isinstance(paths, (str, PathLike)) else paths))


def corpus_files(path: PathOrStr) -> list[Path]:
    return found_files(path)[0]


def found_files(path: PathOrStr) -> tuple[list[Path], list[Path]]:
    """The files of a file, a folder or a glob, and those that are passed over."""
    if Path(path).is_dir():
        found = [file for file in Path(path).rglob("*") if not file.is_dir()]
        shown = [file for file in found if not _is_hidden(file.relative_to(path))]
    elif Path(path).exists():
        return [Path(path)], []
    else:
        names = map(Path, glob.glob(str(path), recursive=True))
        found = shown = [name for name in names if not name.is_dir()]
        if not found:
            raise DataError(f"{path}: no such file or folder")
    kept = {file for file in shown if file.is_file() and not _NOT_CORPUS.fullmatch(file.name)}
    # A brat document is its .ann file, however it was named.
    return sorted(set(map(_annotations_of, kept))), sorted(set(found) - kept)


def files_read(path: PathOrStr) -> list[Path]:
    """Every file that reading the corpus opens, so that no command writes over one."""
    files = corpus_files(path)
    return files + [
        file.with_suffix(".txt") for file in map(_annotations_of, files) if file.suffix == ".ann"
    ]


def split_off_dev(
    documents: Sequence[Document], fraction: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """A train and a dev split, of whole documents in their order, the same for the same seed."""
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


def _choose_labels(documents: list[Document], labels: Any, path: PathOrStr) -> None:
    """Keep the labels of a list, or keep and rename those of a mapping."""
    names = labels if isinstance(labels, Mapping) else {label: label for label in labels}
    present = set(labels_of(documents))
    if present and present.isdisjoint(names):
        raise DataError(f"{path}: `labels` keeps {sorted(names)}, but it has {sorted(present)}")
    if dropped := sorted(present - set(names)):
        logger.warning("%s: `labels` leaves out the entities labelled %s", path, dropped)
    for document in documents:
        kept = (replace(e, label=names[e.label]) for e in document.entities if e.label in names)
        document.entities = list(dict.fromkeys(kept))
        document.partial = {names[k]: share for k, share in document.partial.items() if k in names}


def _warn_of_respelled_labels(documents: list[Document], path: PathOrStr) -> None:
    labels = labels_of(documents)
    for alike in map_reduce(labels, lambda label: canonical(label).upper().rstrip(".")).values():
        if len(alike) > 1:
            logger.warning("%s: the labels %s are kept apart; `labels` can merge them", path, alike)


def _warn_of_conflicts(documents: list[Document]) -> None:
    firsts: dict[str, Document] = {}
    copies = [d for d in documents if firsts.setdefault(d.text, d).spans() != d.spans()]
    if copies:
        logger.warning(
            "%s: the same text occurs with different entities at %s, and %d texts in all do. Each"
            " copy teaches that what it leaves unmarked is no entity, so merge them",
            *(copies[0].place, firsts[copies[0].text].place, len({copy.text for copy in copies})),
        )
