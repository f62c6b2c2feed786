"""Finds the paths that agree with a partly labelled document."""

import math
from typing import Optional

import torch

from ner_reasoning.inference.decoding.tag_ids import BEGIN, SINGLE
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import TagSet


def agreement(gold: torch.Tensor, tag_set: TagSet, layout: Layout) -> Optional[torch.Tensor]:
    """Gives the log probability that a path through each token and tag is marked as `gold` is.

    Shape: (tokens, tags). None if only the gold path agrees.
    """
    is_partial = any(label in shares for _, shares in layout.partial for label in tag_set.labels)
    if not (is_partial or layout.alternatives):
        return None
    unmarked = torch.full((len(layout.partial), len(tag_set)), -math.inf)
    unmarked[:, 0] = 0
    for row, (_, shares) in zip(unmarked, layout.partial, strict=True):
        for tags, label in zip(row[1:].view(-1, 4), tag_set.labels, strict=True):
            if label in shares:
                # Once an entity. Without this cost, nothing would keep every token from being one.
                tags[:] = 0
                tags[[BEGIN, SINGLE]] = math.log(1 - shares[label])
    sizes = torch.tensor([size for size, _ in layout.partial])
    unmarked = unmarked.repeat_interleave(sizes, dim=0)
    for start, end, label in layout.alternatives:
        if label in tag_set.labels:
            unmarked[start:end] = -math.inf
    for start, end, label in layout.alternatives:
        if label in tag_set.labels:
            first_tag = 1 + 4 * tag_set.labels.index(label)
            unmarked[start:end, first_tag : first_tag + 4] = 0
        else:  # To this decoder, another group's label is no label.
            unmarked[start:end, 0] = 0
    marked = torch.nn.functional.one_hot(gold, len(tag_set)).float().log()
    return torch.where(gold[:, None] > 0, marked, unmarked)
