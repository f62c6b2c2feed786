"""From a document's entities to the stretches of its text that are hidden."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Optional

from more_itertools import partition

from ner_reasoning.names.entity_ids import with_entity_ids
from ner_reasoning.redaction.folding import folded_words
from ner_reasoning.redaction.forms import NameForms
from ner_reasoning.redaction.patterns import find_patterns
from ner_reasoning.redaction.people import name_words
from ner_reasoning.redaction.repeats import names_of, with_repeats
from ner_reasoning.redaction.stretches import Stretches, core_of, overlapping, union_of
from ner_reasoning.text.document import Document, Entity, Span

_IMPROBABLE = 0.5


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
    others, listed = map(list, partition(lambda entity: _is_listed(entity, left), entities))
    clusters = list(overlapping(others))
    # Improbable spans around a name would only confuse the question of who is who.
    cores = _with_one_label_each(list(map(core_of, clusters)))
    ids = _entity_ids(replace(document, entities=[*cores, *map(core_of, overlapping(listed))]))
    listed_words: dict[Optional[int], set[str]] = {}
    for entity in listed:
        listed_words.setdefault(ids.get(entity.span), set()).update(_folded_name(entity.text))

    hidden, hidden_cores = [], []
    for cluster, core in zip(clusters, cores, strict=True):
        core = core.identified(ids[core.span], core.link)
        union = union_of(text, cluster, core)
        words = listed_words.get(core.entity_id)
        if words is None or not _folded_name(union.text) <= words:  # not a listed name's short form
            hidden.append(union)
            hidden_cores.append(core)

    names = NameForms(names_of(text, hidden_cores))
    return with_repeats(text, hidden, names, leave), names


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
