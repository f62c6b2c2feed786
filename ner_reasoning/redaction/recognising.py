"""Runs recognisers, which know an identifier by its form or by the words before it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, Optional

from ner_reasoning.text.case_and_script import simplified
from ner_reasoning.text.document import Span

_NOT_IN_WORD = r"(?!(?<=[A-Za-z])[A-Za-z])"
_AFTER_CUE = r"""(?:[ \t.:#="'(_]|\n(?!\n)|(?:number|no|is|was)\b|[号码为是]){0,30}"""


class Recogniser(NamedTuple):
    """Describes one kind of identifier.

    Its regular expressions read a text's `View`, with Chinese in simplified characters. They are
    compiled with `re.ASCII`, so a Chinese character ends a word as a space does.
    """

    label: str
    pattern: str  # Where it has a group called `entity`, that alone is hidden.
    cue: str = ""  # If given, this must stand just before the pattern, in any case.
    check: Optional[Callable[[str], bool]] = None


def recognise(text: str, recognisers: Iterable[Recogniser]) -> Iterator[Span]:
    """Yields spans that may overlap. Of two that are as long, the earlier has the surer label."""
    text = simplified(text)
    for label, pattern, cue, check in recognisers:
        compiled, position = _compiled(pattern, cue), 0
        while match := compiled.search(text, position):
            start, end = match.span("entity")
            if check is not None:
                end = start + _valid_length(match["entity"], check)
            if start < end:
                yield Span(start, end, label)
            position = max(match.start() + 1, end)


@cache
def _compiled(pattern: str, cue: str) -> re.Pattern[str]:
    if "(?P<entity>" not in pattern:
        pattern = f"(?P<entity>{pattern})"
    if cue:
        pattern = rf"(?! ){_NOT_IN_WORD}(?i:(?:{cue}){_NOT_IN_WORD}{_AFTER_CUE}){pattern}"
    return re.compile(pattern, re.ASCII)


def _valid_length(value: str, check: Callable[[str], bool]) -> int:
    """A number may run on into the next, so its check says after which group it ends."""
    gaps = [gap.start() for gap in re.finditer(r"[\s/]+", value)]
    ends = [len(value), *reversed(gaps)]
    return next((end for end in ends if check(value[:end].replace("\n", " "))), 0)
