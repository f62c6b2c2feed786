"""Holds a list of names with the user's own types, and finds where they stand in a text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Optional, Union

import regex

from ner_reasoning.files.encodings import read_lines
from ner_reasoning.names.list_cells import ListRow, list_rows
from ner_reasoning.names.matching import Matcher
from ner_reasoning.names.spelling import plain
from ner_reasoning.text.characters import canonical, normalise_token
from ner_reasoning.text.document import Document, Span, TokenSpan
from ner_reasoning.text.errors import DataError, PathOrStr, place
from ner_reasoning.text.listed_name import UNTYPED, Name

Names = Union[PathOrStr, Mapping[str, str]]

# A token is B, M, E or S of its name, and has the list's capitals or others.
KINDS_PER_TYPE = 8
_MAX_TYPES = 1000
_CASE_CHANGE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")


class NameMatch(NamedTuple):
    start: int
    end: int  # It counts tokens, and is exclusive.
    name: int  # It is the same for each mention of a name.
    types: list[str]
    has_its_case: bool

    def kinds(self, types: Sequence[str]) -> list[list[int]]:
        """Gives each token a feature's id, from 1 up, for each of the name's types."""
        length = self.end - self.start
        places = [4] if length == 1 else [1, *[2] * (length - 2), 3]  # These are B, M, E and S.
        bases = [KINDS_PER_TYPE * types.index(kind) + 4 * self.has_its_case for kind in self.types]
        return [[base + place for base in bases] for place in places]


class NameList:
    """Matches on token borders, in any case and `plain` spelling. A name may have several types."""

    def __init__(self, names: Iterable[Name]) -> None:
        self.names = list(dict.fromkeys(names))
        by_form: dict[str, list[Name]] = {}
        for name in self.names:
            by_form.setdefault(plain(name.text).lower(), []).append(name)
        self._spellings = list(by_form.values())
        forms = {form: number for number, form in enumerate(by_form)}
        for number, spellings in enumerate(self._spellings):
            for name in spellings:
                # A splitting may cut LinkedIn in two, and tokens do not say that they touched.
                forms.setdefault(_CASE_CHANGE.sub(" ", plain(name.text)).lower(), number)
        self._matcher = Matcher(forms)

    def find(self, words: Sequence[str]) -> list[NameMatch]:
        """Gives matches that do not overlap, preferring the list's own case and then length."""
        matches = self._matches(words)
        matches.sort(key=lambda m: (not m.has_its_case, m.start - m.end, m.start))
        kept, is_taken = [], bytearray(len(words))
        for match in matches:
            if not any(is_taken[match.start : match.end]):
                is_taken[match.start : match.end] = b"\1" * (match.end - match.start)
                kept.append(match)
        return sorted(kept)

    def exact_spans(self, words: Sequence[str]) -> list[TokenSpan]:
        """Finds every name that has its listed case, overlapping ones too, and gives its type."""
        matches = (match for match in self._matches(words) if match.has_its_case)
        return [TokenSpan(m.start, m.end, kind) for m in matches for kind in m.types]

    def in_document(self, document: Document) -> Iterator[Span]:
        """Gives the exact spans of a split document, as offsets in its text."""
        if not self.names:
            return
        for sentence, words in zip(document.sentences or [], document.tokens(), strict=True):
            for start, end, kind in self.exact_spans(list(map(normalise_token, words))):
                yield Span(sentence[start][0], sentence[end - 1][1], kind)

    def _matches(self, words: Sequence[str]) -> list[NameMatch]:
        words = list(map(plain, words))
        matches = []
        for start, end, number in self._matcher.find([word.lower() for word in words]):
            written, listed = "".join(words[start:end]), self._spellings[number]
            exact = [name for name in listed if plain(name.text).replace(" ", "") == written]
            types = sorted({name.type for name in exact or listed})
            matches.append(NameMatch(start, end, number, types, bool(exact)))
        return matches

    def changed(
        self, instead: Optional[Names], more: Optional[Names], types: Sequence[str]
    ) -> "NameList":
        """Gives a list with the names of `instead` in place of these, and those of `more`."""
        names = self.names if instead is None else read_names(instead, types=types)
        return NameList([*names, *read_names(more or {}, types=types)])


def read_names(
    source: Names, encoding: Optional[str] = None, types: Optional[Sequence[str]] = None
) -> list[Name]:
    """Reads a mapping of names to types, or a file. If `types` are given, others are refused."""
    if isinstance(source, Mapping):
        rows = [("names", ListRow(0, str(name), str(kind))) for name, kind in source.items()]
    else:
        rows = _rows(source, encoding)
    names = []
    spelled = {canonical(kind): kind for kind in types or ()}
    for where, row in rows:
        text, kind = canonical(row.word), canonical(row.type)
        if not (text and kind):
            raise DataError(f"{where}: expected a name and its type, not {[row.word, row.type]}")
        if types is not None and kind not in spelled:
            raise DataError(f"{where}: the model knows the types {list(types)}, not {kind!r}")
        names.append(Name(text, spelled.get(kind, kind), " ".join(row.id.split())))
    # So many different types suggest that the column holds something else, such as ids.
    count = len({name.type for name in names})
    if types is None and count > min(_MAX_TYPES, max(20, len(names) / 2)):
        raise DataError(
            f"{source}: {len(names):,} names have {count:,} types, so the second column cannot be"
            " theirs; give each line a name, a tab and a type, or a header such as name,type"
        )
    return names


def _rows(path: PathOrStr, encoding: Optional[str]) -> list[tuple[str, ListRow]]:
    """Gives each row, with its place."""
    lines = ((n, line.rstrip("\n")) for n, line in read_lines(path, encoding) if line.strip())
    rows = list(list_rows(path, lines, has_names=True))
    if not any(row.type.strip() for row in rows):
        rows = [row._replace(type=UNTYPED) for row in rows]
    return [(place(path, row.line), row) for row in rows]
