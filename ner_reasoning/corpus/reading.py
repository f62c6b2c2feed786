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
from ner_reasoning.corpus.formats import pubtator, webanno
from ner_reasoning.corpus.formats.brat import read_brat
from ner_reasoning.corpus.formats.columns import read_columns
from ner_reasoning.corpus.formats.conll_kin import has_brackets
from ner_reasoning.corpus.formats.docbin import read_docbin
from ner_reasoning.corpus.formats.json_files import read_json, read_records
from ner_reasoning.corpus.formats.pubtator import read_pubtator
from ner_reasoning.corpus.formats.sheets import has_labelled_rows, labelled_records
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.formats.table import is_tagged
from ner_reasoning.corpus.formats.webanno import read_webanno
from ner_reasoning.corpus.options import ReadOptions

logger = logging.getLogger(__name__)

# A column file can start with the token "{" or "[" too, but then a tag follows it.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[\s*"|\s*\[\s*\]\s*$')
_START = 4096  # characters, by which a format is known
_NOT_CORPUS = re.compile(
    r"\..*|(readme|licen[cs]e)(\..*)?|.*\.(conf|partial)|thumbs\.db|desktop\.ini", re.I
)


def read_documents(path: PathOrStr, **options: Any) -> list[Document]:
    """Read a corpus: columns, CSV, JSONL, JSON, brat and more. docs/data.md has the options."""
    return read_source(path, Source(ReadOptions(**options)))


def read_source(path: PathOrStr, source: Source) -> list[Document]:
    """As `read_documents`, leaving in `source` what was detected, repaired and skipped."""
    files = corpus_files(path)
    is_collection = files != [Path(path)]
    if any(file.suffix == ".ann" for file in files):
        unopened = {f for f in files if f.suffix == ".txt" and not is_labelled(f, source.options)}
        source.skipped += [f"{file}: it has no .ann file" for file in sorted(unopened)]
        files = [file for file in files if file not in unopened]
    documents = [document for file in files for document in _read(file, source, is_collection)]
    source.report(path)
    if not any(document.text.strip() or document.sentences is None for document in documents):
        cause = f", once {len(source.skipped)} records are skipped" if source.skipped else ""
        raise DataError(f"{path}: the corpus is empty{cause}")
    if source.options.labels is not None:
        _choose_labels(documents, source.options.labels, path)
    _warn_of_twin_labels(documents, path)
    if source.format != "columns":  # where a short sentence may well recur
        _warn_of_twin_texts(documents)
    return documents


def listed(paths: Union[PathOrStr, Iterable[PathOrStr]]) -> list[str]:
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
        if not (shown := (found := [name for name in names if not name.is_dir()])):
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
    source.format = format_of(file, source.options)
    if source.format == "brat":
        yield read_brat(file, source)
    elif source.format == "docbin":
        yield from read_docbin(file, (source.options.fields or {}).get("entities"))
    elif source.format == "json":
        yield from read_json(file, source)
    elif source.format == "pubtator":
        yield from read_pubtator(file, source)
    elif source.format == "webanno":
        yield read_webanno(file, source)
    elif source.format == "rows":
        yield from read_records(labelled_records(file, source.options), file, source)
    else:
        yield from read_columns(file, source, is_one_document)


def format_of(file: Path, options: ReadOptions) -> str:
    if by_suffix := {".ann": "brat", ".spacy": "docbin"}.get(file.suffix):
        return by_suffix
    if is_json(file, options.encoding):
        return "json"
    start = read_unchecked_text(file, options.encoding, _START).lstrip()
    if start.startswith(webanno.START):
        return "webanno"
    if pubtator.PASSAGE.match(start):
        return "pubtator"
    return "rows" if has_labelled_rows(file, options) else "columns"


def is_labelled(file: Path, options: ReadOptions) -> bool:
    """Whether a file that is not JSON is a corpus, rather than a text."""
    if (own := format_of(_annotations_of(file), options)) != "columns":
        return own != "json"
    lines = read_unchecked_text(file, options.encoding, _START).splitlines()
    return is_tagged(lines) or has_brackets(lines, options)


def has_json_suffix(file: Path) -> bool:
    return not {".json", ".jsonl"}.isdisjoint(file.suffixes[-2:])  # the last may be .gz


def is_json(file: Path, encoding: Optional[str] = None) -> bool:
    if has_json_suffix(file):
        return True
    return _JSON_START.match(read_unchecked_text(file, encoding, _START)) is not None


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


def _warn_of_twin_texts(documents: list[Document]) -> None:
    firsts: dict[str, Document] = {}
    twins = [d for d in documents if firsts.setdefault(d.text, d).spans() != d.spans()]
    if twins:
        logger.warning(
            "%s: the same text occurs with different entities at %s, and %d texts in all do. Each"
            " copy teaches that what it leaves unmarked is no entity, so merge them",
            *(twins[0].place, firsts[twins[0].text].place, len({twin.text for twin in twins})),
        )
