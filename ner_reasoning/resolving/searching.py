"""Finding names in raw text, in any case and spelling."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import TypeVar

import ahocorasick

from ner_reasoning.lexicon.spelling import IGNORED, fold

T = TypeVar("T")

_HAN = "[\u3400-\u9fff]"
# A Chinese name is the same with spaces in it, as in a signature, or broken over two lines.
_SURPLUS = re.compile(f"(?<={_HAN})[ {IGNORED}]+(?={_HAN})|{IGNORED}+|(?<= )[ {IGNORED}]+")
# Thai and the scripts after it, up to Chinese and Korean, mark no word's end with a space.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\U00020000-\U0003134f]"
)


def search_key(name: str) -> str:
    folded = fold(name)
    return (_SURPLUS.sub("", folded) if _may_have_surplus(folded) else folded).strip()


def occurrences(text: str, names: Mapping[str, T]) -> Iterator[tuple[int, int, T]]:
    """The offsets of each name that stands as whole words, with its value in `names`.

    Its key is its `search_key`. The time is linear in the text, the names and the matches.
    """
    automaton = ahocorasick.Automaton()
    for key, value in names.items():
        automaton.add_word(key, (len(key), value))
    if not len(automaton):
        return
    automaton.make_automaton()
    folded = fold(text)
    # For each stretch that is left out: where it would have stood, and the total left out so far.
    places, left_out = [], [0]
    if _may_have_surplus(folded):
        for surplus in _SURPLUS.finditer(folded):
            places.append(surplus.start() - left_out[-1])
            left_out.append(left_out[-1] + len(surplus[0]))
        folded = _SURPLUS.sub("", folded)
    padded = f" {folded} "
    for last, (length, value) in automaton.iter(folded):
        first = last + 1 - length
        if padded[first] != " " and _are_one_word(padded[first : first + 2]):
            continue
        if padded[last + 2] != " " and _are_one_word(padded[last + 1 : last + 3]):
            continue
        start, end = first, last + 1
        if places:
            start += left_out[bisect_right(places, first)]
            end += left_out[bisect_right(places, last)]
        while places and "\u0300" <= text[end : end + 1] <= "\u036f":  # the last letter's accents
            end += 1
        yield start, end, value


def _may_have_surplus(folded: str) -> bool:
    return "  " in folded or IGNORED in folded or not folded.isascii()


def _are_one_word(pair: str) -> bool:
    return (pair.isalpha() or pair.isdigit()) and not _UNSPACED.search(pair)
