"""Selects the sentences, or the documents, that are most worth labelling next."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.reading import files_read, listed, read_documents
from ner_reasoning.corpus.writing import training_row
from ner_reasoning.evaluation.copies import copy_groups, digest
from ner_reasoning.files.saving import check_output, refuse_other_format, write_file
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.decoding.uncertainty import uncertainties
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.progress import with_progress
from ner_reasoning.inference.tagging.resumable import without_output
from ner_reasoning.inference.tagging.streaming import InputText, readable
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.labelling.seen import Checksums, Seen
from ner_reasoning.labelling.sources import public_name
from ner_reasoning.loading import load
from ner_reasoning.model_paths import model_files
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr, Paths

# Opening a task costs a labeller so many tokens. Without it, the shortest would win by luck.
_OPENING_SENTENCE, _OPENING_DOCUMENT = 10, 50
# Candidates kept for each place, so that near-duplicates among them can be dropped.
_SPARE = 20
_CONTEXT_CHARACTERS = 300


class _Candidate(NamedTuple):
    """Holds a stretch of a document that may be selected."""

    uncertainty: float  # It is for each token of work.
    source: InputText
    whole: Document
    start: int
    end: int

    def cut_from(self, document: Document) -> Document:
        """Gives this stretch of `whole`, or of its tagged copy, as a document."""
        text, start, end = document.text, self.start, self.end
        if end - start == len(text):
            return replace(self.whole, entities=document.entities)
        entities = [
            replace(entity, start=entity.start - start, end=entity.end - start, spread_from=None)
            for entity in document.entities
            if start <= entity.start and entity.end <= end
        ]
        before = text[max(0, start - _CONTEXT_CHARACTERS) : start]
        context = before, text[end : end + _CONTEXT_CHARACTERS]
        # `fit` knows the sentences of one document by their ids.
        source = f"{digest(text):032x}"[:12] if self.whole.id is None else self.whole.id
        return Document(text[start:end], entities, f"{source}#{start}-{end}", context=context)


def select(
    model: PathOrStr,
    texts: Paths,
    count: int,
    output: Optional[PathOrStr] = None,
    *,
    whole_documents: bool = False,
    exclude: Optional[Paths] = None,
    device: Device = "auto",
    force: bool = False,
    **reading: Any,
) -> list[Document]:
    """Gives up to `count` sentences or documents with the model's labels, the least sure first."""
    given, excluded = Texts(texts, **reading), listed(exclude or [])
    if not output:
        return _choose(model, given, count, whole_documents, excluded, device)[1]
    refuse_other_format(output)
    given.files = without_output(given.files, texts, output)
    inputs = [*model_files(model), *given.files, *chain(*map(files_read, excluded))]
    check_output(output, inputs, force)
    sources, chosen = _choose(model, given, count, whole_documents, excluded, device)
    results = map(InputText.result, sources, map(training_row, chosen))
    write_file(output, (result.output for result in results))
    return chosen


def _choose(
    model: PathOrStr,
    given: Texts,
    count: int,
    whole_documents: bool,
    excluded: list[str],
    device: Device,
) -> tuple[list[InputText], list[Document]]:
    labelled = [document for path in excluded for document in read_documents(path)]
    tagger, known = load(model, device=device), (Seen.of(model) or Seen()).labelled.adding(labelled)
    inputs = given.inputs(max_characters=tagger.settings.max_characters)
    read = readable(with_progress("Reading", inputs, given))
    fresh = (item for item in read if item.text.strip() and not known.has(item.document))
    candidates = _new(_candidates(fresh, tagger, whole_documents), known)
    best = heapq.nlargest(_SPARE * count, candidates, attrgetter("uncertainty"))
    chosen = _unlike(best, labelled)[:count]
    if not chosen:
        raise DataError("every text is empty, or labelled already")

    # A sentence gets the labels that it has in its document, which the model reads as a whole.
    wholes = {id(candidate.whole): candidate.whole for candidate in chosen}
    tagged = dict(zip(wholes, tagger.pipe(wholes.values()), strict=True))
    documents = [candidate.cut_from(tagged[id(candidate.whole)]) for candidate in chosen]
    marked = [replace(document, model_labelled=public_name(model)) for document in documents]
    return [candidate.source for candidate in chosen], marked


def _candidates(
    read: Iterable[InputText], tagger: Tagger, whole_documents: bool
) -> Iterator[_Candidate]:
    backend = tagger.backend
    for batch in batches(read, lambda item: item.text):
        split = [backend.splitter(item.document) for item in batch]
        for item, cut, totals in zip(batch, split, uncertainties(backend, split), strict=True):
            whole, sentences = item.document, cut.sentences or []
            if whole_documents:
                uncertainty = sum(totals) / (_OPENING_DOCUMENT + sum(map(len, sentences)))
                yield _Candidate(uncertainty, item, whole, 0, len(whole.text))
                continue
            for tokens, total in zip(sentences, totals, strict=True):
                uncertainty = total / (_OPENING_SENTENCE + len(tokens))
                yield _Candidate(uncertainty, item, whole, tokens[0][0], tokens[-1][1])


def _new(candidates: Iterable[_Candidate], known: Checksums) -> Iterator[_Candidate]:
    """Gives each text once, or the copies of one heading could take every place."""
    met: set[int] = set()
    for candidate in candidates:
        text = candidate.whole.text[candidate.start : candidate.end]
        if (checksum := digest(text)) not in met and not known.has(Document(text)):
            met.add(checksum)
            yield candidate


def _unlike(candidates: list[_Candidate], labelled: list[Document]) -> list[_Candidate]:
    """Leaves out the near copies of a labelled document, and of an earlier candidate."""
    groups = copy_groups([*labelled, *(each.cut_from(each.whole) for each in candidates)])
    taken, kept = set(groups[: len(labelled)]), []
    for candidate, group in zip(candidates, groups[len(labelled) :], strict=True):
        if group not in taken:
            taken.add(group)
            kept.append(candidate)
    return kept
