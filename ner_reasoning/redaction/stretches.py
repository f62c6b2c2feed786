"""Entities that overlap."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Optional

from ner_reasoning.text.document import Entity, Offsets


def overlapping(entities: Iterable[Entity]) -> Iterator[list[Entity]]:
    """The entities in order, in clusters that share no character with each other."""
    cluster: list[Entity] = []
    end = 0
    for entity in sorted(entities, key=lambda entity: entity.start):
        if cluster and entity.start >= end:
            yield cluster
            cluster = []
        cluster.append(entity)
        end = max(end, entity.end)
    if cluster:
        yield cluster


def core_of(cluster: Sequence[Entity]) -> Entity:
    """The entity that gives the cluster its label: the most probable, by characters."""

    def weight(entity: Entity) -> tuple[float, int]:
        length = entity.end - entity.start
        return length * (1.0 if entity.confidence is None else entity.confidence), length

    return max(cluster, key=weight)


def union_of(text: str, cluster: Sequence[Entity], core: Entity) -> Entity:
    start, end = cluster[0].start, max(entity.end for entity in cluster)
    return Entity(
        start, end, text[start:end], core.label, core.confidence, entity_id=core.entity_id
    )


class Stretches:
    """The union of some entities."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._offsets = [(c[0].start, max(e.end for e in c)) for c in overlapping(entities)]

    def overlap(self, entity: Entity) -> Optional[Offsets]:
        """The last stretch that shares a character with the entity."""
        index = bisect_left(self._offsets, (entity.end,)) - 1
        return (
            self._offsets[index] if index >= 0 and self._offsets[index][1] > entity.start else None
        )

    def hold(self, entity: Entity) -> bool:
        stretch = self.overlap(entity)
        return stretch is not None and stretch[0] <= entity.start and entity.end <= stretch[1]
