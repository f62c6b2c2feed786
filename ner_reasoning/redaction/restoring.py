"""Finds placeholders in a text that a person or a chat model has written, and gives their names."""

from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from operator import itemgetter
from typing import Any

import regex
from more_itertools import map_reduce

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.index import fullest
from ner_reasoning.text.replacements import Replacement, replaced

# Markdown may escape the brackets, put emphasis inside them, or put bold in their place.
_NUMBERED = regex.compile(
    r"\\?[\[［【](?P<label>[^\[\]［］【】\t\n]{1,80}?)\n?(?P<number>\d{1,9})[ *_`\\]{0,5}[\]］】]"
    r"|(?<=\*\*)(?P<label>[A-Z][A-Z_]{0,40} ?)(?P<number>\d{1,9})(?=\*\*)"
)
_LETTER = r"[^\W_\u2e80-\U0010ffff]"
# With this after it, a pattern has only partial matches: those that reach the end of the text.
_NOTHING = r"[^\s\S]"


class Restorer:
    """Knows what some placeholders stand for. Each gives its fullest name."""

    def __init__(self, reversal: Iterable[Replacement] = ()) -> None:
        self._names: dict[str, str] = {}
        self._unbracketed: frozenset[str] = frozenset()  # It is replaced whole, for other threads.
        self.add(reversal)

    def add(self, reversal: Iterable[Replacement]) -> None:
        """Learns from the replacements that put the names back, as a key's do."""
        unbracketed: set[str] = set()
        for placeholder, label, name in dict.fromkeys(each[2:] for each in reversal):
            pairs = [(placeholder, " ".join(name.split()))]
            if not _NUMBERED.fullmatch(placeholder):
                pairs = _invented_forms(*pairs[0], label)
                unbracketed.update(invented for invented, _ in pairs)
            for written, real in pairs:
                key = standard_form(written)
                self._names[key] = fullest([self._names.get(key, real), real])
        if unbracketed:
            self._unbracketed |= unbracketed

    def find(self, text: str, start: int = 0) -> list[Replacement]:
        """Gives a replacement for each known placeholder from `start` on."""
        matches = _pattern(self._unbracketed).finditer(text, start)
        named = ((match, self._names.get(standard_form(match[0]))) for match in matches)
        return [Replacement(m.start(), m.end(), m[0], "", name) for m, name in named if name]

    def stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """Restores a text as it comes, and holds back only what may become a placeholder."""
        text, start = "", 0
        for chunk in chunks:
            text += chunk
            pending = _pattern(self._unbracketed, _NOTHING).search(text, start, partial=True)
            end = pending.start() if pending else len(text)
            found = [each for each in self.find(text, start) if each.start < end]
            end = max([end, *(each.end for each in found)])
            if end > start:
                yield replaced(text[:end], found)[start:]
            # The patterns look back by two characters.
            text, start = text[max(0, end - 2) :], min(end, 2)
        if text[start:]:
            yield replaced(text, self.find(text, start))[start:]


def standard_form(placeholder: str) -> str:
    """Gives "[per 1]" however that was written, and an invented name with single spaces."""
    match = _NUMBERED.fullmatch(placeholder) or _NUMBERED.search(f"**{placeholder}**")
    if match is None or len(match[0]) < len(placeholder):
        return " ".join(placeholder.split())
    label = "".join(filter(str.isalnum, match["label"])).casefold()
    return f"[{label} {int(match['number'])}]"


def count_numbered(text: str) -> int:
    """Counts what looks like a placeholder, such as one that is left in a restored text."""
    return len(regex.findall(r"\[[\p{Lu}\p{Han}_]{2,40} \d+\]", text))


def _invented_forms(invented: str, real: str, label: str) -> list[tuple[str, str]]:
    """An answer may call "John Smith" "Mr Smith" or "SMITH". An initial or a mask is nobody."""
    pairs = [(invented, real)]
    if kind_of(label) is Kind.PERSON and len(invented.split()) == len(real.split()):
        pairs += zip(invented.split(), real.split(), strict=True)
    pairs += [(form.upper(), name.upper()) for form, name in pairs if form != form.upper()]
    return [(form, name) for form, name in pairs if sum(map(str.isalnum, form)) > 1]


@lru_cache(16)
def _pattern(unbracketed: frozenset[str], followed_by: str = "") -> Any:
    chinese = {word for word in unbracketed if not word.isascii()}  # It has no spaces around it.
    latin = f"(?<!{_LETTER}){_any_of(unbracketed - chinese)}(?!{_LETTER})"
    return regex.compile(f"(?:{_NUMBERED.pattern}|{latin}|{_any_of(chinese)}){followed_by}")


def _any_of(words: Set[str]) -> str:
    """Matches the longest. Branching on the first character spares the search most of them."""
    by_initial = map_reduce(sorted(words, key=len, reverse=True), itemgetter(0))
    branches = []
    for initial, group in by_initial.items():
        rests = (r"\s".join(map(regex.escape, word[1:].split(" "))) for word in group)
        branches.append(f"{regex.escape(initial)}(?:{'|'.join(rests)})")
    return f"(?:{'|'.join(branches)})" if branches else "(?!)"
