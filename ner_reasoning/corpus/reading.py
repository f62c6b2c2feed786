"""Reads documents from a file, a folder or a glob, whatever their format."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Optional

from more_itertools import map_reduce

from ner_reasoning.corpus.formats.brat import read_brat
from ner_reasoning.corpus.formats.columns import read_columns
from ner_reasoning.corpus.formats.detection import LABELLED, format_of
from ner_reasoning.corpus.formats.docbin import read_docbin
from ner_reasoning.corpus.formats.prelabels import refuse_notes_beside
from ner_reasoning.corpus.formats.pubtator import read_pubtator
from ner_reasoning.corpus.formats.record_documents import read_json, read_rows
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.formats.webanno import read_webanno
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.writing import labels_of
from ner_reasoning.files.folders import check_readable, found_files
from ner_reasoning.text.characters import canonical
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr, Paths
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

_READERS: dict[str, Callable[[Path, Reading], Iterable[Document]]] = {
    "brat": read_brat,
    "columns": read_columns,
    "docbin": read_docbin,
    "json": read_json,
    "pubtator": read_pubtator,
    "rows": read_rows,
    "webanno": read_webanno,
}
_ABOUT_A_CORPUS = re.compile(r"(readme|licen[cs]e)(\..*)?", re.I)


def read_documents(path: PathOrStr, **options: Any) -> list[Document]:
    """Reads a corpus: columns, CSV, JSONL, JSON, brat and more. docs/data.md has the options."""
    return read_corpus(path, Reading(ReadOptions(**options)))


def read_corpus(path: PathOrStr, reading: Reading) -> list[Document]:
    """Reads a corpus, and leaves in `reading` what was detected, repaired and skipped."""
    files = corpus_files(path)
    reading.is_collection = files != [Path(path)]
    has_brat = any(file.suffix == ".ann" for file in files)
    documents: list[Document] = []
    for file in map(_annotations_of, files):
        check_readable(file)
        if not file.is_file():  # Detection reads a file's start, which a pipe gives only once.
            raise DataError(f"{file}: a corpus must be a regular file, not a pipe")
        if not reading.options.reviewed:
            refuse_notes_beside(file)
        found = format_of(file, reading.options)
        if found not in (*LABELLED, "json") and reading.is_collection:
            if _ABOUT_A_CORPUS.fullmatch(file.name) or file.suffix == ".conf":
                reading.skipped.append(f"{file}: it has no labels")
                continue
            if has_brat and file.suffix == ".txt":
                reading.skipped.append(f"{file}: it has no .ann file")
                continue
        # The reader of columns also takes what is not plainly tagged, or says what is wrong.
        reading.format = found if found in _READERS else "columns"
        documents += _READERS[reading.format](file, reading)
    reading.report(path)
    if not any(document.text.strip() or document.sentences is None for document in documents):
        skipped = counted(len(reading.skipped), "record")
        cause = f", with {skipped} skipped" if reading.skipped else ""
        raise DataError(f"{path}: the corpus is empty{cause}")
    if reading.options.labels is not None:
        _choose_labels(documents, reading.options.labels, path)
    elif fault := _respelled_labels(documents):
        logger.warning("%s", fault)
    if reading.format != "columns":  # There a short sentence may well recur.
        _warn_of_conflicts(documents)
    return documents


def listed(paths: Paths) -> list[str]:
    """Gives one path, or several, as a list."""
    return list(map(str, [paths] if isinstance(paths, (str, PathLike)) else paths))


def corpus_files(path: PathOrStr) -> list[Path]:
    """Lists the files of a file, a folder or a glob. A brat document is its .ann file."""
    files = found_files(path)[0]
    return files if files == [Path(path)] else sorted(set(map(_annotations_of, files)))


def files_read(path: PathOrStr) -> list[Path]:
    """Lists every file that reading the corpus opens, so that no command writes over one."""
    files = corpus_files(path)
    return files + [
        file.with_suffix(".txt") for file in map(_annotations_of, files) if file.suffix == ".ann"
    ]


def _annotations_of(file: Path) -> Path:
    annotations = file.with_suffix(".ann")
    return annotations if file.suffix == ".txt" and os.path.exists(annotations) else file


def _choose_labels(documents: list[Document], labels: Any, path: PathOrStr) -> None:
    """Keeps the labels of a list, or keeps and renames those of a mapping."""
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
        document.probable = {}  # The teacher weighed other labels than these.


def refuse_respelled_labels(documents: Iterable[Document], chosen: Any = None) -> None:
    """Refuses `PER` beside `per`, unless the option `labels` has `chosen` to keep them apart."""
    if not chosen and (fault := _respelled_labels(documents)):
        raise DataError(fault)


def _respelled_labels(documents: Iterable[Document]) -> Optional[str]:
    places: dict[str, Optional[str]] = {}
    for document in documents:
        for entity in document.entities:
            places.setdefault(entity.label, document.place)
    for alike in map_reduce(places, lambda label: canonical(label).upper().rstrip(".")).values():
        if len(alike) > 1:
            merged = [f"{label}={alike[0]}" if label in alike[1:] else label for label in places]
            return (
                f"{places[alike[1]]}: the labels {sorted(alike)} differ only in spelling. Merge"
                f" them with `labels` set to {','.join(merged)}, or list each there to keep"
                " them apart"
            )
    return None


def _warn_of_conflicts(documents: list[Document]) -> None:
    firsts: dict[str, Document] = {}
    copies = [d for d in documents if firsts.setdefault(d.text, d).spans() != d.spans()]
    if copies:
        logger.warning(
            "%s: the same text occurs with different entities at %s (%s in all). Each"
            " copy teaches that what it leaves unmarked is no entity, so merge them",
            *(copies[0].place, firsts[copies[0].text].place),
            counted(len({copy.text for copy in copies}), "text"),
        )
