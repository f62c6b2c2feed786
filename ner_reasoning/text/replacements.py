"""Replaces stretches of a text, and finds the replacements that undo it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Replacement(NamedTuple):
    """`start` and `end` are the offsets of `text` into the original."""

    start: int
    end: int
    text: str
    label: str
    placeholder: str


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """Applies replacements that are in order and do not overlap."""
    pieces, position = [], 0
    for replacement in replacements:
        pieces += [text[position : replacement.start], replacement.placeholder]
        position = replacement.end
    return "".join(pieces) + text[position:]


def reversed_replacements(replacements: Iterable[Replacement]) -> list[Replacement]:
    """Gives those that turn the redacted text into the original again."""
    reverse, shift = [], 0
    for start, end, text, label, placeholder in replacements:
        reverse.append(
            Replacement(start + shift, start + shift + len(placeholder), placeholder, label, text)
        )
        shift += len(placeholder) - (end - start)
    return reverse


def within(replacements: Sequence[Replacement], start: int, end: int) -> list[Replacement]:
    """Cuts the replacements to one piece of the text, with offsets into that piece.

    A name that runs over several pieces leaves its placeholder in the one where it starts.
    """
    cut = []
    first = bisect_right(replacements, start, key=lambda replacement: replacement.end)
    for index in range(first, len(replacements)):
        whole = replacements[index]
        left, right = max(whole.start, start), min(whole.end, end)
        if left >= right:
            break
        text = whole.text[left - whole.start : right - whole.start]
        placeholder = whole.placeholder if left == whole.start else ""
        cut.append(Replacement(left - start, right - start, text, whole.label, placeholder))
    return cut
