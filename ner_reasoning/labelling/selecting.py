"""The documents most worth labelling next."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr, Paths
from ner_reasoning.corpus.reading import files_read, listed, read_documents
from ner_reasoning.corpus.saving import refuse_to_overwrite, write_file
from ner_reasoning.corpus.writing import training_row
from ner_reasoning.decoding.budget import batches
from ner_reasoning.decoding.doubts import doubts
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.labelling.sources import public_name
from ner_reasoning.loading import archive_file, load
from ner_reasoning.tagging.progress import over_lines
from ner_reasoning.tagging.streaming import Line, readable
from ner_reasoning.tagging.tagger import Tagger
from ner_reasoning.tagging.texts import Texts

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
    **reading: Any,
) -> list[Document]:
    """Up to `count` documents with the model's labels, the most doubtful first."""
    given = Texts(texts, **reading)
    if output:
        excluded = (file for path in listed(exclude or []) for file in files_read(path))
        refuse_to_overwrite(output, [archive_file(Path(model)), *given.files, *excluded])
    labelled = [d.text for path in listed(exclude or []) for d in read_documents(path)]
    tagger, known = load(model), Seen.of(model)
    seen = SeenTexts(labelled, known.labelled.hashes)
    read = readable(over_lines("Reading", given), tagger.settings)
    fresh = ((line, d) for line, d in read if d.text.strip() and d.text not in seen)
    lines, chosen = list[Line](), list[Document]()
    for _, line, document in heapq.nlargest(_SPARE * count, _scored(fresh, tagger), itemgetter(0)):
        if len(chosen) < count and document.text not in seen:
            lines.append(line)
            chosen.append(document)
            seen.add(document.text)
    if not chosen:
        raise DataError("every text is empty, or labelled already")
    pairs = zip(chosen, tagger.pipe(chosen), strict=True)
    by = public_name(model)
    chosen = [replace(d, entities=tagged.entities, model_labelled=by) for d, tagged in pairs]
    if output:
        results = map(Line.result, lines, map(training_row, chosen))
        write_file(output, (result.output for result in results))
    return chosen


def _scored(
    read: Iterable[tuple[Line, Document]], tagger: Tagger
) -> Iterator[tuple[float, Line, Document]]:
    """Doubt for each token of work."""
    backend = tagger.backend
    for batch in batches(read, lambda pair: pair[1].text):
        split = [backend.splitter(document) for _, document in batch]
        totals = doubts(backend, split)
        for (line, document), tokenised, total in zip(batch, split, totals, strict=True):
            tokens = sum(map(len, tokenised.sentences or []))
            yield total / (_OPENING_TOKENS + tokens), line, document
