"""Training data of mixed worth: partly labelled, or labelled by a model."""

import logging
import os
from collections.abc import Collection, Iterable
from typing import Optional

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.reading import split_off_dev
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.fitting.continuing import Start
from ner_reasoning.fitting.plan import Parts

logger = logging.getLogger(__name__)

_GOLD_DEV_FRACTION = 0.2


def mark_partial(
    by_file: dict[str, list[Document]], partial: Collection[str], start: Optional[Start]
) -> None:
    """A partial file says nothing of the labels that it lacks. With a `start`, every file is
    partial, and so is an old document that lacks a new label.
    """
    labels = _labels_in(d for own in by_file.values() for d in own) | (
        start.labels if start else set()
    )
    for path, documents in by_file.items():
        if not (start or path in map(os.path.abspath, partial)):
            continue
        if lacked := labels - _labels_in(documents):
            logger.warning(
                "%s has no %s, and is taken to say nothing of them", path, sorted(lacked)
            )
        for document in documents:
            unknown = set(lacked)
            if start and start.knows(document):
                unknown |= labels - start.labels - _labels_in([document])
            document.partial = {**dict.fromkeys(sorted(unknown), 0), **document.partial}


def prefer_gold(parts: Parts, gold_texts: list[str], chooses_dev: bool) -> Parts:
    """Drop a model's labels for any text that also has gold ones, and keep dev to gold."""
    pool = parts["train"] + parts["dev"] if chooses_dev else parts["train"]
    gold = [document for document in pool if not document.model_labelled]
    if len(gold) == len(pool) or not gold:
        return parts
    known = SeenTexts([*gold_texts, *(document.text for document in parts.get("test", []))])
    guessed = [d for d in pool if d.model_labelled and d.text not in known]
    if not chooses_dev:
        return {**parts, "train": gold + guessed}
    gold, dev = split_off_dev(gold, _GOLD_DEV_FRACTION, 13) if len(gold) > 1 else ([], gold)
    return {**parts, "train": gold + guessed, "dev": dev}


def _labels_in(documents: Iterable[Document]) -> set[str]:
    return {entity.label for document in documents for entity in document.entities}
