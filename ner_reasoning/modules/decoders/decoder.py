"""Defines the interface of a decoder."""

from collections.abc import Callable
from typing import NamedTuple, Optional

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, TagSet


class Decoding(NamedTuple):
    """Holds the outcome of one pass."""

    tags: torch.Tensor  # shape: (tokens,), well-formed in each sentence
    loss: Optional[torch.Tensor]  # It is summed over the tokens, or None without gold.
    confidences: Callable[[Spans], torch.Tensor]  # It takes spans of `tags`, and is run on demand.


class TagDecoder(torch.nn.Module, Registrable):
    """The model supplies `tag_set` and `input_dim`, so a config leaves them out."""

    def __init__(self, tag_set: TagSet, input_dim: int) -> None:
        super().__init__()
        self.tag_set = tag_set
        self.input_dim = input_dim

    def forward(
        self, encoded: torch.Tensor, layout: Layout, gold: Optional[torch.Tensor] = None
    ) -> list[Decoding]:
        """Gives each pass's Decoding, from `encoded` (tokens, input_dim) and `gold` (tokens,)."""
        raise NotImplementedError

    def checked(self, decoding: Decoding, layout: Layout) -> Decoding:
        """Returns the decoding, unless this is a user's decoder whose tags are ill-formed."""
        if type(self).__module__.startswith("ner_reasoning."):
            return decoding
        tags, name = decoding.tags.cpu(), type(self).__name__
        is_known = (tags >= 0) & (tags < len(self.tag_set))
        if tags.shape != (layout.lengths.sum(),) or not is_known.all():
            raise ConfigurationError(
                f"entity_tagger needs one tag from 0 to {len(self.tag_set) - 1} for each token from"
                f" the decoder {name}, and got a tensor of the shape {tuple(tags.shape)}"
            )
        may_start, may_follow, may_end = self.tag_set.allowed()
        for sentence in tags.split(layout.lengths.tolist()):
            is_whole = may_start[sentence[0]] and may_end[sentence[-1]]
            if not (is_whole and may_follow[sentence[:-1], sentence[1:]].all()):
                raise ConfigurationError(
                    f"entity_tagger needs well-formed BMEOS tags from the decoder {name}, and got"
                    f" {sentence.tolist()!s:.200}"
                )
        return decoding


class OnePassDecoder(TagDecoder):
    """Can be wrapped by `reasoning`, which then supplies a `reference_dim` above 0."""

    def prepare(self, encoded: torch.Tensor, layout: Layout) -> torch.Tensor:
        """Does the work that is the same in every pass."""
        raise NotImplementedError

    def decode(
        self,
        prepared: torch.Tensor,
        layout: Layout,
        reference: Optional[torch.Tensor] = None,
        gold: Optional[torch.Tensor] = None,
    ) -> Decoding:
        """Runs one pass. `reference` is (tokens, reference_dim), and None stands for zeros."""
        raise NotImplementedError

    def forward(
        self, encoded: torch.Tensor, layout: Layout, gold: Optional[torch.Tensor] = None
    ) -> list[Decoding]:
        return [self.decode(self.prepare(encoded, layout), layout, gold=gold)]
