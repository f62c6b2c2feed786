"""A name that is hidden once is hidden everywhere, and so is each word of a person's name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from ner_reasoning.redaction.folding import has_case
from ner_reasoning.redaction.forms import Name, NameForms
from ner_reasoning.redaction.people import is_person, name_words
from ner_reasoning.redaction.stretches import Stretches, core_of, overlapping, union_of
from ner_reasoning.text.document import Entity, Offsets

# A word of a person's name is hidden in lower case too, unless that is commoner than this.
_MOST_IN_LOWER_CASE = 2
_LEAST_LETTERS_IN_LOWER_CASE = 4
_LEAST_DIGITS = 6  # of a number that is hidden wherever it recurs
_WORD = re.compile(r"[^\W\d_]+")
_FILLER = "\N{OBJECT REPLACEMENT CHARACTER}"
_MOST_ROUNDS = 10  # what is left after these fails the final check


def with_repeats(
    text: str, hidden: list[Entity], names: NameForms, leave: NameForms
) -> list[Entity]:
    """The union of entities that are in order and apart with every mention of the names."""
    known = Stretches(hidden)
    repeats = [mention for mention in bare_names(text, [], names, leave) if not known.hold(mention)]
    for _ in range(_MOST_ROUNDS):
        # Where a repeat overlaps what was found, the find says who it is.
        clusters = overlapping([*hidden, *(replace(e, confidence=0.0) for e in repeats)])
        hidden = [union_of(text, cluster, core_of(cluster)) for cluster in clusters]
        # Hiding one of two names that are run together makes a word of the other.
        if not (repeats := bare_names(text, [(e.start, e.end) for e in hidden], names, leave)):
            break
    return hidden


def bare_names(
    text: str, covered: Iterable[Offsets], names: NameForms, leave: NameForms
) -> list[Entity]:
    """The mentions outside the `covered` stretches, but for those within a name that is to stay."""
    pieces, position = [], 0
    for start, end in covered:
        pieces += [text[position:start], _FILLER * (end - start)]
        position = end
    rest = "".join(pieces) + text[position:]
    left = Stretches(leave.find(rest))
    return [mention for mention in names.find(rest) if not left.hold(mention)]


def names_of(text: str, entities: Sequence[Entity]) -> Iterator[Name]:
    """The entities that identify someone wherever they stand, then each word of people's names."""
    wholes = {(e.text, e.label): e for e in reversed(entities) if _identifies(e)}
    bearers: dict[str, dict[object, Entity]] = {}
    for entity in reversed(wholes.values()):
        words = name_words(entity.text) if is_person(entity.label) else []
        for word in words:
            if len(word) > 1 and has_case(word) and (not word.islower() or entity.text.islower()):
                bearers.setdefault(word, {}).setdefault(entity.entity_id, entity)
    in_lower_case = Counter(_WORD.findall(text)) if bearers else Counter()

    def is_rare(word: str) -> bool:
        is_long = len(word) >= _LEAST_LETTERS_IN_LOWER_CASE
        return word in bearers and is_long and in_lower_case[word.lower()] <= _MOST_IN_LOWER_CASE

    for entity in reversed(wholes.values()):
        yield Name(entity.text, entity.label, entity.entity_id, is_rare(entity.text))
    new_ids = count(1 + max((entity.entity_id or 0 for entity in entities), default=0))
    for word, by_id in bearers.items():
        first, *others = by_id.values()
        # A word that two people share is neither's.
        yield Name(word, first.label, next(new_ids) if others else first.entity_id, is_rare(word))


def _identifies(entity: Entity) -> bool:
    """A name does, and a long number. "two years" and "1998" do not."""
    letters = "".join(filter(str.isalpha, entity.text))
    is_name = not letters.islower() or is_person(entity.label) or "@" in entity.text
    return (is_name and len(letters) > 1) or sum(map(str.isdecimal, entity.text)) >= _LEAST_DIGITS
