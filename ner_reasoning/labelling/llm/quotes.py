"""Finds the exact offsets of a model's quotes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Optional

from ner_reasoning.names.searching import FoldedText, NameMatcher, search_key
from ner_reasoning.text.document import Offsets


class _Path(NamedTuple):
    """Holds places for some of the quotes, in order, as a linked list from the last."""

    placed: int = 0
    verbatim: int = 0
    quote: int = -1
    offsets: Offsets = (0, 0)
    before: Optional["_Path"] = None


def place_quotes(text: str, quotes: Sequence[str]) -> list[Optional[Offsets]]:
    """Finds each quote as whole words in any case and spacing. Gives None if it has no place.

    As many as possible keep their order, with no overlap. Each of the rest takes its first free
    place, or else one inside or around another quote.
    """
    keys = [search_key(quote) for quote in quotes]
    found: dict[str, list[Offsets]] = defaultdict(list)
    for start, end, key in NameMatcher(dict.fromkeys(keys)).find(FoldedText(text)):
        found[key].append((start, end))
    places = _in_order(text, quotes, [found[key] for key in keys])
    for number, key in enumerate(keys):
        if places[number] is None:
            taken = set(filter(None, places))
            free = [offsets for offsets in found[key] if offsets not in taken]
            apart = [(s, e) for s, e in free if all(e <= t[0] or t[1] <= s for t in taken)]
            places[number] = next(iter(apart or free), None)
    return places


def _in_order(
    text: str, quotes: Sequence[str], candidates: Sequence[Sequence[Offsets]]
) -> list[Optional[Offsets]]:
    # Each offset has the best path through the quotes so far that ends there or before.
    best = [_Path()] * (len(text) + 1)
    for number, (quote, choices) in enumerate(zip(quotes, candidates, strict=True)):
        extended = list(best)
        for start, end in choices:
            before = best[start]
            verbatim = before.verbatim + (text[start:end] == quote)
            path = _Path(before.placed + 1, verbatim, number, (start, end), before)
            extended[end] = _better(extended[end], path)
        best = list(accumulate(extended, _better))
    places: list[Optional[Offsets]] = [None] * len(quotes)
    path = best[-1]
    while path.before is not None:
        places[path.quote], path = path.offsets, path.before
    return places


def _better(earlier: _Path, later: _Path) -> _Path:
    return later if later[:2] > earlier[:2] else earlier
