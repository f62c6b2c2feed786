"""A trained model's weights, for a model like it that has more labels."""

from collections.abc import Sequence
from typing import Optional

import torch

from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.reasoners.typed import TypedReasoner


def grow_into(old: EntityTagger, new: EntityTagger) -> None:
    """The first decoders of `new` have the labels of those of `old`, and perhaps others."""
    weights = {**new.decoders.state_dict(prefix="decoders."), **old.state_dict()}
    for number, (before, after) in enumerate(zip(old.tag_sets, new.tag_sets, strict=False)):
        decoder = new.decoders[number]
        places = [after.labels.index(label) for label in before.labels]
        tags = [0, *_blocks(places, 4, start=1)]
        pooled = reference = tags
        for reasoner in (own for own in decoder.modules() if isinstance(own, TypedReasoner)):
            count, width = len(after.labels), reasoner.get_output_dim()
            pooled = tags + _blocks(places, 3, start=len(after))
            pooled += _blocks(places, 4, len(after) + 3 * count) if reasoner.cosines else []
            reference = pooled + list(range(reasoner.pooled_dim, width))
        # For each weight that goes by label, where the old rows and columns now stand.
        moves: dict[str, list[Optional[list[int]]]] = {
            "emission.weight": [tags],
            "emission.bias": [tags],
            "start": [tags],
            "end": [tags],
            "transitions": [tags, tags],
            "reference_weight": [reference, tags],
            "from_pooled.weight": [None, pooled],
        }
        for key, fresh in decoder.state_dict(prefix=f"decoders.{number}.").items():
            for axes in (axes for name, axes in moves.items() if key.endswith(f".{name}")):
                ranges = [torch.tensor(own or range(len(fresh))) for own in axes]
                grid = torch.meshgrid(*ranges, indexing="ij")
                weights[key] = fresh.cpu().index_put(grid, weights[key].cpu())
    new.load_state_dict(weights)


def can_grow(model: EntityTagger) -> bool:
    """Whether each decoder is a `crf`, alone or around `typed`."""
    return all(
        all(type(own) is CrfDecoder for own in getattr(decoder, "decoders", [decoder]))
        and isinstance(getattr(decoder, "reasoner", None), (TypedReasoner, type(None)))
        for decoder in model.decoders
    )


def _blocks(places: Sequence[int], size: int, start: int) -> list[int]:
    return [start + size * place + offset for place in places for offset in range(size)]
