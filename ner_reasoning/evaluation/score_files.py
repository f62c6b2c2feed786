"""Scores files of predictions against a gold corpus."""

import logging
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, Optional

from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.reading import read_corpus, read_documents
from ner_reasoning.evaluation.comparison import (
    calibration_error,
    compare,
    paired_bootstrap,
    score_unseen,
)
from ner_reasoning.evaluation.copies import digest
from ner_reasoning.evaluation.survey import name_of
from ner_reasoning.text.characters import visible_offsets
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)


def score(
    gold: PathOrStr,
    predicted: PathOrStr,
    other: Optional[PathOrStr] = None,
    *,
    train: Optional[PathOrStr] = None,
    samples: int = 2000,
    seed: int = 13,
    **options: Any,
) -> dict[str, Any]:
    """Scores as docs/commands.md describes. The `options` are for reading `gold` and `train`."""
    whole = read_corpus(gold, source := Reading(ReadOptions(**options)))
    training = read_documents(train, **options) if train else []
    trained_on = {digest(document.text) for document in training}
    is_fair = [digest(document.text) not in trained_on for document in whole]
    right = list(compress(whole, is_fair))
    if not right:
        raise DataError(f"{gold}: each of its texts is also in {train}, so none can be scored")
    if len(right) < len(whole):
        logger.warning(
            "%s: %d of its %d documents are also in %s, and are left out of the scores",
            *(gold, len(whole) - len(right), len(whole), train),
        )

    def read(path: PathOrStr) -> list[Document]:
        return list(compress(_read_predictions(path, whole, source.scheme, options), is_fair))

    def measure(found: Sequence[Document]) -> dict[str, Any]:
        unseen = {"unseen": score_unseen(right, found, training)} if training else {}
        error = calibration_error(right, found)
        return {**compare(right, found), "calibration_error": error, **unseen}

    first = read(predicted)
    result = measure(first)
    result["is_model_labelled"] = any(document.model_labelled for document in right)
    if other:
        second = read(other)
        test = paired_bootstrap(right, first, second, samples, seed)
        result.update(other=measure(second), bootstrap=test)
    return result


def _read_predictions(
    path: PathOrStr, gold: Sequence[Document], scheme: Optional[str], options: Mapping[str, Any]
) -> list[Document]:
    """Puts the predicted entities into the gold's texts, which may be spaced differently."""
    labels, strict = options.get("labels"), options.get("strict", False)
    if isinstance(labels, Mapping):  # A prediction may have either name.
        labels = {**{name: name for name in labels.values()}, **labels}
    source = Reading(
        ReadOptions(labels=labels, strict=strict), keeps_confidences=True, expected_scheme=scheme
    )
    predicted = read_corpus(path, source)
    if len(predicted) != len(gold):
        raise DataError(
            f"{path}: it has {counted(len(predicted), 'document')}, and the gold {len(gold)}"
        )
    aligned = []
    for number, (found, right) in enumerate(zip(predicted, gold, strict=True), start=1):
        if found.text != right.text:
            ours, theirs = visible_offsets(found.text), visible_offsets(right.text)
            if [found.text[i] for i in ours] != [right.text[i] for i in theirs]:
                raise DataError(
                    f"{path}: {name_of(found, number)} has another text than the gold's"
                )
            moved = dict(zip(ours, theirs, strict=True))
            spans = {
                Span(moved[e.start], moved[e.end - 1] + 1, e.label): e.confidence
                for e in found.entities
            }
            found = Document(right.text)
            found.add_entities(spans, spans)
        aligned.append(found)
    return aligned
