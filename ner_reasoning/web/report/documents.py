"""Reads the documents of a report: a labelled corpus, or any texts to tag."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.formats.detection import LABELLED, format_of
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.reading import corpus_files, read_documents
from ner_reasoning.inference.tagging.streaming import readable
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr


def documents_to_review(
    path: PathOrStr, max_documents: int, column: Optional[str] = None, **options: Any
) -> list[Document]:
    read_options = ReadOptions(**options)
    kinds = {_kind(file, read_options) for file in corpus_files(path)}
    if column is None and ("corpus" in kinds or kinds == {"json"} or read_options.tag_column):
        documents = read_documents(path, **options)
    else:
        inputs = Texts(path, read_options.encoding, read_options.fields, column).inputs()
        documents = [item.document for item in islice(readable(inputs), max_documents + 1)]
    if not documents:
        raise DataError(f"{path}: none of it could be read")
    if len(documents) > max_documents:
        raise DataError(
            f"{path}: over {max_documents:,} documents would make a very large page; give"
            " fewer, or raise --max-documents"
        )
    return documents


def _kind(file: Path, options: ReadOptions) -> str:
    with suppress(DataError):  # If it is not text at all, reading it as one will say so.
        if not file.is_file() or file.with_suffix(".ann").exists():
            return "corpus"
        found = format_of(file, options)
        return "corpus" if found in LABELLED else found
    return "text"
