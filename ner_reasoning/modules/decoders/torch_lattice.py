"""Runs Viterbi and forward-backward on all sentences of a batch, in one loop over positions.

They serve training. Confidences come from the same lattice in NumPy, in inference/decoding/.
"""

from itertools import pairwise
from typing import NamedTuple

import torch

from ner_reasoning.inference.decoding.lattice import LOWEST_SCORE
from ner_reasoning.modules.layout import Layout


@torch.no_grad()
def viterbi(scores: torch.Tensor, transitions: torch.Tensor, layout: Layout) -> torch.Tensor:
    """Gives the best tags (tokens,), from `scores` (tokens, tags) and `transitions` (from, to).

    The scores of a sentence's first and last token include those of starting and ending.
    """
    steps = layout.steps
    best = scores.index_select(0, steps.order).split(steps.sizes)
    # Tags lead in memory, so that the maximum runs over whole vectors of sentences.
    by_tag = [step.t().contiguous() for step in best]  # Each has the shape (tags, sentences).
    ahead = transitions.unsqueeze(2)
    for before, step in pairwise(by_tag):
        step += (before[:, None, : step.size(1)] + ahead).amax(0)
    # Finding each argmax again on the way back is cheaper than keeping all of them.
    path = [by_tag[-1].argmax(0)]
    for step in reversed(by_tag[:-1]):
        step[:, : len(path[-1])] += transitions.index_select(1, path[-1])
        path.append(step.argmax(0))
    return torch.cat(path[::-1])[steps.inverse]


class TorchPosterior(NamedTuple):
    """Holds the forward-backward algorithm's results, as probabilities scaled at each token.

    Scaled sums need a matrix product a step, where log-sums need (tags x tags) exponentials.
    """

    forward: torch.Tensor  # shape: (tokens, tags); sums to 1 at each token
    backward: torch.Tensor  # shape: (tokens, tags); forward * backward is the marginal
    emissions: torch.Tensor  # shape: (tokens, tags); exp(score) over the token's scale
    transitions: torch.Tensor  # shape: (from, to); exp(score)
    log_partition: torch.Tensor  # It is summed over the sentences.

    @classmethod
    @torch.no_grad()
    def of(
        cls, scores: torch.Tensor, transitions: torch.Tensor, layout: Layout
    ) -> "TorchPosterior":
        steps = layout.steps
        scores = scores.index_select(0, steps.order).double()
        peaks = scores.amax(1, keepdim=True)
        emissions = (scores - peaks).clamp_(min=LOWEST_SCORE).exp_().masked_fill_(scores.isinf(), 0)
        transitions = transitions.double().exp()

        forward, scales = emissions.clone(), []
        before = None
        for step in forward.split(steps.sizes):
            if before is not None:
                step *= before[: len(step)] @ transitions
            scales.append(step.sum(1, keepdim=True))
            before = step.div_(scales[-1])
        scale = torch.cat(scales)
        emissions /= scale

        backward = torch.ones_like(forward)
        betas, weights = backward.split(steps.sizes), emissions.split(steps.sizes)
        reverse = transitions.t().contiguous()
        for position in range(len(betas) - 1, 0, -1):
            ahead = betas[position] * weights[position]
            torch.mm(ahead, reverse, out=betas[position - 1][: len(ahead)])

        flat = (x.index_select(0, steps.inverse) for x in (forward, backward, emissions))
        return cls(*flat, transitions, (scale.log() + peaks).sum())  # type: ignore[call-arg]

    def tag_marginals(self) -> torch.Tensor:
        return self.forward * self.backward  # shape: (tokens, tags)

    def transition_counts(self, layout: Layout) -> torch.Tensor:
        """Says how often each transition is expected to be taken, of the shape (from, to)."""
        inner = layout.inner_tokens
        ahead = (self.emissions * self.backward).index_select(0, inner)
        return (self.forward.index_select(0, inner - 1).t() @ ahead) * self.transitions
