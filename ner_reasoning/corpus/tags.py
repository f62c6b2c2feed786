"""Turns the tags of any scheme into spans, and spans into tags."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Optional

from ner_reasoning.text.document import TokenSpan
from ner_reasoning.text.errors import DataError

# Each scheme has letters for an entity's first, inner and last token, and for its only token.
SCHEMES = {"IOB1": "IIII", "IOB2": "BIIB", "BIOUL": "BILU", "BIOES": "BIES", "BMES": "BMES"}
UNNAMED_LABEL = "ENTITY"

_PREFIXED = re.compile(r"(?P<letter>[BIMELSU])[-_](?P<label>\S.*)", re.IGNORECASE)
_SUFFIXED = re.compile(r"(?P<label>.*\S)[-_](?P<letter>[BIMELSU])", re.IGNORECASE)
_BARE = re.compile(r"(?![A-Za-z]-)[^\W\d_][\w./-]*")
_PLAIN = re.compile("O$|[BIMELSU][-_][A-Z]|[BI][-_]")
_OPENS, _CLOSES = "BSU", "ELSU"


class Tag(NamedTuple):
    letter: str
    label: str


OUTSIDE = Tag("O", "")


@lru_cache(maxsize=4096)
def parse_tag(text: str) -> Optional[Tag]:
    """Reads `O`, `B-PER`, `B_PER`, `b-per` or `PER-B`, and gives None for anything else."""
    if text in ("O", "o"):
        return OUTSIDE
    match = _PREFIXED.fullmatch(text) or _SUFFIXED.fullmatch(text)
    if match is None or (" " in text and are_tags(text.split())):  # A whole sentence's are no tag.
        return None
    letter, label = match["letter"], match["label"]
    return Tag(letter.upper(), label.upper() if letter.islower() else label)


def parse_bare_tag(text: str) -> Optional[Tag]:
    """Reads a tag that has only a letter (`B`) or only a label (`PER`)."""
    if text in ("O", "o"):
        return OUTSIDE
    if len(text) == 1 and text in "BIMELSU":
        return Tag(text, UNNAMED_LABEL)
    return Tag("I", text) if _BARE.fullmatch(text) else None


def are_tags(values: Sequence[Any]) -> bool:
    """Says whether they are tags beyond doubt, which "e-mail" alone is not."""
    is_plain = (isinstance(value, str) and _PLAIN.match(value) for value in values)
    return any(is_plain) and all(isinstance(value, str) and parse_tag(value) for value in values)


def are_bare(values: Iterable[str]) -> bool:
    """Says whether each is O, a label or a letter alone."""
    return all(
        parse_tag(value) in (None, OUTSIDE) and parse_bare_tag(value) for value in set(values)
    )


def require_tag(text: str) -> Tag:
    tag = parse_tag(text)
    if tag is None:
        raise DataError(f"{text!r} is not an entity tag such as O or B-PER")
    return tag


def tags_to_spans(tags: Sequence[Tag]) -> list[TokenSpan]:
    """Gives the spans of one sentence in any scheme. It reads ill-formed tags as conlleval does."""
    spans: list[TokenSpan] = []
    previous = OUTSIDE
    for index, tag in enumerate(tags):
        if tag != OUTSIDE:
            if tag.letter in _OPENS or previous.letter in _CLOSES or tag.label != previous.label:
                spans.append(TokenSpan(index, index + 1, tag.label))
            else:
                spans[-1] = TokenSpan(spans[-1].start, index + 1, tag.label)
        previous = tag
    return spans


def spans_to_tags(spans: Iterable[TokenSpan], length: int, scheme: str) -> list[str]:
    """Gives the tags of one sentence whose spans do not overlap."""
    first, inner, last, only = tuple(SCHEMES[scheme])
    tags = ["O"] * length
    previous = None
    for start, end, label in sorted(spans):
        letters = only if end - start == 1 else first + inner * (end - start - 2) + last
        if scheme == "IOB1" and previous == (start, label):
            letters = "B" + letters[1:]
        tags[start:end] = [f"{letter}-{label}" for letter in letters]
        previous = (end, label)
    return tags


def detect_scheme(sentences: Sequence[Sequence[Tag]]) -> str:
    """Finds the scheme in which most of the entities are well-formed."""
    tagged = [(tags, spans) for tags in sentences if (spans := tags_to_spans(tags))]
    order = ["IOB2", "IOB1", "BIOES", "BMES", "BIOUL"]  # The first wins a tie.
    return min(order, key=lambda scheme: sum(len(ill_formed(*pair, scheme)) for pair in tagged))


def ill_formed(tags: Sequence[Tag], spans: Sequence[TokenSpan], scheme: str) -> list[TokenSpan]:
    """Gives the spans whose tags are not the ones that the scheme prescribes."""
    expected = spans_to_tags(spans, len(tags), scheme)
    return [
        span
        for span in spans
        if any(tags[i].letter != expected[i][0] for i in range(span.start, span.end))
    ]
