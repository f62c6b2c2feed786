"""The names of devices, which are known without torch."""

import re
from typing import Optional, Union

from ner_reasoning.text.errors import DataError

Device = Union[str, int]  # auto, cpu, cuda or cuda:N; or AllenNLP's number, with -1 for the CPU


def gpu_named(device: Device) -> Optional[int]:
    """The number of the GPU that is asked for, if one is."""
    if str(device) in ("auto", "cpu", "-1"):
        return None
    if device == "cuda":
        return 0
    if match := re.fullmatch(r"(?:cuda:)?(\d+)", str(device)):
        return int(match[1])
    raise DataError(f"a device is auto, cpu, cuda or cuda:N, not {device!r}")
