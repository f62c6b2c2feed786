"""The documents most worth labelling next."""

import heapq
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Optional, cast

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.reading import files_read, listed, read_documents
from ner_reasoning.corpus.saving import refuse_to_overwrite, write_file
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.inference.budget import batches
from ner_reasoning.inference.rows import read_record
from ner_reasoning.inference.streaming import Line, input_files, read_files
from ner_reasoning.inference.tagger import Tagger
from ner_reasoning.models.doubts import doubts
from ner_reasoning.predictors.archive import unpacked
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.workflows.loading import archive_file, load
from ner_reasoning.workflows.progress import over_lines
from ner_reasoning.workflows.provenance import Seen
from ner_reasoning.workflows.recipe import Paths

logger = logging.getLogger(__name__)

# What opening a document costs a labeller, in tokens. Without it, the shortest would win by luck.
_OPENING_TOKENS = 50
# Candidates kept for each place, so that near-duplicates among them can be dropped.
_SPARE = 20


def select(
    model: PathOrStr,
    texts: Paths,
    count: int,
    output: Optional[PathOrStr] = None,
    *,
    exclude: Optional[Paths] = None,
) -> list[Document]:
    """Up to `count` documents with the model's labels, the most doubtful first."""
    files = [file for path in listed(texts) for file in input_files(path)]
    if output:
        excluded = (file for path in listed(exclude or []) for file in files_read(path))
        refuse_to_overwrite(output, [archive_file(Path(model)), *files, *excluded])
    labelled = [d.text for path in listed(exclude or []) for d in read_documents(path)]
    with unpacked(model) as folder:
        tagger, known = load(folder), Seen.read(folder)
    seen = SeenTexts(labelled, known.labelled.hashes)
    lines = over_lines("Reading", files, read_files(files, tagger.settings.max_characters))
    fresh = (d for d in _documents(lines, tagger) if d.text.strip() and d.text not in seen)
    chosen: list[Document] = []
    for _, document in heapq.nlargest(_SPARE * count, _scored(fresh, tagger), lambda own: own[0]):
        if len(chosen) < count and document.text not in seen:
            chosen.append(document)
            seen.add(document.text)
    if not chosen:
        raise DataError("every text is empty, or labelled already")
    pairs = zip(chosen, tagger.pipe(chosen), strict=True)
    chosen = [replace(d, entities=own.entities, model_labelled=str(model)) for d, own in pairs]
    if output:
        write_file(output, jsonl_lines(chosen))
    return chosen


def _documents(lines: Iterable[Line], tagger: Tagger) -> Iterator[Document]:
    for line in lines:
        if isinstance(read := read_record(line.record(), tagger.settings), Document):
            yield read
        else:
            logger.warning("skipped %s: %s", line.where, read["error"])


def _scored(documents: Iterable[Document], tagger: Tagger) -> Iterator[tuple[float, Document]]:
    """Doubt for each token of work."""
    backend = cast(ModelBackend, tagger.backend)
    for batch in batches(documents, lambda document: document.text):
        split = list(map(backend.splitter, batch))
        totals = doubts(backend.model, backend.batch(split))
        for document, own, total in zip(batch, split, totals, strict=True):
            yield total / (_OPENING_TOKENS + sum(map(len, own.sentences or []))), document
