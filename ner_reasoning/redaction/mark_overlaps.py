"""Turns marks that overlap into marks that are apart and cover the same words."""

import re
from collections.abc import Iterable, Iterator

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.redaction.plan import SURE, Mark
from ner_reasoning.text.characters import is_word_character

_FREE = re.compile(rb"\0+")
# A mark is replaced in each paragraph and cell that it runs over, so that those stay.
_IN_ONE_CELL = re.compile(r"\S(?:[^\n\t]|\n(?![ \r]*\n))*(?<=\S)")
_FROM_LETTER_TO_LETTER = re.compile(r"[^\W_].*(?<=[^\W_])", re.S)
_WITHIN_NAME = re.compile(r" ?| & |[-'’._/:&]|(?<=\b[A-Z])\. ")
_WITHIN_ADDRESS = re.compile(r"\.?,? {0,2}|\W? ?\w?,? ")


def outside(marks: Iterable[Mark], is_taken: bytearray) -> Iterator[Mark]:
    """Yields the marks, less their characters that are taken."""
    for mark in marks:
        if is_taken.find(1, mark.start, mark.end) < 0:
            yield mark
            continue
        for free in _FREE.finditer(bytes(is_taken[mark.start : mark.end])):
            if words := _FROM_LETTER_TO_LETTER.search(mark.text, *free.span()):
                yield _part(mark, words)


def apart(text: str, marks: Iterable[Mark]) -> list[Mark]:
    """Gives each character to one mark: a user's or a pattern's first, and then the longest.

    An unsure word, or what is left of a mark, then joins the mark beside it. Two sure marks never
    become one, so two names never share a placeholder.
    """
    is_taken = bytearray(len(text))
    pieces: list[tuple[Mark, bool]] = []
    for mark in sorted(marks, key=_precedence, reverse=True):
        for piece in list(outside([mark], is_taken)):
            is_taken[piece.start : piece.end] = b"\1" * len(piece.text)
            pieces.append(
                (piece, piece is mark and mark.confidence >= SURE and mark.why != "column")
            )
    joined: list[tuple[Mark, bool]] = []
    for mark, is_whole in sorted(pieces):
        if joined and _belong_together(text, *joined[-1], mark, is_whole):
            before, was_whole = joined.pop()
            leader = (
                before if (was_whole, before.confidence) >= (is_whole, mark.confidence) else mark
            )
            mark, is_whole = united(text, before, mark, leader), is_whole or was_whole
        joined.append((mark, is_whole))
    return [_part(mark, cell) for mark, _ in joined for cell in _IN_ONE_CELL.finditer(mark.text)]


def united(text: str, left: Mark, right: Mark, leader: Mark) -> Mark:
    """Gives one mark over both, with the label and the reason of the leader."""
    label = "ADDRESS" if "ADDRESS" in (left.label, right.label) else leader.label
    written = text[left.start : right.end]
    return leader._replace(start=left.start, end=right.end, text=written, label=label, entity="")


def _precedence(mark: Mark) -> tuple[bool, int, bool, float]:
    is_certain = mark.why in ("pattern", "rule", "person", "once") and mark.confidence == 1
    return is_certain or mark.why == "language", len(mark.text), mark.why == "rule", mark.confidence


def _belong_together(
    text: str, left: Mark, left_is_whole: bool, right: Mark, is_whole: bool
) -> bool:
    labels = {left.label, right.label}
    if "ADDRESS" in labels and all(kind_of(label) is Kind.PLACE for label in labels):
        return _WITHIN_ADDRESS.fullmatch(text, left.end, right.start) is not None
    if (left_is_whole and is_whole) or not _WITHIN_NAME.fullmatch(text, left.end, right.start):
        return False
    if not any(kind_of(label) is Kind.VALUE for label in labels):
        return True
    # A code takes in only what touches it, and never the word beside it.
    are_words = is_word_character(left.text[-1]) and is_word_character(right.text[0])
    is_guess = labels == {left.label} and "pattern" not in (left.why, right.why)
    return is_guess or (are_words and " " not in text[left.end : right.start])


def _part(mark: Mark, match: re.Match[str]) -> Mark:
    if match[0] == mark.text:
        return mark
    start, end = mark.start + match.start(), mark.start + match.end()
    return mark._replace(start=start, end=end, text=match[0], entity="")
