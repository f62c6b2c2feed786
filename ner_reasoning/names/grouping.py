"""Decides which mentions of a document name the same person, body or thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Optional

from ner_reasoning.names.common_words import FEMALE, MALE, SEX_OF_TITLE, Kind, kind_of
from ner_reasoning.names.short_forms import AFTER_THE, ANYWHERE, LATER, Form, form_of, short_keys
from ner_reasoning.text.document import Entity

_OTHER_SEX = {MALE: FEMALE, FEMALE: MALE}
_TITLE_BEFORE = re.compile(r"\b(Mrs?|Ms|Miss|Herrn?|Frau|Mme|Sra?)\.?\s$", re.IGNORECASE)
# This stands between a name and another name for the same.
_OTHER_NAME = re.compile(
    r"""["”’]?[\s,，(（]*"""
    r"((?<=\()or |or simply |(also |better |commonly )?known (simply )?as |formerly "
    r"|abbreviated (as |to )?|(以下)?简称[为:：]?|又名|又称)"
    r"""(the )?["“‘「]?"""
)
_BRACKET = re.compile(r"""["”’]?\s*[(（](the )?["“‘]?""")
_CLOSING = re.compile(r"""["”’]?[)）,;]""")


@dataclass(eq=False)
class Group:
    """Stands for the mentions of one entity."""

    start: int  # It is that of its fullest name's first mention.
    sex: str
    generation: str


def group_mentions(text: str, mentions: Sequence[Entity]) -> list[Group]:
    """Gives each mention's group. A short form joins a longer name only if it fits no other."""
    forms = [_form_in(text, mention) for mention in mentions]
    first_mentions: dict[Form, Entity] = {}
    for form, mention in zip(forms, mentions, strict=True):
        first_mentions.setdefault(form, mention)
    other_names = dict(_other_names(text, mentions, forms))
    groups: dict[Form, Group] = {}
    # Each key of this document has, by label, the groups of the fuller names that it may stand for.
    fuller: dict[str, dict[tuple[str, str], list[Group]]] = {
        form.key: {} for form in first_mentions
    }
    for form in sorted(first_mentions, key=_fullness, reverse=True):
        mention = first_mentions[form]
        group = groups.get(other_names[form]) if form in other_names else None
        if group is None and fuller[form.key]:
            candidates = _candidates(text, mention, fuller[form.key])
            if form.sex and form._replace(sex=_OTHER_SEX[form.sex]) in first_mentions:
                # Of Mr and Mrs, a name with no title goes to the one who is next mentioned.
                candidates = {g for g in candidates if g.sex or g.start < mention.start}
            group = _only_fitting(form, candidates)
        group = groups[form] = group or Group(mention.start, form.sex, form.generation)
        group.sex = group.sex or form.sex
        for key, when in short_keys(form.key, form.label).items():
            if key in fuller:
                fuller[key].setdefault((form.label, when), []).append(group)
    return [groups[form] for form in forms]


def _candidates(
    text: str, mention: Entity, fuller: dict[tuple[str, str], list[Group]]
) -> set[Group]:
    """Gives the groups that a form may join, given where its first mention stands."""
    if anywhere := fuller.get((mention.label, ANYWHERE)):
        return set(anywhere)
    follows_the = "the " in text[max(0, mention.start - 4) : mention.start + 4].lower()
    named = fuller.get((mention.label, LATER), [])
    if follows_the:
        named = named + fuller.get((mention.label, AFTER_THE), [])
    return {group for group in named if group.start < mention.start}


def _fullness(form: Form) -> tuple[int, int, bool]:
    return form.key.count(" "), len(form.key), bool(form.sex or form.generation)


def _form_in(text: str, mention: Entity) -> Form:
    """A person's title counts too where it stands just outside the mention."""
    form = form_of(mention.text, mention.label)
    if form.sex or kind_of(mention.label) is not Kind.PERSON:
        return form
    before = _TITLE_BEFORE.search(text, max(0, mention.start - 6), mention.start)
    title = before[1].lower() if before else text[mention.end : mention.end + 2]
    return form._replace(sex=SEX_OF_TITLE[title]) if title in SEX_OF_TITLE else form


def _only_fitting(form: Form, candidates: set[Group]) -> Optional[Group]:
    fitting = [
        group
        for group in candidates
        if (not form.sex or group.sex in ("", form.sex))
        and (not form.generation or group.generation == form.generation)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _other_names(
    text: str, mentions: Sequence[Entity], forms: Sequence[Form]
) -> Iterator[tuple[Form, Form]]:
    """Yields the shorter and the longer of two names given as one, as in "Norvane Oil (NO)"."""
    for (left, left_form), (right, right_form) in pairwise(zip(mentions, forms, strict=True)):
        if left.label != right.label or not 0 < right.start - left.end < 40:
            continue
        kind, gap = kind_of(left.label), text[left.end : right.start]
        in_brackets = _BRACKET.fullmatch(gap) and _CLOSING.match(text, right.end)
        # After a person or a place, brackets more often hold an actor or a region.
        is_defined = in_brackets and (kind in (Kind.BODY, Kind.OTHER) or right.text.isupper())
        is_called = _OTHER_NAME.fullmatch(gap)
        if kind is not Kind.VALUE and (is_defined or is_called):
            shorter, longer = sorted((left_form, right_form), key=_fullness)
            yield shorter, longer
