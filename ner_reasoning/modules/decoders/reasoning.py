"""Defines NE-Reasoner's layers, which decode, pool the entities found, and decode again."""

from typing import Optional, cast

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.decoders.decoder import Decoding, OnePassDecoder, TagDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.reasoners import CandidatePool, Reasoner
from ner_reasoning.modules.reasoners.dot import DotReasoner
from ner_reasoning.modules.tag_set import TagSet


@TagDecoder.register("reasoning")
class ReasoningDecoder(TagDecoder):
    """Runs `decoder` `passes` times. Each later pass consults the entities of the one before.

    `loss` is "last" (eq. 11) or "all" (eq. 10). A pool holds at most `max_pool_size` entities.
    """

    def __init__(
        self,
        tag_set: TagSet,
        input_dim: int,
        decoder: Lazy[TagDecoder],
        reasoner: Lazy[Reasoner] = Lazy(DotReasoner),  # noqa: B008
        passes: int = 2,
        share_weights: bool = True,
        loss: str = "all",
        max_pool_size: int = 256,
    ) -> None:
        super().__init__(tag_set, input_dim)
        if passes < 1 or max_pool_size < 1:
            raise ConfigurationError("passes and max_pool_size must be at least 1")
        if loss not in ("last", "all"):
            raise ConfigurationError(f'loss must be "last" or "all", not {loss!r}')
        if loss == "last" and not share_weights:
            raise ConfigurationError('with separate weights, only loss "all" trains every pass')
        self.passes = passes
        self._loss = loss
        self._max_pool_size = max_pool_size
        self.reasoner = reasoner.construct(tag_set=tag_set, input_dim=input_dim)
        # The first pass has no reference, so its own decoder has no weights for one.
        dims = [0] + [self.reasoner.get_output_dim()] * (passes - 1)
        self.decoders = torch.nn.ModuleList(
            decoder.construct(tag_set=tag_set, input_dim=input_dim, reference_dim=dim)
            for dim in (dims[-1:] if share_weights else dims)
        )
        if not isinstance(self.decoders[0], OnePassDecoder):
            raise ConfigurationError("`reasoning` wraps a one-pass decoder, such as lstm or crf")

    def forward(
        self, encoded: torch.Tensor, layout: Layout, gold: Optional[torch.Tensor] = None
    ) -> list[Decoding]:
        decodings: list[Decoding] = []
        reference = None
        for number in range(self.passes):
            if number < len(self.decoders):
                decoder = cast(OnePassDecoder, self.decoders[number])
                prepared = decoder.prepare(encoded, layout)
            is_supervised = self._loss == "all" or number == self.passes - 1
            with torch.set_grad_enabled(torch.is_grad_enabled() and is_supervised):
                if decodings:
                    reference = self.reasoner(encoded, self.pool(decodings[-1], layout))
                    self._check_width(reference)
                supervision = gold if is_supervised else None
                decoding = decoder.decode(prepared, layout, reference, supervision)
                decodings.append(decoder.checked(decoding, layout))
        return decodings

    def _check_width(self, reference: torch.Tensor) -> None:
        if reference.size(-1) != self.reasoner.get_output_dim():
            raise ConfigurationError(
                f"the reasoner {type(self.reasoner).__name__} gives {reference.size(-1)} values a"
                f" token, but the decoder {type(self.decoders[-1]).__name__} was built for its"
                f" get_output_dim() of {self.reasoner.get_output_dim()}"
            )

    def pool(self, decoding: Decoding, layout: Layout) -> CandidatePool:
        return CandidatePool(self.tag_set.decode(decoding.tags), layout, self._max_pool_size)
