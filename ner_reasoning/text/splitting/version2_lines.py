"""Finds the line breaks that end a sentence in splitting 2, as those of headlines and lists do."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

# These words are seldom in a name, and so have a capital only where a sentence opens.
FUNCTION_WORDS = frozenset(
    """a about after also although an and as at because before both but by during each for from he
    her here his how however i if in it its many meanwhile most my no not now of on one or our
    please she since so some such thanks that the their then there these they this those to under
    was we were what when where which while who why with yet you your""".split()  # noqa: SIM905
)

_LINE = re.compile("([^\r\n\x0b\x0c\x85\u2028\u2029]*)(\r*\n|.|$)", re.DOTALL)
_LIST_ITEM = re.compile(
    r"[-*•·–—|#]|\(?(\d{1,2}|[a-z])[.)]\s|[（(]?[\d一二三四五六七八九十]+[、）]"
)
_STOP = re.compile("[a-z]{4}[.!?](\\s|$)|[。，！？]")
# In a proportional font, full lines differ this much in their number of characters.
_FULL = 0.85
# Lines this long are prose, even with no other sign of it.
_PROSE_WIDTH = 60
_MIN_WIDTH = 25


def hard_breaks(text: str, all_are_hard: bool, by_character: bool) -> Iterator[int]:
    """Gives the offsets of the line breaks that end a sentence. A blank line always does."""
    for is_blank, run in groupby(_LINE.finditer(text), lambda line: not line[1].strip()):
        lines = list(run)
        if not is_blank:
            texts = [line[1].rstrip() for line in lines]
            wraps = _wraps(texts, by_character) if lines[1:] and not all_are_hard else []
            for number, line in enumerate(lines):
                if not (number < len(wraps) and wraps[number]) or line[2] == "\u2029":
                    yield line.start(2)


def _wraps(lines: list[str], by_character: bool) -> list[bool]:
    """Says of each break in a paragraph whether it is there only because the line was full."""
    # A line of one word, such as an address, could not be wrapped, and says nothing of the width.
    width = max((len(line) for line in lines if by_character or " " in line.strip()), default=0)
    pairs = [(line, after.lstrip("> \t\u3000")) for line, after in pairwise(lines)]
    has_stop = any(map(_STOP.search, lines))
    # Short lines with no stop are a list, in whatever case they start.
    is_long = has_stop or width >= _MIN_WIDTH
    goes_on = [not by_character and _goes_on(*pair, is_long) for pair in pairs]
    is_prose = has_stop or width >= _PROSE_WIDTH or any(goes_on)

    def is_full(line: str, after: str) -> bool:
        needed = 2 if by_character else 1 + len(after.partition(" ")[0])
        return len(line) + needed > _FULL * width

    return [
        not _LIST_ITEM.match(after) and (plainly or (is_prose and is_full(line, after)))
        for (line, after), plainly in zip(pairs, goes_on, strict=True)
    ]


def _goes_on(line: str, after: str, is_long: bool) -> bool:
    *before, last = line.split()[-2:]
    first, *rest = [word.rstrip(",.") for word in after.split(None, 2)[:2]] or [""]
    if last in FUNCTION_WORDS:
        return True
    if first.islower():
        return is_long and first.isalpha()
    # One capitalised word on each side, among others that are not, is likely a name cut in two.
    are_lone = bool(rest) and all(word.isalpha() and word.islower() for word in (*before, *rest))
    are_names = all(
        w.isalpha() and w.istitle() and w.lower() not in FUNCTION_WORDS for w in (last, first)
    )
    return is_long and are_lone and are_names
