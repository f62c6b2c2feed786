"""Files of predictions against a gold corpus."""

from collections.abc import Mapping, Sequence
from typing import Any, Optional

from ner_reasoning.corpus.characters import visible_offsets
from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.reading import read_documents, read_source
from ner_reasoning.evaluation.comparison import (
    calibration_error,
    compare,
    paired_bootstrap,
    score_unseen,
)
from ner_reasoning.evaluation.survey import name_of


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
    """docs/commands.md has the keys. The `options` are for reading `gold` and `train`."""
    right = read_source(gold, source := Source(ReadOptions(**options)))
    training = read_documents(train, **options) if train else None

    def measure(found: Sequence[Document]) -> dict[str, Any]:
        unseen = {"unseen": score_unseen(right, found, training)} if training else {}
        error = calibration_error(right, found)
        return {**compare(right, found), "calibration_error": error, **unseen}

    first = _read_predictions(predicted, right, source.scheme, options)
    result = measure(first)
    if other:
        second = _read_predictions(other, right, source.scheme, options)
        test = paired_bootstrap(right, first, second, samples, seed)
        result.update(other=measure(second), bootstrap=test)
    return result


def _read_predictions(
    path: PathOrStr, gold: Sequence[Document], scheme: Optional[str], options: Mapping[str, Any]
) -> list[Document]:
    """The predicted entities in the gold's texts, which may be spaced differently."""
    labels, strict = options.get("labels"), options.get("strict", False)
    if isinstance(labels, Mapping):  # a prediction may have either name
        labels = {**{name: name for name in labels.values()}, **labels}
    source = Source(
        ReadOptions(labels=labels, strict=strict), keeps_confidences=True, expected_scheme=scheme
    )
    predicted = read_source(path, source)
    if len(predicted) != len(gold):
        raise DataError(f"{path}: it has {len(predicted)} documents, and the gold {len(gold)}")
    aligned = []
    for number, (own, right) in enumerate(zip(predicted, gold, strict=True), start=1):
        if own.text != right.text:
            ours, theirs = visible_offsets(own.text), visible_offsets(right.text)
            if [own.text[i] for i in ours] != [right.text[i] for i in theirs]:
                raise DataError(f"{path}: {name_of(own, number)} has another text than the gold's")
            moved = dict(zip(ours, theirs, strict=True))
            spans = {
                Span(moved[e.start], moved[e.end - 1] + 1, e.label): e.confidence
                for e in own.entities
            }
            own = Document(right.text)
            own.add_entities(spans, spans)
        aligned.append(own)
    return aligned
