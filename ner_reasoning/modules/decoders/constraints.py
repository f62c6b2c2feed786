"""Gives the BMEOS rules as scores: 0 where a tag is allowed, and minus infinity where it is not."""

import numpy as np
import torch

from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import TagSet


class Constraints(torch.nn.Module):
    start: torch.Tensor  # shape: (tags,)
    transitions: torch.Tensor  # shape: (from, to)
    end: torch.Tensor  # shape: (tags,)

    def __init__(self, tag_set: TagSet) -> None:
        super().__init__()
        for name, allowed in zip(("start", "transitions", "end"), tag_set.allowed(), strict=True):
            self.register_buffer(name, allowed.float().log(), persistent=False)

    def forward(
        self, scores: torch.Tensor, transitions: torch.Tensor | float, layout: Layout
    ) -> tuple[np.ndarray, np.ndarray]:
        """Adds the rules to both, and gives them as the lattice takes them.

        Its loop over positions is many small steps, which NumPy takes far faster than torch does,
        on any device.
        """
        scores = with_borders(scores.detach(), self.start, self.end, layout)
        return scores.cpu().numpy(), (transitions + self.transitions).detach().cpu().numpy()


def with_borders(
    scores: torch.Tensor, start: torch.Tensor, end: torch.Tensor, layout: Layout
) -> torch.Tensor:
    """Adds `start` to the scores of each sentence's first token, and `end` to its last's."""
    count = len(layout.lengths)
    scores = scores.index_add(0, layout.first_tokens, start.to(scores).expand(count, -1))
    return scores.index_add(0, layout.last_tokens, end.to(scores).expand(count, -1))
