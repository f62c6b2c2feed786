"""Tells what stands before each token, which shows a model the layout of its text."""

from functools import lru_cache

from ner_reasoning.text.document import Sentence

# A wide gap is a tab or several spaces, as between the cells of a table.
GAPS = NO_GAP, SPACE, WIDE_GAP, LINE_BREAK, EMPTY_LINE = range(5)


def gaps_of(text: str, sentences: list[Sentence]) -> list[list[int]]:
    """Gives one of GAPS for each token. The first counts as following an empty line."""
    rows, previous_end = list[list[int]](), None
    for sentence in sentences:
        rows.append([])
        for start, end in sentence:
            gap = EMPTY_LINE if previous_end is None else _kind(text[previous_end:start])
            rows[-1].append(gap)
            previous_end = end
    return rows


@lru_cache(maxsize=256)
def _kind(gap: str) -> int:
    if breaks := len(f"{gap}.".splitlines()) - 1:
        return LINE_BREAK if breaks == 1 else EMPTY_LINE
    spaces = sum(map(str.isspace, gap))
    if spaces > 1 or "\t" in gap:
        return WIDE_GAP
    return SPACE if spaces else NO_GAP
