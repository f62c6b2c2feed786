"""Moves a trained model's weights into a new model with more labels or with other labels."""

from collections.abc import Mapping, Sequence
from typing import Any, Optional

import torch

from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.reasoners.typed import TypedReasoner

Weights = Mapping[str, torch.Tensor]


def can_transfer(model: EntityTagger) -> bool:
    """Says whether each decoder is a `crf`, alone or around `typed`."""
    for decoder in model.decoders:
        reasoner = getattr(decoder, "reasoner", None)
        if reasoner is not None and not isinstance(reasoner, TypedReasoner):
            return False
        if any(type(crf) is not CrfDecoder for crf in getattr(decoder, "decoders", [decoder])):
            return False
    return True


@torch.no_grad()
def copy_decoder(
    saved: Weights, saved_labels: Sequence[str], decoder: Any, sources: Mapping[str, str]
) -> None:
    """Gives each of the decoder's labels the `saved` weights of its label in `sources`, and the
    decoder all that goes by no label. Either side may lack the second pass.
    """
    labels = decoder.tag_set.labels
    paired = [label for label in labels if sources.get(label) in saved_labels]
    numbers = [labels.index(label) for label in paired]
    saved_numbers = [saved_labels.index(sources[label]) for label in paired]
    reasoner = getattr(decoder, "reasoner", None)
    places = _places(numbers, len(labels), reasoner)
    saved_places = _places(saved_numbers, len(saved_labels), reasoner)

    for key, weight in decoder.state_dict().items():
        # A CRF's keys start with "decoders.0." only inside `reasoning`.
        keys = (key, f"decoders.0.{key}", key.removeprefix("decoders.0."))
        source = next((saved[each].to(weight) for each in keys if each in saved), None)
        if source is None:
            continue
        name = next((name for name in _AXES if key.endswith(name)), None)
        if name is None:
            weight.copy_(source)
        else:
            weight[_grid(weight, _AXES[name], places)] = source[
                _grid(source, _AXES[name], saved_places)
            ]


# This says what stands along the first axes of each weight that goes by label.
_AXES: dict[str, tuple[Optional[str], ...]] = {
    "emission.weight": ("tags",),
    "emission.bias": ("tags",),
    "start": ("tags",),
    "end": ("tags",),
    "transitions": ("tags", "tags"),
    "reference_weight": ("reference", "tags"),
    "from_pooled.weight": (None, "pooled"),
}


def _places(numbers: list[int], count: int, reasoner: Any) -> dict[str, list[int]]:
    """Gives the places of O and of some labels, in a decoder that has `count` labels."""

    def blocks(size: int, start: int) -> list[int]:
        return [start + size * number + offset for number in numbers for offset in range(size)]

    tags = [0, *blocks(4, start=1)]
    if reasoner is None:
        return {"tags": tags}
    pooled, width = tags + blocks(3, start=1 + 4 * count), 1 + 7 * count
    if reasoner.cosines:
        pooled, width = pooled + blocks(4, start=width), width + 4 * count
    context = range(width, width + reasoner.get_output_dim() - reasoner.pooled_dim)
    return {"tags": tags, "pooled": pooled, "reference": [*pooled, *context]}


def _grid(
    weight: torch.Tensor, axes: Sequence[Optional[str]], places: Mapping[str, list[int]]
) -> tuple[torch.Tensor, ...]:
    ranges = [places[axis] if axis else range(len(weight)) for axis in axes]
    return torch.meshgrid(*map(torch.tensor, ranges), indexing="ij")
