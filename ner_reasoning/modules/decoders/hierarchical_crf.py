"""Defines AMMNHT's hierarchical tagging layer."""

import torch

from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.decoder import TagDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.seq2seq_encoders.tag_lstm import TagLstm
from ner_reasoning.modules.tag_set import TagSet


@TagDecoder.register("hierarchical_crf")
class HierarchicalCrfDecoder(CrfDecoder):
    """Runs a CRF on the encoder's output and that of a TLSTM and T-Attention (eq. 9 to 11).

    The arguments are those of `tag_lstm` and `crf`; the tag vector has one value a tag.
    """

    def __init__(
        self,
        tag_set: TagSet,
        input_dim: int,
        reference_dim: int = 0,
        hidden_size: int = 100,
        attention_dim: int = 100,
        attention: str = "sentence",
        temperature: float = 1.0,
    ) -> None:
        tag_lstm = TagLstm(input_dim, hidden_size, len(tag_set), attention_dim, attention)
        super().__init__(tag_set, tag_lstm.get_output_dim(), reference_dim, temperature)
        self.input_dim = input_dim
        self.tag_lstm = tag_lstm

    def prepare(self, encoded: torch.Tensor, layout: Layout) -> torch.Tensor:
        # Eq. 11's product with [h : r], in two halves, which spares copying h.
        direct, attended = self.emission.weight.split(
            [self.input_dim, self.emission.in_features - self.input_dim], dim=1
        )
        groups = zip(layout.pad(encoded), layout.masks, strict=True)
        scores = [
            group @ direct.t() + self.tag_lstm.attend(group, mask) @ attended.t()
            for group, mask in groups
        ]
        return layout.unpad(scores) + self.emission.bias
