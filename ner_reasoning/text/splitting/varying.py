"""Gives training documents the faults of splitting that a model must put up with."""

import random
from dataclasses import replace
from itertools import pairwise

from ner_reasoning.text.characters import is_chinese
from ner_reasoning.text.document import Document, Sentence
from ner_reasoning.text.splitting import Splitter

_MISSED_ENDS, _FALSE_ENDS, _GIVEN_TOKENS = 0.3, 0.05, 0.25
_MAX_RUN = 80  # An LSTM takes a step for each token, however few sentences run beside them.
# Most tokenizers part these from a word, and keep other marks in it.
_APART = frozenset([*',;:!?"()[]“”…', "'s", "’s"])


def varied(document: Document, splitter: Splitter) -> Document:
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
        is_short = bool(sentences) and len(sentences[-1]) + len(tokens) <= _MAX_RUN
        if chance.random() < _MISSED_ENDS and is_short:
            sentences[-1] = sentences[-1] + tokens
        elif chance.random() < _FALSE_ENDS and cut and tokens[cut][0] not in inside:
            sentences += [tokens[:cut], tokens[cut:]]
        else:
            sentences.append(tokens)
    # Where the model reads characters, given tokens are cut again, as they are in prediction.
    return splitter(replace(document, sentences=sentences))


def _characters(tokens: Sentence) -> Sentence:
    return [(offset, offset + 1) for start, end in tokens for offset in range(start, end)]


def _compounds(text: str, tokens: Sentence, borders: set[int]) -> Sentence:
    """Makes one token each of "Paris-based", "U.S.", "O'Brien" and "250mg"."""
    joined = tokens[:1]
    for before, (start, end) in pairwise(tokens):
        is_last_stop = text[start] == "." and end == tokens[-1][1]
        is_apart = is_last_stop or not _APART.isdisjoint([text[slice(*before)], text[start:end]])
        if before[1] == start and not is_apart and start not in borders:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined
