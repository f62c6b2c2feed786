"""Measures how much of the gold some predictions would hide, whatever their labels and borders."""

from collections.abc import Sequence

from ner_reasoning.text.document import Document


def covered_share(gold: Sequence[Document], predicted: Sequence[Document]) -> float:
    """Gives the share of gold entities that have no letter or digit bare."""
    covered = total = 0
    for right, found in zip(gold, predicted, strict=True):
        is_hidden = _hidden(found)
        for entity in right.entities:
            offsets = range(entity.start, entity.end)
            covered += all(is_hidden[at] or not right.text[at].isalnum() for at in offsets)
            total += 1
    return covered / total if total else 0.0


def hidden_ratio(gold: Sequence[Document], predicted: Sequence[Document]) -> float:
    """Gives the number of the gold's tokens that are hidden, over the number in its entities."""
    hidden = needed = 0
    for right, found in zip(gold, predicted, strict=True):
        is_needed, is_hidden = _hidden(right), _hidden(found)
        for start, end in (token for sentence in right.sentences or [] for token in sentence):
            hidden += any(is_hidden[start:end])
            needed += any(is_needed[start:end])
    return hidden / needed if needed else 0.0


def _hidden(document: Document) -> bytearray:
    is_hidden = bytearray(len(document.text))
    for entity in document.entities:
        is_hidden[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
    return is_hidden
