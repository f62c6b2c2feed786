"""Turns `--device` into the number by which AllenNLP knows a device."""

import logging
from typing import Optional

import torch

from ner_reasoning.inference.tagging.devices import Device, gpu_named
from ner_reasoning.text.errors import DataError

logger = logging.getLogger(__name__)

CPU = -1


def choose_device(device: Device = "auto") -> int:
    """Gives a GPU's number, or -1 for the CPU. `auto` is the first GPU that works."""
    if device == "auto":
        for each in range(torch.cuda.device_count()):
            if (fault := _fault_of(each)) is None:
                return each
            logger.warning("GPU %d is not used, since torch cannot compute on it: %s", each, fault)
        return CPU
    number = gpu_named(device)
    if number is None:
        return CPU
    if fault := _fault_of(number):
        raise DataError(f"torch cannot compute on GPU {number}: {fault}. Try --device cpu")
    return number


def _fault_of(number: int) -> Optional[str]:
    """A GPU can be counted and still be useless: too old for this torch, or with an old driver."""
    try:
        ones = torch.ones(2, 2, device=f"cuda:{number}")
        (ones @ ones).sum().item()
    except (RuntimeError, AssertionError) as error:  # A torch built with no CUDA asserts.
        return str(error).strip().partition("\n")[0].rstrip(".")
    return None
