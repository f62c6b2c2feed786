"""Defines a linear-chain CRF over well-formed BMEOS paths."""

import math
from dataclasses import dataclass
from typing import Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.inference.decoding.lattice import Posterior, Steps, viterbi
from ner_reasoning.modules.decoders.constraints import Constraints, with_borders
from ner_reasoning.modules.decoders.decoder import Decoding, OnePassDecoder, TagDecoder
from ner_reasoning.modules.decoders.partial import agreement
from ner_reasoning.modules.decoders.teaching import taught_expectations
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, TagSet


@dataclass(frozen=True)
class Marginals:
    """Holds a CRF's confidences, with the scores that they come from."""

    tags: np.ndarray
    scores: np.ndarray  # shape: (tokens, tags)
    transitions: np.ndarray  # shape: (from, to)
    steps: Steps
    temperature: float

    def __call__(self, spans: Spans) -> torch.Tensor:
        first, last = spans.first.cpu().numpy(), spans.last.cpu().numpy()
        confidences = self.posterior().of_tags(self.tags, first, last)
        return torch.from_numpy(confidences).to(spans.first.device)

    def posterior(self) -> Posterior:
        return Posterior(self.scores, self.transitions, self.steps, self.temperature)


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
        allowed, transitions = self.constraints(scores, self.transitions, layout)
        steps = layout.lattice_steps
        best = viterbi(allowed, transitions, steps)
        tags = torch.from_numpy(best).to(scores.device)
        confidences = Marginals(best, allowed, transitions, steps, self.temperature)
        if gold is None:
            return Decoding(tags, None, confidences)
        # Minus eq. 13 or, with partial labels, the same with a sum over the paths that agree.
        rivals = allowed
        if self.training and self._margin:
            rivals = rivals.copy()
            rivals[gold.cpu().numpy() > 0, 0] += self._margin
        loss = self._log_partition(scores, Posterior(rivals, transitions, steps), layout)
        if (agrees := agreement(gold.cpu(), self.tag_set, layout)) is not None:
            agreeing = Posterior(allowed + agrees.numpy(), transitions, steps)
            loss = loss - self._log_partition(scores, agreeing, layout)
        elif taught := taught_expectations(self.tag_set, layout):
            loss = loss - self._expected_score(scores, *taught)  # That makes it a cross-entropy.
        else:
            loss = loss - self._path_score(scores, gold, layout)
        return Decoding(tags, loss.to(self.transitions), confidences)

    def _log_partition(
        self, scores: torch.Tensor, posterior: Posterior, layout: Layout
    ) -> torch.Tensor:
        """Its gradient is the marginals, so autograd is given those and skips the loop."""
        counts = posterior.transition_counts(layout.inner_tokens)
        expected = self._expected_score(scores, posterior.tag_marginals(), counts)
        return posterior.log_partition + (expected - expected.detach())

    def _expected_score(
        self, scores: torch.Tensor, marginals: np.ndarray, counts: np.ndarray
    ) -> torch.Tensor:
        """Takes each tag's probability (tokens, tags), and each transition's count (from, to)."""
        of_tags = scores * torch.from_numpy(marginals).to(scores.device)
        of_transitions = self.transitions * torch.from_numpy(counts).to(scores.device)
        return of_tags.sum() + of_transitions.sum()

    def _path_score(self, scores: torch.Tensor, tags: torch.Tensor, layout: Layout) -> torch.Tensor:
        inner = torch.from_numpy(layout.inner_tokens).to(tags.device)
        moves = self.transitions.double()[tags[inner - 1], tags[inner]]
        return scores.double().gather(1, tags[:, None]).sum() + moves.sum()
