"""Holds the tags of one decoder's labels, as tensors."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch

from ner_reasoning.inference.decoding.tag_ids import Columns, count_tags, opens_and_closes, tag_ids
from ner_reasoning.text.document import TokenSpan


class Spans(NamedTuple):
    """Holds entities among the flat tokens, in order. Each tensor has the shape (entities,)."""

    first: torch.Tensor
    last: torch.Tensor  # It is inclusive.
    labels: torch.Tensor

    @classmethod
    def of_columns(cls, columns: Columns, device: torch.device) -> "Spans":
        starts, ends, labels = torch.from_numpy(columns).to(device)
        return cls(starts, ends - 1, labels)

    def columns(self) -> Columns:
        return torch.stack([self.first, self.last + 1, self.labels]).cpu().numpy()


class TagSet:
    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)

    def __len__(self) -> int:
        return count_tags(self.labels)

    def encode(self, spans: Iterable[TokenSpan], num_tokens: int) -> torch.Tensor:
        """Gives the tags of spans that do not overlap, of the shape (tokens,)."""
        return torch.from_numpy(tag_ids(spans, self.labels, num_tokens))

    @staticmethod
    def decode(tags: torch.Tensor) -> Spans:
        """Gives the spans of well-formed tags."""
        opens, closes = opens_and_closes(tags)
        first = (opens & (tags > 0)).nonzero().squeeze(1)
        last = (closes & (tags > 0)).nonzero().squeeze(1)
        return Spans(first, last, label_of(tags[first]))

    def listed(self, spans: Spans) -> list[TokenSpan]:
        rows = zip(*(column.tolist() for column in spans), strict=True)
        return [TokenSpan(first, last + 1, self.labels[label]) for first, last, label in rows]

    def allowed(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Says which tags may start a sentence (tags,), follow others (from, to), and end one."""
        tags = torch.arange(len(self))
        opens, closes = opens_and_closes(tags)
        same_label = label_of(tags)[:, None] == label_of(tags)
        continues = ~closes[:, None] & ~opens & same_label
        return opens, (closes[:, None] & opens) | continues, closes


def label_of(tags: torch.Tensor) -> torch.Tensor:
    return torch.div(tags - 1, 4, rounding_mode="floor")
