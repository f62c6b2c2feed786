"""Defines the interface of a reasoner."""

import torch
from allennlp.common import Registrable

from ner_reasoning.modules.reasoners.pool import CandidatePool
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import TokenSpan


class Reasoner(torch.nn.Module, Registrable):
    """The decoder supplies `tag_set` and `input_dim`, so a config leaves them out."""

    default_implementation = "dot"

    def __init__(self, tag_set: TagSet, input_dim: int) -> None:
        super().__init__()
        self.tag_set = tag_set
        self.input_dim = input_dim

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def forward(self, encoded: torch.Tensor, pool: CandidatePool) -> torch.Tensor:
        """Turns `encoded` (tokens, input_dim) into the reference (tokens, output_dim)."""
        raise NotImplementedError

    def evidence(
        self, encoded: torch.Tensor, pool: CandidatePool, span: TokenSpan
    ) -> list[TokenSpan]:
        """Gives the other pooled mentions that best explain the span's reference."""
        return []
