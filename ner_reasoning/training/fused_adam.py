"""Defines the optimiser `fused_adam`."""

from typing import Any

import torch
from allennlp.training.optimizers import AdamOptimizer, Optimizer


@Optimizer.register("fused_adam")
class FusedAdam(AdamOptimizer):
    """Is `adam` with torch's fused kernel, which visits each weight once and not seven times.

    With batches as small as ours, the plain update takes a tenth of a step or more.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for group in self.param_groups:
            group["fused"] = torch.__version__ >= "2.4"  # Earlier ones have no kernel for a CPU.
