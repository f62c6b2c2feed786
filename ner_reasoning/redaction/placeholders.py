"""What stands in a name's place, and the way back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, Optional

from ner_reasoning.redaction.people import chinese_surname
from ner_reasoning.text.characters import fold_width, trim
from ner_reasoning.text.document import Entity

STYLES = ("placeholder", "mask", "surname")
MASK = "█████"  # of one length, since a name's length helps to guess it

_LOOKS_LIKE_ONE = re.compile(r"\[[^\[\]]{1,80} \d+\]|(?=(\w?\w某\d*))")
_PARAGRAPH = re.compile(r"(?:(?!\n\r?\n).)+", re.S)


class Replacement(NamedTuple):
    """`start` and `end` are the offsets of `text` into the original."""

    start: int
    end: int
    text: str
    label: str
    placeholder: str


def replacements(text: str, entities: Sequence[Entity], style: str) -> list[Replacement]:
    """For entities that are in order and apart, and that all have an `entity_id`."""
    mentions: dict[Optional[int], list[Entity]] = {}
    for entity in entities:
        mentions.setdefault(entity.entity_id, []).append(entity)
    if style == "mask":
        placeholders = dict.fromkeys(mentions, MASK)
    else:
        placeholders = dict(zip(mentions, _numbered(text, mentions.values(), style), strict=True))
    return [
        Replacement(start, end, text[start:end], entity.label, placeholders[entity.entity_id])
        for entity in entities
        for start, end in _within_paragraphs(text, entity)
    ]


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    pieces, position = [], 0
    for replacement in replacements:
        pieces += [text[position : replacement.start], replacement.placeholder]
        position = replacement.end
    return "".join(pieces) + text[position:]


def reversed_replacements(replacements: Iterable[Replacement]) -> list[Replacement]:
    """Those that turn the redacted text into the original again."""
    reverse, shift = [], 0
    for start, end, text, label, placeholder in replacements:
        reverse.append(
            Replacement(start + shift, start + shift + len(placeholder), placeholder, label, text)
        )
        shift += len(placeholder) - (end - start)
    return reverse


def _numbered(text: str, groups: Iterable[list[Entity]], style: str) -> Iterator[str]:
    """A placeholder for each entity's mentions, none of which the text holds already."""
    taken = {match[1] or match[0] for match in _LOOKS_LIKE_ONE.finditer(fold_width(text))}
    groups = list(groups)
    surnames = [chinese_surname(group) if style == "surname" else None for group in groups]
    bearers = Counter(surnames)
    numbers: dict[str, Iterator[int]] = {}
    for group, surname in zip(groups, surnames, strict=True):
        if surname and bearers[surname] == 1 and f"{surname}某" not in text:
            yield f"{surname}某"
            continue
        label = Counter(entity.label for entity in group).most_common(1)[0][0]
        before, after = (f"{surname}某", "") if surname else (f"[{label} ", "]")
        candidates = (f"{before}{number}{after}" for number in numbers.setdefault(before, count(1)))
        yield next(candidate for candidate in candidates if fold_width(candidate) not in taken)


def _within_paragraphs(text: str, entity: Entity) -> Iterator[tuple[int, int]]:
    """An entity that runs over paragraphs or cells is replaced in each, so that they stay."""
    for paragraph in _PARAGRAPH.finditer(text, entity.start, entity.end):
        start, end = trim(text, *paragraph.span())
        if start < end:
            yield start, end
