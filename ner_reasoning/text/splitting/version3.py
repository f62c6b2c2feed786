"""Defines splitting 3, which cuts tokens at each change of kind, and sentences at sure ends.

A border too many costs a model little, and one too few hides a name. An end too many walls a name
in, and one too few is left to the model, which is told of it (see boundaries.py).
Models keep these rules, so never change what they give.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from ner_reasoning.text.document import Sentence
from ner_reasoning.text.splitting.choices import Choices
from ner_reasoning.text.splitting.shapes import FULL_STOP, MARK, UNSEEN, UNSPACED, shape_of

_GRAPHEME = f"[^\\s{UNSEEN}]{MARK}*"
# A word is in one script. McCoy is one word, and SmithTel is two that lost their space.
_WORD = rf"""
    [A-Za-z] (?: [a-z{MARK}]+ | (?<![a-z]{{3}})[A-Z] | {UNSEEN}+(?=[A-Za-z]) )*
    | (?P<script>[^\W\d_{UNSPACED}]) (?: (?P=script) | {MARK} | {UNSEEN}+(?=(?P=script)) )*
"""
_TOKEN = re.compile(
    rf"""
    [A-Z]?[a-z]+(?=[ ,\n])                       # most words, quickly
    | [A-Z](?:\.[A-Z](?![\w{MARK}']))+           # U.S
    | '[sS](?![\w{MARK}])
    | \d+(?:[.,:]\d+)*                           # 1,500.25
    | {_WORD}
    | (?P<mark>[-.=*_\#~])(?P=mark)*
    | {_GRAPHEME}
    """,
    re.VERBOSE,
)
# Chinese numbers are read digit by digit, as the character vectors know them.
_CHARACTER = re.compile(f"{UNSPACED}(?!{MARK}) | {_WORD} | {_GRAPHEME}", re.VERBOSE)
_FINEST = re.compile(_GRAPHEME)

_STOP = re.compile(
    rf"""(?P<stop>[.!?…{FULL_STOP}][.!?…{FULL_STOP}]*)  # as quick to find as `_PROSE`
    (?: ["')\]}}*_{UNSEEN}] | [ ]["')\]](?!\S) | \[\w{{1,3}}\] )*  # closing marks and footnotes
    (?=(?P<gap>\s*))""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(rf"[\w{MARK}]+(?= ?$)")
# A word of no more letters than this may be an abbreviation, and such a number an ordinal.
_SHORT_WORD, _SHORT_CAPITALISED_WORD, _SHORT_NUMBER = 4, 6, 3

_LINE = re.compile(r"([^\r\n\x0b\x0c\u2029]*)(\r{0,3}\n|.|$)", re.DOTALL)
_LIST_ITEM = re.compile(r"[-*•·–—|#]|[(（]?(\d{1,2}|[a-z]|[一二三四五六七八九十]+)([.)]\s|[、）])")
# It starts at the mark and looks back, since a search is quick only for a first set of characters.
_PROSE = re.compile(
    rf"[.!?,{FULL_STOP}] ( (?<=[^\W\d]{{4}}[.!?])(\s|$) | (?<={FULL_STOP}) | (?<={UNSPACED},) )",
    re.VERBOSE,
)
# In a proportional font, full lines differ this much in their number of characters.
_FULL = 0.85
# A narrower paragraph is a list or a table, and so is a wider one with no stop, up to the second.
_MIN_WIDTH, _MIN_STOPLESS_WIDTH = 20, 60


def split(text: str, choices: Choices) -> list[Sentence]:
    shape = shape_of(text)
    tokens = list(map(re.Match.span, _token_pattern(choices).finditer(shape)))
    ends = list(_sure_breaks(text, shape, choices))
    if "stops" not in choices.finer:
        ends += _sure_stops(text, shape, choices)
    cuts = sorted({0, len(tokens), *(bisect_left(tokens, (end,)) for end in ends)})
    return [tokens[start:end] for start, end in pairwise(cuts)]


def refine(text: str, sentences: list[Sentence], choices: Choices) -> list[Sentence]:
    """Given tokens are kept, except where a model reads characters."""
    shape, pattern = shape_of(text), _token_pattern(choices)

    def cut(start: int, end: int) -> Sentence:
        if pattern is _TOKEN and UNSPACED not in shape[start:end]:
            return [(start, end)]
        return [match.span() for match in pattern.finditer(shape, start, end)]

    return [[token for given in sentence for token in cut(*given)] for sentence in sentences]


def _token_pattern(choices: Choices) -> re.Pattern[str]:
    if "graphemes" in choices.finer:
        return _FINEST
    return _CHARACTER if choices.by_character or "digits" in choices.finer else _TOKEN


def _sure_stops(text: str, shape: str, choices: Choices) -> Iterator[int]:
    has_capitals = cache(lambda: text != text.lower())
    for stop in _STOP.finditer(shape):
        start, (marks, gap) = stop.start(), stop.group("stop", "gap")
        is_unspaced = choices.by_character or shape[start - 1 : start] == UNSPACED
        if FULL_STOP in marks or (is_unspaced and marks[0] in "!?"):
            yield stop.end()
            continue
        following = text[stop.end("gap") : stop.end("gap") + 1]
        if gap and not following.isdigit() and not (following.islower() and has_capitals()):
            last = _LAST_WORD.search(shape, max(0, start - 24), start)
            if not (last and _may_be_shortened(text[slice(*last.span())], choices)):
                yield stop.end()


def _may_be_shortened(word: str, choices: Choices) -> bool:
    if word.isdigit():
        return len(word) <= _SHORT_NUMBER
    letters = len(unicodedata.normalize("NFD", word))  # A Hangul syllable holds two or three.
    max_letters = _SHORT_CAPITALISED_WORD if word[0].isupper() else _SHORT_WORD
    return letters <= max_letters or word.lower() in choices.abbreviations


def _sure_breaks(text: str, shape: str, choices: Choices) -> Iterator[int]:
    """A paragraph's end is sure, and so is that of a line which is not wrapped."""
    paragraph: list[re.Match[str]] = []
    for line in _LINE.finditer(shape):
        is_blank = not line[1].strip()
        if not is_blank:
            paragraph.append(line)
        if paragraph and (is_blank or line[2] == "\u2029" or choices.split_on_newline):
            if "lines" not in choices.finer and len(paragraph) > 1:
                lines = [text[slice(*each.span(1))].rstrip() for each in paragraph]
                has_stop = bool(_PROSE.search(shape, paragraph[0].start(), line.end()))
                may_be_wrapped = _may_be_wrapped(lines, has_stop, choices.by_character)
                breaks = zip(paragraph, may_be_wrapped, strict=False)
                yield from (each.end(1) for each, is_doubtful in breaks if not is_doubtful)
            yield line.end(1)
            paragraph = []


def _may_be_wrapped(lines: list[str], has_stop: bool, by_character: bool) -> Iterator[bool]:
    """Says of each break in a paragraph whether its line is full or seems to go on."""
    # A line of one word, such as an address, could not be wrapped, and says nothing of the width.
    wrappable = [line for line in lines if by_character or " " in line.strip()]
    width = max(map(len, wrappable or lines))
    columns = 2 * width if by_character else width
    is_prose = columns >= (_MIN_WIDTH if has_stop else _MIN_STOPLESS_WIDTH)
    for line, after in pairwise(lines):
        after = after.lstrip("> \t\u3000")
        last, first = line.rpartition(" ")[2], after.partition(" ")[0]
        needed = 2 if by_character else 1 + len(first)
        is_full = is_prose and len(line) + needed > _FULL * width
        ends_in_particle = last.islower() and last.isalpha() and len(last) < _SHORT_WORD
        goes_on = ends_in_particle or (first.islower() and (has_stop or width >= _MIN_WIDTH))
        yield (is_full or goes_on) and not _LIST_ITEM.match(after)
