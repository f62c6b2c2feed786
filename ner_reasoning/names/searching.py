"""Finding names in raw text, in any case and spelling."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import TypeVar

import ahocorasick

from ner_reasoning.names.spelling import IGNORED, fold

T = TypeVar("T")

_HAN = re.compile("[\u3400-\u9fff]")
# What is ignored, and all but the first of a run of spaces.
_SURPLUS = re.compile(f"(?<= )[ {IGNORED}]+|{IGNORED}+")
# A Chinese name is the same with spaces in it, as in a signature, or broken over two lines.
_CHINESE_SURPLUS = re.compile(
    f"(?<={_HAN.pattern})[ {IGNORED}]+(?={_HAN.pattern})|{_SURPLUS.pattern}"
)
# Thai and the scripts after it, up to Chinese and Korean, mark no word's end with a space.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\U00020000-\U0003134f]"
)


def search_key(name: str) -> str:
    return _squeezed(fold(name))[0].strip()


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
    folded, places, left_out = _squeezed(fold(text))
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


def _squeezed(folded: str) -> tuple[str, list[int], list[int]]:
    """The text with no surplus. For each stretch that is left out: where it would have stood, and
    the total that is left out before it, and then in all.
    """
    has_chinese = not folded.isascii() and _HAN.search(folded)
    if not (has_chinese or "  " in folded or IGNORED in folded):
        return folded, [], [0]
    kept, places, left_out, position = [], [], [0], 0
    for surplus in (_CHINESE_SURPLUS if has_chinese else _SURPLUS).finditer(folded):
        kept.append(folded[position : surplus.start()])
        places.append(surplus.start() - left_out[-1])
        left_out.append(left_out[-1] + len(surplus[0]))
        position = surplus.end()
    return "".join([*kept, folded[position:]]), places, left_out


def _are_one_word(pair: str) -> bool:
    return (pair.isalpha() or pair.isdigit()) and not _UNSPACED.search(pair)
