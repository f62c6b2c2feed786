"""Measures whether a document labels the same string the same way wherever it stands."""

from collections.abc import Iterable
from typing import Optional

import ahocorasick

from ner_reasoning.text.characters import is_word_character
from ner_reasoning.text.document import Document


def repeated_strings(document: Document) -> dict[str, list[str]]:
    """Gives the label at each place of each entity's text that recurs, with O for none.

    A place inside a word, or inside another entity, is no occurrence.
    """
    if not document.entities:
        return {}
    text, names = document.text, ahocorasick.Automaton()
    labels: dict[tuple[int, int], set[str]] = {}
    is_taken = bytearray(len(text))
    for entity in document.entities:
        names.add_word(entity.text, entity.text)
        labels.setdefault((entity.start, entity.end), set()).add(entity.label)
        is_taken[entity.start : entity.end] = b"\1" * len(entity.text)
    names.make_automaton()

    def is_inside_word(offset: int) -> bool:
        return 0 < offset < len(text) and all(map(is_word_character, text[offset - 1 : offset + 1]))

    found: dict[str, list[str]] = {}
    for last, name in names.iter(text):
        start, end = last + 1 - len(name), last + 1
        if (start, end) in labels:
            found.setdefault(name, []).append("+".join(sorted(labels[start, end])))
        elif not (any(is_taken[start:end]) or is_inside_word(start) or is_inside_word(end)):
            found.setdefault(name, []).append("O")
    return {name: own for name, own in found.items() if len(own) > 1}


def label_consistency(documents: Iterable[Document]) -> Optional[float]:
    """Gives the share of repeated entity strings that are labelled alike in their document."""
    alike = [len(set(own)) == 1 for d in documents for own in repeated_strings(d).values()]
    return sum(alike) / len(alike) if alike else None
