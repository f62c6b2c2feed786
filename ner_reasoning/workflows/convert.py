"""Any corpus to JSONL or to columns."""

import logging
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.reading import files_read, has_json_suffix, read_documents
from ner_reasoning.corpus.saving import refuse_to_overwrite, write_file
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.corpus.tags import SCHEMES
from ner_reasoning.corpus.writing import column_lines, jsonl_lines

logger = logging.getLogger(__name__)


def convert(
    corpus: PathOrStr,
    output: PathOrStr,
    *,
    scheme: str = "IOB2",
    language: Optional[str] = None,
    split_on_newline: bool = False,
    **options: Any,
) -> list[Document]:
    """Write JSONL if `output` is named so, and else columns. Returns what was written."""
    if scheme not in SCHEMES:
        raise DataError(f"scheme must be one of {list(SCHEMES)}, not {scheme!r}")
    splitter = Splitter(language, split_on_newline)
    refuse_to_overwrite(output, files_read(corpus))
    documents = read_documents(corpus, **options)
    if has_json_suffix(Path(output)):
        if language == "zh":
            documents = [d if d.sentences is None else splitter(d) for d in documents]
        write_file(output, jsonl_lines(documents))
    else:
        documents = [splitter(d) if d.sentences is None or language else d for d in documents]
        if misfits := sum(len(align(d.entities, d.sentences or [])[1]) for d in documents):
            logger.warning("tokens were cut or sentences joined to fit %d entities", misfits)
        write_file(output, column_lines(documents, scheme))
    return documents
