"""Applies the names that a row gives for its own document, such as the parties of one case."""

from ner_reasoning.names.corrections import overruled
from ner_reasoning.names.searching import FoldedText, NameMatcher, search_key
from ner_reasoning.names.spreading import WHOLE, is_mention, spread_names
from ner_reasoning.text.document import Document, Entity


def known_entities(document: Document) -> list[Entity]:
    """Gives the row's names as entities that stand before the text's start."""
    return [
        Entity(-1, -1, name.text, name.type, 1.0, "always", link=name.id or None)
        for name in document.known_names
    ]


def with_known_names(document: Document) -> Document:
    """Each of the row's names overrules the entities as an `always` rule does, but in other cases
    too. Its short forms become entities where there was none.
    """
    if not document.known_names:
        return document
    text, names = document.text, known_entities(document)
    by_key = {search_key(name.text): name for name in names}
    matches = [
        Entity(start, end, text[start:end], by_key[key].label, 1.0, "always")
        for start, end, key in NameMatcher(by_key).find(FoldedText(text))
        if is_mention(text, start, end, WHOLE, by_key[key])
    ]
    return spread_names(overruled(document, matches), names)
