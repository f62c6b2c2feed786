"""Trains an encoder in bfloat16, where that is the faster way."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch


def low_precision(device: torch.device, is_training: bool) -> AbstractContextManager[Any]:
    """Gives a context for an encoder's layers. Prediction stays in float32, as an export is.

    A processor with instructions for bfloat16 is three times as fast in it, and any other is far
    slower. On a GPU, the trainer's `use_amp` decides.
    """
    has_instructions = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)  # torch 1 cannot tell.
    if is_training and device.type == "cpu" and has_instructions():
        return torch.autocast("cpu", torch.bfloat16)
    return nullcontext()
