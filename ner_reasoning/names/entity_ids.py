"""Gives each entity of a document an id, and a link to a name list."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import count
from typing import Optional

from ner_reasoning.names.grouping import Group, group_mentions
from ner_reasoning.names.links import Links
from ner_reasoning.names.row_names import known_entities
from ner_reasoning.text.document import Document, Entity


def with_entity_ids(document: Document, links: Optional[Links] = None) -> Document:
    """Gives each mention an `entity_id`, and a `link` where one is known.

    Ids count from 1 in the order of first mention. Ids and links that were there are kept.
    """
    groups, found = _groups_and_links(document, links)
    # Names with one link are one entity, and names with two links are two.
    identities = [link or group for group, link in zip(groups, found, strict=True)]
    ids: dict[Hashable, int] = {}
    for identity, entity in zip(identities, document.entities, strict=True):
        if entity.entity_id is not None:
            ids.setdefault(identity, entity.entity_id)
    unused = count(1 + max((entity.entity_id or 0 for entity in document.entities), default=0))
    entities = []
    for identity, entity, link in zip(identities, document.entities, found, strict=True):
        if identity not in ids:
            ids[identity] = next(unused)
        number = ids[identity] if entity.entity_id is None else entity.entity_id
        entities.append(entity.identified(number, link))
    return replace(document, entities=entities)


def with_links(document: Document, links: Optional[Links] = None) -> Document:
    """Gives a `link` to each mention of a name that has an id, here or in its row."""
    if not links and not any(name.id for name in document.known_names):
        return document
    pairs = zip(document.entities, _groups_and_links(document, links)[1], strict=True)
    return replace(document, entities=[e.identified(e.entity_id, link) for e, link in pairs])


def _groups_and_links(
    document: Document, links: Optional[Links]
) -> tuple[list[Group], list[Optional[str]]]:
    known = known_entities(document)
    mentions = [*known, *document.entities]
    groups = group_mentions(document.text, mentions)
    if links:
        listed = [mention.link or links.find(mention.text, mention.label) for mention in mentions]
    else:
        listed = [mention.link for mention in mentions]
    found = _shared_links(mentions, groups, listed) if any(listed) else listed
    return groups[len(known) :], found[len(known) :]


def _shared_links(
    mentions: Sequence[Entity], groups: Sequence[Group], listed: Sequence[Optional[str]]
) -> list[Optional[str]]:
    """A mention with no link takes that of its entity's fullest linked name. So does an acronym,
    which the list may know in another sense.
    """
    fullest: dict[Group, tuple[int, str]] = {}
    for mention, group, link in zip(mentions, groups, listed, strict=True):
        if link and (group not in fullest or len(mention.text) > fullest[group][0]):
            fullest[group] = len(mention.text), link
    shared = []
    for mention, group, link in zip(mentions, groups, listed, strict=True):
        is_open = link is None or (not mention.link and _is_acronym(mention.text))
        if is_open and group in fullest:
            link = fullest[group][1]
        shared.append(link)
    return shared


def _is_acronym(name: str) -> bool:
    return name.isupper() and " " not in name
