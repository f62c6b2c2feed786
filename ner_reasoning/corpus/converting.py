"""Converts any corpus to JSONL, columns, an annotation tool's format or an index of entities."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.formats.brat import write_brat
from ner_reasoning.corpus.formats.docbin import write_docbin
from ner_reasoning.corpus.formats.label_studio_tasks import labelling_config_of, write_label_studio
from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.corpus.formats.tools import doccano_lines
from ner_reasoning.corpus.reading import files_read, read_documents
from ner_reasoning.corpus.tags import SCHEMES
from ner_reasoning.corpus.writing import column_lines, csv_lines, jsonl_lines, labels_of
from ner_reasoning.files.kinds import suffix_of
from ner_reasoning.files.saving import check_output, refuse_other_format, write_file
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

FORMATS = ("jsonl", "columns", "label-studio", "doccano", "spacy", "brat", "csv", "entities")


def convert_corpus(
    corpus: PathOrStr,
    output: PathOrStr,
    write_index: Callable[[Path, Iterable[Record]], None],
    *,
    to: Optional[str] = None,
    scheme: str = "IOB2",
    as_predictions: Optional[bool] = None,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    force: bool = False,
    **options: Any,
) -> list[Document]:
    """Writes the format `to`, or the one that `output` is named for, and returns the documents."""
    to, path = to or _format_of(str(output)), Path(output)
    if to not in FORMATS or scheme not in SCHEMES:
        raise DataError(f"expected one of {FORMATS} and one of {list(SCHEMES)}, not {to}, {scheme}")
    if as_predictions and to != "label-studio":
        raise DataError("only Label Studio tells predictions from annotations")
    inputs = files_read(corpus)
    documents, splitter = read_documents(corpus, **options), Splitter(language, split_on_newline)
    if to in ("columns", "csv", "spacy"):
        documents = [splitter(d) if d.sentences is None or language else d for d in documents]
        if misfits := sum(len(align(d.entities, d.sentences or [])[1]) for d in documents):
            entities = counted(misfits, "entity", "entities")
            logger.warning("tokens were cut or sentences joined to fit %s", entities)
    elif language == "zh":
        documents = [d if d.sentences is None else splitter(d) for d in documents]
    labels = _labels_to_offer(documents, options.get("labels"))
    writers = {
        "jsonl": lambda: write_file(path, jsonl_lines(documents)),
        "columns": lambda: write_file(path, column_lines(documents, scheme)),
        "csv": lambda: write_file(path, csv_lines(documents, scheme)),
        "doccano": lambda: write_file(path, doccano_lines(documents)),
        "label-studio": lambda: write_label_studio(documents, labels, path, as_predictions),
        "spacy": lambda: write_docbin(documents, path),
        "entities": lambda: write_index(path, (d.to_json() for d in documents)),
        "brat": lambda: write_brat(documents, labels, path),
    }
    for written in [path, labelling_config_of(path)] if to == "label-studio" else [path]:
        check_output(written, inputs, force)
    writers[to]()
    return documents


def _labels_to_offer(documents: list[Document], chosen: Any) -> list[str]:
    """Adds the chosen labels, since a person must be able to use one that no pre-label has."""
    named = chosen.values() if isinstance(chosen, Mapping) else chosen or ()
    return sorted({*labels_of(documents), *named})


def _format_of(output: str) -> str:
    if output.endswith(("/", os.sep)) or os.path.isdir(output):
        return "brat"
    suffix = suffix_of(output)
    refuse_other_format(output, (".jsonl", ".json", ".ndjson", ".spacy", ".csv", ".tsv", ".conll"))
    if suffix in (".json", ".jsonl", ".ndjson"):
        return "jsonl"
    return {".spacy": "spacy", ".csv": "csv"}.get(suffix, "columns")
