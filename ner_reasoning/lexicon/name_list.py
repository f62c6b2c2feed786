"""A list of names with the user's own types, and where they stand in a text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Optional, Union

from ner_reasoning.corpus.characters import canonical, normalise_token
from ner_reasoning.corpus.document import Document, Span, TokenSpan
from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.corpus.forms import simplified
from ner_reasoning.lexicon.lists import list_rows
from ner_reasoning.lexicon.matching import Matcher

Names = Union[PathOrStr, Mapping[str, str]]

UNTYPED = "NAME"
# Four places in a name, each with the list's case and with another.
KINDS_PER_TYPE = 8
_MOST_TYPES = 1000


class Name(NamedTuple):
    text: str
    type: str


class NameMatch(NamedTuple):
    start: int
    end: int  # in tokens, exclusive
    name: int  # the same for each mention of a name
    types: list[str]
    has_its_case: bool

    def kinds(self, types: Sequence[str]) -> list[list[int]]:
        """For each token, a number from 1 up for each of the name's types, among all `types`."""
        length = self.end - self.start
        places = [4] if length == 1 else [1, *[2] * (length - 2), 3]  # as the tags B, M, E and S
        bases = [KINDS_PER_TYPE * types.index(kind) + 4 * self.has_its_case for kind in self.types]
        return [[base + place for base in bases] for place in places]


class NameList:
    """Matches on token borders, in any case and either script. A name may have several types."""

    def __init__(self, names: Iterable[Name]) -> None:
        self.names = list(dict.fromkeys(names))
        by_form: dict[str, list[Name]] = {}
        for name in self.names:
            by_form.setdefault(simplified(name.text).lower(), []).append(name)
        self._spellings = list(by_form.values())
        self._matcher = Matcher({form: number for number, form in enumerate(by_form)})

    def find(self, words: Sequence[str]) -> list[NameMatch]:
        """Matches that do not overlap: first those in the list's own case, and longest first."""
        matches = self._matches(words)
        matches.sort(key=lambda m: (not m.has_its_case, m.start - m.end, m.start))
        kept, is_taken = [], bytearray(len(words))
        for match in matches:
            if not any(is_taken[match.start : match.end]):
                is_taken[match.start : match.end] = b"\1" * (match.end - match.start)
                kept.append(match)
        return sorted(kept)

    def exact_spans(self, words: Sequence[str]) -> list[TokenSpan]:
        """Every name that stands with its listed case, overlapping ones too, with its type."""
        matches = (match for match in self._matches(words) if match.has_its_case)
        return [TokenSpan(m.start, m.end, kind) for m in matches for kind in m.types]

    def in_document(self, document: Document) -> Iterator[Span]:
        """The exact spans of a document that has been split, as offsets in its text."""
        for sentence, words in zip(document.sentences or [], document.tokens(), strict=True):
            for start, end, kind in self.exact_spans(list(map(normalise_token, words))):
                yield Span(sentence[start][0], sentence[end - 1][1], kind)

    def _matches(self, words: Sequence[str]) -> list[NameMatch]:
        words = list(map(simplified, words))
        matches = []
        for start, end, number in self._matcher.find([word.lower() for word in words]):
            written, listed = "".join(words[start:end]), self._spellings[number]
            exact = [name for name in listed if simplified(name.text).replace(" ", "") == written]
            types = sorted({name.type for name in exact or listed})
            matches.append(NameMatch(start, end, number, types, bool(exact)))
        return matches

    def changed(
        self, instead: Optional[Names], more: Optional[Names], types: Sequence[str]
    ) -> "NameList":
        names = self.names if instead is None else read_names(instead, types=types)
        return NameList([*names, *read_names(more or {}, types=types)])


def read_names(
    source: Names, encoding: Optional[str] = None, types: Optional[Sequence[str]] = None
) -> list[Name]:
    """From a mapping of names to types, or a file. If `types` are given, others are refused."""
    if isinstance(source, Mapping):
        rows = [("names", [str(name), str(kind)]) for name, kind in source.items()]
    else:
        rows = _rows(source, encoding)
    names = []
    spelled = {canonical(kind): kind for kind in types or ()}
    for where, cells in rows:
        if len(cells) < 2 or not all(name := Name(canonical(cells[0]), canonical(cells[1]))):
            raise DataError(f"{where}: expected a name and its type, not {cells}")
        if types is not None and name.type not in spelled:
            raise DataError(f"{where}: the model knows the types {list(types)}, not {name.type!r}")
        names.append(name._replace(type=spelled.get(name.type, name.type)))
    count = len({name.type for name in names})
    if types is None and count > min(_MOST_TYPES, max(20, len(names) / 2)):
        raise DataError(
            f"{source}: {len(names):,} names have {count:,} types, so the second column cannot be"
            " theirs; give each line a name, a tab and a type, or a header such as name,type"
        )
    return names


def _rows(path: PathOrStr, encoding: Optional[str]) -> list[tuple[str, list[str]]]:
    """Each line's place, with its name and type as the first two cells."""
    lines = ((n, line.rstrip("\n")) for n, line in read_lines(path, encoding) if line.strip())
    rows = [(place(path, number), cells) for number, cells in list_rows(path, lines, True)]
    if not any("".join(cells[1:]).strip() for _, cells in rows):
        return [(where, [cells[0], UNTYPED]) for where, cells in rows]
    return rows
