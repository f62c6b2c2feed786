"""From a document's entities to the stretches of its text that are hidden."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Optional

from more_itertools import partition

from ner_reasoning.corpus.document import Document, Entity, Span
from ner_reasoning.redaction.folding import folded_words, has_case
from ner_reasoning.redaction.forms import Name, NameForms
from ner_reasoning.redaction.patterns import find_patterns
from ner_reasoning.redaction.people import is_person, name_words
from ner_reasoning.redaction.stretches import Stretches, overlapping
from ner_reasoning.resolving.entity_ids import with_entity_ids

# A word of a person's name is hidden in lower case too, unless that is commoner than this.
_MOST_IN_LOWER_CASE = 2
_LEAST_LETTERS_IN_LOWER_CASE = 4
_IMPROBABLE = 0.5
_LEAST_DIGITS = 6  # of a number that is hidden wherever it recurs
_WORD = re.compile(r"[^\W\d_]+")


def pattern_entities(text: str) -> list[Entity]:
    return [
        Entity(start, end, text[start:end], label, confidence=1.0)
        for start, end, label in find_patterns(text)
    ]


def overruled_entities(document: Document) -> list[Entity]:
    """Those that gave way to a correction which overlaps them, and may reach past it."""
    corrected = Stretches(e for e in document.entities if e.correction)
    return [entity for entity in document.removed if corrected.overlap(entity)]


def to_hide(document: Document, leave: NameForms) -> tuple[list[Entity], NameForms]:
    """The union of the entities and of all their other mentions, each with an `entity_id`; and
    the names that are thereby hidden.
    """
    text = document.text
    left = Stretches(leave.find(text))
    entities = map(_without_punctuation, document.entities)
    others, listed = partition(lambda entity: _is_listed(entity, left), entities)
    clusters, listed = list(overlapping(others)), list(listed)
    # Improbable spans around a name would only confuse the question of who is who.
    cores = _with_one_label_each(list(map(_core, clusters)))
    ids = _entity_ids(replace(document, entities=[*cores, *map(_core, overlapping(listed))]))
    listed_words: dict[Optional[int], set[str]] = {}
    for entity in listed:
        listed_words.setdefault(ids.get(entity.span), set()).update(_folded_name(entity.text))

    hidden, hidden_cores = [], []
    for cluster, core in zip(clusters, cores, strict=True):
        core = core.identified(ids[core.span], core.link)
        union = _union(text, cluster, core)
        words = listed_words.get(core.entity_id)
        if words is None or not _folded_name(union.text) <= words:  # not a listed name's short form
            hidden.append(union)
            hidden_cores.append(core)

    names = NameForms(_names(text, hidden_cores))
    known = Stretches(hidden)
    repeats = (e for e in names.find(text) if not (known.hold(e) or left.hold(e)))
    # Where a repeat overlaps what was found, the find says who it is.
    clusters = list(overlapping([*hidden, *(replace(e, confidence=0.0) for e in repeats)]))
    return [_union(text, cluster, _core(cluster)) for cluster in clusters], names


def _without_punctuation(entity: Entity) -> Entity:
    """An improbable span often takes in the stop or the comma after a name, which can stay."""
    text = entity.text.rstrip(".,;:。，；：、 ")
    if text in ("", entity.text) or entity.confidence is None or entity.confidence >= _IMPROBABLE:
        return entity
    return replace(entity, end=entity.start + len(text), text=text)


def _is_listed(entity: Entity, left: Stretches) -> bool:
    """Whether the entity is a name that is to stay, with at most a title or small words."""
    if (stretch := left.overlap(entity)) is None:
        return False
    before = entity.text[: max(stretch[0] - entity.start, 0)]
    after = entity.text[stretch[1] - entity.start :]
    return not name_words(f"{before} {after}") and not re.search(r"\d", before + after)


def _entity_ids(document: Document) -> dict[Span, Optional[int]]:
    in_order = replace(document, entities=sorted(document.entities, key=lambda e: e.span))
    return {entity.span: entity.entity_id for entity in with_entity_ids(in_order).entities}


def _folded_name(name: str) -> set[str]:
    return set(folded_words(" ".join(name_words(name))))


def _core(cluster: Sequence[Entity]) -> Entity:
    """The entity that gives the cluster its label: the most probable, by characters."""

    def weight(entity: Entity) -> tuple[float, int]:
        length = entity.end - entity.start
        return length * (1.0 if entity.confidence is None else entity.confidence), length

    return max(cluster, key=weight)


def _with_one_label_each(entities: Sequence[Entity]) -> list[Entity]:
    """A model may label one name in two ways, which must not give it two placeholders."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entity in entities:
        votes[entity.text.casefold()][entity.label] += 1
    relabelled = []
    for entity in entities:
        labels = votes[entity.text.casefold()]
        is_doubted = len(labels) > 1 and entity.confidence is not None  # A person's label is meant.
        relabelled.append(
            replace(entity, label=labels.most_common(1)[0][0]) if is_doubted else entity
        )
    return relabelled


def _union(text: str, cluster: Sequence[Entity], core: Entity) -> Entity:
    start, end = cluster[0].start, max(entity.end for entity in cluster)
    return Entity(
        start, end, text[start:end], core.label, core.confidence, entity_id=core.entity_id
    )


def _names(text: str, entities: Sequence[Entity]) -> Iterator[Name]:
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
