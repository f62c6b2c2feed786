"""Finds every lexicon word in a sentence, with an Aho-Corasick automaton."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import ahocorasick

from ner_reasoning.text.characters import is_word_character

# It has the first token that a word covers, the one after its last, and the word's number.
Match = tuple[int, int, int]


class Matcher:
    """Matches on the characters, so a word is found however the text was cut into tokens.

    A match must start and end at token borders.
    """

    def __init__(self, words: Mapping[str, int]) -> None:
        self._automaton = ahocorasick.Automaton()
        for word, index in words.items():
            # Chinese is tagged by character, and there a word's spaces leave no trace.
            keys = (
                {"".join(_spaced(word.split())), word.replace(" ", "")} if " " in word else {word}
            )
            for key in keys:
                if key == word or key not in words:
                    self._automaton.add_word(key, (len(key), index))
        self._automaton.make_automaton()

    def find(self, tokens: Sequence[str]) -> list[Match]:
        if not len(self._automaton):
            return []
        text = "".join(tokens)
        if len(text) == len(tokens) and all(tokens):
            found = self._automaton.iter(text)
            return [(last + 1 - size, last + 1, word) for last, (size, word) in found]
        pieces = _spaced(tokens)
        starts, ends, position = {}, {}, 0
        for index, (token, piece) in enumerate(zip(tokens, pieces, strict=True)):
            position += len(piece)
            starts[position - len(token)], ends[position] = index, index + 1
        return [
            (starts[last + 1 - size], ends[last + 1], word)
            for last, (size, word) in self._automaton.iter("".join(pieces))
            if last + 1 in ends and last + 1 - size in starts
        ]


def _spaced(tokens: Sequence[str]) -> list[str]:
    """Puts a space before a token only where no splitting would have cut without one.

    So "a part" is not "apart", but "AT & T" is "AT&T", "B 52" is "B52", and single letters join.
    """
    pieces = list(tokens[:1])
    for left, right in pairwise(tokens):
        (before, is_long), (after, is_also_long) = _edges(left)[1], _edges(right)[0]
        are_words = before and before == after and (is_long or is_also_long)
        pieces.append(" " + right if are_words else right)
    return pieces


@lru_cache(1 << 15)
def _edges(token: str) -> list[tuple[str, bool]]:
    """Gives the script at each end of the token, and whether it goes on in it."""
    pairs = [(token[:1], token[1:2]), (token[-1:], token[-2:-1])]
    return [(_script(edge), _script(edge) == _script(inner)) for edge, inner in pairs]


def _script(character: str) -> str:
    """Gives a name such as LATIN or DIGIT, or none for all that needs no space beside it."""
    if not is_word_character(character):
        return ""
    script = "DIGIT" if character.isdigit() else unicodedata.name(character, "").partition(" ")[0]
    return "" if script in ("THAI", "LAO", "KHMER", "MYANMAR") else script
