"""Splitting rules 2: tokens, cut into sentences at stops and line breaks."""

from bisect import bisect_left
from itertools import pairwise

from ner_reasoning.corpus.characters import fold_width
from ner_reasoning.corpus.document import Sentence
from ner_reasoning.corpus.splitting.lines import hard_breaks
from ner_reasoning.corpus.splitting.stops import chinese_stops, english_stops
from ner_reasoning.corpus.splitting.tokens import chinese_tokens, english_tokens


def split(
    text: str, chinese: bool, split_on_newline: bool, abbreviations: frozenset[str]
) -> list[Sentence]:
    if chinese:
        tokens, stops = chinese_tokens(text, [(0, len(text))]), list(chinese_stops(text))
    else:
        text = fold_width(text)
        tokens, stops = english_tokens(text), list(english_stops(text, abbreviations))
    tokens = _attached(tokens, [stop.start for stop in stops if stop.is_attached])
    ends = [stop.end for stop in stops if stop.ends_sentence]
    ends += hard_breaks(text, split_on_newline, chinese)
    cuts = sorted({0, len(tokens), *(bisect_left(tokens, (end,)) for end in ends)})
    return [tokens[start:end] for start, end in pairwise(cuts)]


def _attached(tokens: Sentence, stops: list[int]) -> Sentence:
    """The tokens, with each of these stops joined to the one before it."""
    joined: Sentence = []
    done = 0
    for stop in stops:
        index = bisect_left(tokens, (stop,))
        if index > done and tokens[index : index + 1] == [(stop, stop + 1)]:
            joined += [*tokens[done : index - 1], (tokens[index - 1][0], stop + 1)]
            done = index + 1
    return joined + tokens[done:]
