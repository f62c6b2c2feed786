"""Reads the names of devices without torch."""

import re
from typing import Optional, Union

from ner_reasoning.text.errors import DataError

Device = Union[str, int]  # It is auto, cpu, cuda, cuda:N, or a number, with -1 for the CPU.


def gpu_named(device: Device) -> Optional[int]:
    """Gives the number of the GPU that is asked for, if one is."""
    if str(device) in ("auto", "cpu", "-1"):
        return None
    if device == "cuda":
        return 0
    if match := re.fullmatch(r"(?:cuda:)?(\d+)", str(device)):
        return int(match[1])
    raise DataError(f"a device is auto, cpu, cuda or cuda:N, not {device!r}")
