"""Names whose labels the user already knows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Union

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.corpus.characters import canonical, normalise_token
from ner_reasoning.corpus.document import Document, Entity, Span, TokenSpan
from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.lexicon.matching import Matcher


class KnownNames:
    """From a mapping of names to labels, or a file with a name, a tab and a label on each line.

    `groups` are the model's labels. Names match with their case, and on token borders.
    """

    def __init__(
        self, names: Union[PathOrStr, Mapping[str, str]], groups: Sequence[Sequence[str]]
    ) -> None:
        if isinstance(names, Mapping):
            rows = [("known_names", [name, label]) for name, label in names.items()]
        else:
            lines = ((number, line.strip()) for number, line in read_lines(names))
            rows = [(place(names, number), line.split("\t")) for number, line in lines if line]
        self._groups = groups
        self._labels = [label for group in groups for label in group]
        numbers: dict[str, int] = {}
        for where, cells in rows:
            name, label = canonical(cells[0]), cells[-1].strip()
            if len(cells) != 2 or not name or label not in self._labels:
                raise DataError(f"{where}: expected a name and one of {self._labels}, not {cells}")
            if numbers.setdefault(name, self._labels.index(label)) != self._labels.index(label):
                raise DataError(f"{where}: {name!r} was given another label before")
        self._matcher = Matcher(numbers)

    def find(self, words: Sequence[str]) -> list[TokenSpan]:
        """Every name in a sentence, overlapping ones too."""
        found = self._matcher.find(words)
        return [TokenSpan(start, end, self._labels[number]) for start, end, number in found]

    def force(self, document: Document) -> Document:
        """Make each name an entity, unless a longer entity of its label's group overlaps it."""
        entities = {entity.span: entity for entity in document.entities}
        kept: list[Span] = []
        matches = [self.find(list(map(normalise_token, words))) for words in document.tokens()]
        for labels in self._groups:
            names = [
                Span(sentence[start][0], sentence[end - 1][1], label)
                for sentence, own in zip(document.sentences or [], matches, strict=True)
                for start, end, label in keep_longest(s for s in own if s.label in labels)[0]
            ]
            found = [span for span in entities if span.label in labels]
            lengths = {i: span.end - span.start for span in found for i in range(*span[:2])}
            names = [
                n for n in names if all(lengths.get(i, 0) <= n.end - n.start for i in range(*n[:2]))
            ]
            taken = {offset for name in names for offset in range(*name[:2])}
            kept += names + [span for span in found if taken.isdisjoint(range(*span[:2]))]
        forced = [
            entities.get(s) or Entity(s.start, s.end, document.text[s.start : s.end], s.label, 1.0)
            for s in sorted(kept)
        ]
        return replace(document, entities=forced)
