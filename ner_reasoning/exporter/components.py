"""Holds the helpers that describing any component of a model needs."""

from typing import Any

import numpy as np
import torch
from allennlp.common import Registrable

from ner_reasoning.text.errors import DataError


def array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().float().numpy()


def linear(layer: Any) -> list[np.ndarray]:
    return [array(layer.weight.t()), array(layer.bias)]


def name_of(component: Any) -> str:
    """Gives the component's name in a config."""
    registered = (item for names in Registrable._registry.values() for item in names.items())
    name = next((name for name, (kind, _) in registered if kind is type(component)), None)
    return f"`{name or type(component).__name__}`"


def refusal(what: str) -> DataError:
    return DataError(
        f"{what} cannot be exported. What `fit` makes can, and docs/shipping.md lists its parts;"
        " `tag` and `serve` take this archive as it is"
    )
