"""A linear-chain CRF over well-formed BMEOS paths."""

import math
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.decoders.constraints import Constraints, with_borders
from ner_reasoning.modules.decoders.decoder import Decoding, OnePassDecoder, TagDecoder
from ner_reasoning.modules.decoders.lattice import Posterior, viterbi
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, TagSet


@TagDecoder.register("crf")
class CrfDecoder(OnePassDecoder):
    """AMMNHT eq. 11 to 13. An entity's confidence is its exact marginal probability.

    A CRF that fits its training data is too sure of new text. For the confidences alone, the
    paths' scores are divided by `temperature`.
    """

    def __init__(
        self, tag_set: TagSet, input_dim: int, reference_dim: int = 0, temperature: float = 1.0
    ) -> None:
        super().__init__(tag_set, input_dim)
        if not 0 < temperature < math.inf:
            raise ConfigurationError(f"temperature must be above 0, not {temperature}")
        self.temperature = temperature
        size = len(tag_set)
        self.emission = torch.nn.Linear(input_dim, size)
        self.transitions = torch.nn.Parameter(torch.zeros(size, size))
        self.start = torch.nn.Parameter(torch.zeros(size))
        self.end = torch.nn.Parameter(torch.zeros(size))
        self.constraints = Constraints(tag_set)
        if reference_dim:
            # Zero, so that a later pass starts out as good as the first.
            self.reference_weight = torch.nn.Parameter(torch.zeros(reference_dim, size))

    def prepare(self, encoded: torch.Tensor, layout: Layout) -> torch.Tensor:
        return self.emission(encoded)  # shape: (tokens, tags)

    def decode(
        self,
        prepared: torch.Tensor,
        layout: Layout,
        reference: Optional[torch.Tensor] = None,
        gold: Optional[torch.Tensor] = None,
    ) -> Decoding:
        if reference is not None:
            prepared = prepared + reference @ self.reference_weight
        # The transitions' type is float32 under mixed precision too.
        scores = with_borders(prepared.to(self.transitions), self.start, self.end, layout)
        allowed = (
            with_borders(scores.detach(), self.constraints.start, self.constraints.end, layout),
            self.transitions.detach() + self.constraints.transitions,
        )
        tags = viterbi(*allowed, layout)
        posterior = None if gold is None else Posterior.of(*allowed, layout)

        def confidences(spans: Spans) -> torch.Tensor:
            if posterior is not None and self.temperature == 1:
                return posterior.span_marginals(tags, spans)
            emissions, transitions = (own / self.temperature for own in allowed)
            return Posterior.of(emissions, transitions, layout).span_marginals(tags, spans)

        if gold is None or posterior is None:
            return Decoding(tags, None, confidences)
        return Decoding(tags, self._loss(scores, posterior, gold, layout), confidences)

    def _loss(
        self, scores: torch.Tensor, posterior: Posterior, gold: torch.Tensor, layout: Layout
    ) -> torch.Tensor:
        """Minus eq. 13. The partition function's gradient is the marginals, so autograd is given
        those and need not follow the loop.
        """
        scores, transitions = scores.double(), self.transitions.double()
        expected = (scores * posterior.tag_marginals()).sum()
        expected = expected + (transitions * posterior.transition_counts(layout)).sum()
        log_partition = posterior.log_partition + (expected - expected.detach())
        inner = layout.inner_tokens
        gold_score = scores.gather(1, gold[:, None]).sum()
        gold_score = gold_score + transitions[gold[inner - 1], gold[inner]].sum()
        return (log_partition - gold_score).to(self.transitions)
