"""Training documents with the faults of splitting that a model must put up with."""

import random
from dataclasses import replace

from ner_reasoning.corpus.characters import is_chinese
from ner_reasoning.corpus.document import Document, Sentence

_MISSED_ENDS, _FALSE_ENDS, _GIVEN_TOKENS = 0.3, 0.05, 0.25
_LONGEST_RUN = 80  # tokens; an LSTM takes a step for each, however few sentences run beside them


def varied(document: Document) -> Document:
    """Some sentences run together, some are cut, and some have the tokens that a corpus would
    give. No entity is harmed, and a text is always varied alike.
    """
    chance = random.Random(document.text.encode(errors="replace"))
    borders = {offset for entity in document.entities for offset in entity.span[:2]}
    inside = {offset for e in document.entities for offset in range(e.start + 1, e.end)}
    by_character = is_chinese(document.text)
    sentences: list[Sentence] = []
    for tokens in document.sentences or []:
        if chance.random() < _GIVEN_TOKENS:
            text = document.text
            tokens = _characters(tokens) if by_character else _compounds(text, tokens, borders)
        cut = chance.randrange(len(tokens))
        is_short = bool(sentences) and len(sentences[-1]) + len(tokens) <= _LONGEST_RUN
        if chance.random() < _MISSED_ENDS and is_short:
            sentences[-1] = sentences[-1] + tokens
        elif chance.random() < _FALSE_ENDS and cut and tokens[cut][0] not in inside:
            sentences += [tokens[:cut], tokens[cut:]]
        else:
            sentences.append(tokens)
    return replace(document, sentences=sentences)


def _characters(tokens: Sentence) -> Sentence:
    return [(offset, offset + 1) for start, end in tokens for offset in range(start, end)]


def _compounds(text: str, tokens: Sentence, borders: set[int]) -> Sentence:
    """With "Paris-based" and "6/4" as one token each."""
    joined = tokens[:1]
    for start, end in tokens[1:]:
        is_tied = text[start - 1] in "-/" or text[start] in "-/"
        if is_tied and joined[-1][1] == start and start not in borders:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined
