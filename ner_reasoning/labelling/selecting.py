"""The documents most worth labelling next."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import Any, Optional

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr, Paths
from ner_reasoning.corpus.reading import files_read, listed, read_documents
from ner_reasoning.corpus.saving import claimed, refuse_other_format, write_file
from ner_reasoning.corpus.writing import training_row
from ner_reasoning.decoding.budget import batches
from ner_reasoning.decoding.doubts import doubts
from ner_reasoning.evaluation.copies import copy_groups
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.labelling.sources import public_name
from ner_reasoning.loading import load, model_files
from ner_reasoning.tagging.devices import Device
from ner_reasoning.tagging.progress import over_lines
from ner_reasoning.tagging.resumable import without_output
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
    device: Device = "auto",
    force: bool = False,
    **reading: Any,
) -> list[Document]:
    """Up to `count` documents with the model's labels, the most doubtful first."""
    given, excluded = Texts(texts, **reading), listed(exclude or [])
    if not output:
        return _choose(model, given, count, excluded, device)[1]
    refuse_other_format(output)
    given.files = without_output(given.files, texts, output, "select")
    inputs = [*model_files(model), *given.files, *chain(*map(files_read, excluded))]
    with claimed(output, "select", inputs, force):
        lines, chosen = _choose(model, given, count, excluded, device)
        results = map(Line.result, lines, map(training_row, chosen))
        write_file(output, (result.output for result in results))
    return chosen


def _choose(
    model: PathOrStr, given: Texts, count: int, excluded: list[str], device: Device
) -> tuple[list[Line], list[Document]]:
    labelled = [document for path in excluded for document in read_documents(path)]
    tagger, known = load(model, device=device), (Seen.of(model) or Seen()).labelled.adding(labelled)
    read = readable(over_lines("Reading", given), tagger.settings)
    fresh = ((line, d) for line, d in read if d.text.strip() and not known.has(d))
    candidates = heapq.nlargest(_SPARE * count, _scored(fresh, tagger), itemgetter(0))
    groups = copy_groups([*labelled, *(document for _, _, document in candidates)])
    taken = set(groups[: len(labelled)])
    lines, chosen = list[Line](), list[Document]()
    for (_, line, document), group in zip(candidates, groups[len(labelled) :], strict=True):
        if len(chosen) < count and group not in taken:
            lines.append(line)
            chosen.append(document)
            taken.add(group)
    if not chosen:
        raise DataError("every text is empty, or labelled already")
    pairs = zip(chosen, tagger.pipe(chosen), strict=True)
    by = public_name(model)
    return lines, [replace(d, entities=t.entities, model_labelled=by) for d, t in pairs]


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
            yield sum(total) / (_OPENING_TOKENS + tokens), line, document
