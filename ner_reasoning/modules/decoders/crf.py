"""Defines a linear-chain CRF over well-formed BMEOS paths."""

import math
from dataclasses import dataclass
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.inference.decoding import lattice
from ner_reasoning.modules.decoders.constraints import Constraints, with_borders
from ner_reasoning.modules.decoders.decoder import Decoding, OnePassDecoder, TagDecoder
from ner_reasoning.modules.decoders.partial import agreement
from ner_reasoning.modules.decoders.torch_lattice import TorchPosterior, viterbi
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, TagSet


@dataclass(frozen=True)
class Marginals:
    """Holds a CRF's confidences, with the scores that they come from."""

    tags: torch.Tensor
    scores: torch.Tensor  # shape: (tokens, tags)
    transitions: torch.Tensor  # shape: (from, to)
    layout: Layout
    temperature: float

    def __call__(self, spans: Spans) -> torch.Tensor:
        arrays = (tensor.cpu().numpy() for tensor in (self.tags, spans.first, spans.last))
        return torch.from_numpy(self.posterior().of_tags(*arrays)).to(self.tags.device)

    def posterior(self) -> lattice.Posterior:
        scores, transitions = self.scores.cpu().numpy(), self.transitions.cpu().numpy()
        steps = lattice.Steps(self.layout.lengths)
        return lattice.Posterior(scores, transitions, steps, self.temperature)


@TagDecoder.register("crf")
class CrfDecoder(OnePassDecoder):
    """Follows AMMNHT eq. 11 to 13. An entity's confidence is its exact marginal probability.

    A CRF that fits its training data is too sure of new text. For the confidences alone, the
    paths' scores are divided by `temperature`.

    From few documents it learns to lean towards O. In training, the gold path must therefore beat
    each other path by `margin` for each token of an entity that the other one tags as O.
    """

    def __init__(
        self,
        tag_set: TagSet,
        input_dim: int,
        reference_dim: int = 0,
        temperature: float = 1.0,
        margin: float = 0.0,
    ) -> None:
        super().__init__(tag_set, input_dim)
        if not 0 < temperature < math.inf:
            raise ConfigurationError(f"temperature must be above 0, not {temperature}")
        if not 0 <= margin < math.inf:
            raise ConfigurationError(f"margin must be 0 or more, not {margin}")
        self.temperature = temperature
        self._margin = margin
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
        confidences = Marginals(tags, *allowed, layout, self.temperature)
        if gold is None:
            return Decoding(tags, None, confidences)
        # Minus eq. 13 or, with partial labels, the same with a sum over the paths that agree.
        rivals = allowed[0]
        if self.training and self._margin:
            rivals = rivals.clone()
            rivals[gold > 0, 0] += self._margin
        loss = self._log_partition(scores, TorchPosterior.of(rivals, allowed[1], layout), layout)
        if (agrees := agreement(gold, self.tag_set, layout)) is None:
            loss = loss - self._path_score(scores, gold, layout)
        else:
            agreeing = TorchPosterior.of(allowed[0] + agrees, allowed[1], layout)
            loss = loss - self._log_partition(scores, agreeing, layout)
        return Decoding(tags, loss.to(self.transitions), confidences)

    def _log_partition(
        self, scores: torch.Tensor, posterior: TorchPosterior, layout: Layout
    ) -> torch.Tensor:
        """Its gradient is the marginals, so autograd is given those and skips the loop."""
        expected = (scores.double() * posterior.tag_marginals()).sum()
        expected = (
            expected + (self.transitions.double() * posterior.transition_counts(layout)).sum()
        )
        return posterior.log_partition + (expected - expected.detach())

    def _path_score(self, scores: torch.Tensor, tags: torch.Tensor, layout: Layout) -> torch.Tensor:
        inner = layout.inner_tokens
        moves = self.transitions.double()[tags[inner - 1], tags[inner]]
        return scores.double().gather(1, tags[:, None]).sum() + moves.sum()
