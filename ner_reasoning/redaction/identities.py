"""Says who is who among a document's spans to hide, so that one person has one placeholder."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.grouping import Group, group_mentions
from ner_reasoning.names.searching import letters_of, search_key
from ner_reasoning.names.short_forms import form_of
from ner_reasoning.redaction.mark_overlaps import united
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.plan import Mark
from ner_reasoning.text.document import Entity


def with_one_label_each(marks: Sequence[Mark]) -> list[Mark]:
    """Gives a name that the model labelled in two ways the label that it is surer of."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for mark in marks:
        votes[mark.text.casefold()][mark.label] += mark.confidence
    best = {name: max(labels, key=labels.__getitem__) for name, labels in votes.items()}
    # A "mention" repeats a name that the model found. A rule's or a pattern's label stands.
    guessed = ("model", "mention")
    return [m._replace(label=best[m.text.casefold()]) if m.why in guessed else m for m in marks]


def with_entities(text: str, marks: Sequence[Mark], pool: NamePool) -> list[Mark]:
    """Sets each mark's entity, which is its fullest name in this or any other document."""
    names = [Entity(m.start, m.end, m.entity or m.text, m.label) for m in marks]
    groups = group_mentions(text, names)
    fullest: dict[Group, tuple[str, str]] = {}
    for group, name in zip(groups, names, strict=True):
        is_value = kind_of(name.label) is Kind.VALUE
        key = letters_of(search_key(name.text)) if is_value else form_of(name.text, name.label).key
        if group not in fullest or len(key) > len(fullest[group][0]):
            fullest[group] = key, name.label
    in_run = {group: (pool.fullest(key, label), label) for group, (key, label) in fullest.items()}
    groups_by_name = Counter(in_run.values())

    def entity_of(group: Group) -> str:
        if groups_by_name[in_run[group]] == 1:
            return f"{in_run[group][0]} {group.generation}".strip()
        # The document tells these apart, as it does Mr and Mrs Lunde.
        return " ".join(filter(None, [fullest[group][0], group.generation, group.sex]))

    return [mark._replace(entity=entity_of(g)) for mark, g in zip(marks, groups, strict=True)]


def with_names_joined(text: str, marks: Sequence[Mark], is_kept: bytearray) -> list[Mark]:
    """Makes one mark of the parts of a name that stand side by side, as in "Lunde, Beatrix".

    `is_kept` has a byte for each character, which is set where the text must stay.
    """
    joined: list[Mark] = []
    for mark in marks:
        if joined and (joined[-1].label, joined[-1].entity) == (mark.label, mark.entity):
            before = joined[-1]
            are_parts = not set(before.text.lower().split()) & set(mark.text.lower().split())
            is_beside = text[before.end : mark.start] in ("", " ", ", ", "-", "_", ".")
            if are_parts and is_beside and not is_kept[before.end]:
                mark = united(text, joined.pop(), mark, before)._replace(entity=mark.entity)
        joined.append(mark)
    return joined
