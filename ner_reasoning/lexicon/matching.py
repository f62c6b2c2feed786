"""Finding every lexicon word in a sentence, with an Aho-Corasick automaton."""

from collections.abc import Mapping, Sequence

import ahocorasick

from ner_reasoning.corpus.characters import spaced

# The first token that a word covers, the one after its last, and the word's number.
Match = tuple[int, int, int]


class Matcher:
    """Matches on the characters, so a word is found however the text was cut into tokens.

    A match must start and end at token borders.
    """

    def __init__(self, words: Mapping[str, int]) -> None:
        self._automaton = ahocorasick.Automaton()
        for word, index in words.items():
            # Chinese is tagged by character, and there a word's spaces leave no trace.
            keys = {"".join(spaced(word.split())), word.replace(" ", "")} if " " in word else {word}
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
        pieces = spaced(tokens)
        starts, ends, position = {}, {}, 0
        for index, (token, piece) in enumerate(zip(tokens, pieces, strict=True)):
            position += len(piece)
            starts[position - len(token)], ends[position] = index, index + 1
        return [
            (starts[last + 1 - size], ends[last + 1], word)
            for last, (size, word) in self._automaton.iter("".join(pieces))
            if last + 1 in ends and last + 1 - size in starts
        ]
