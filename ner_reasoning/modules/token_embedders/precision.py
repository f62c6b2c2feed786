"""Runs an encoder in bfloat16, where that is the faster way."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

_FIRST_GPU_WITH_BFLOAT16 = (8, 0)


def low_precision(device: torch.device, is_training: bool) -> AbstractContextManager[Any]:
    """Gives a context for an encoder's layers."""
    if uses_bfloat16(device, is_training):
        return torch.autocast(device.type, torch.bfloat16)
    return nullcontext()


def uses_bfloat16(device: torch.device, is_training: bool) -> bool:
    """A processor with instructions for bfloat16 is three times as fast in it, and any other is far
    slower. On a CPU, prediction stays in float32, as an export is.
    """
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= _FIRST_GPU_WITH_BFLOAT16
    has_instructions = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)  # torch 1 cannot tell.
    return is_training and device.type == "cpu" and has_instructions()
