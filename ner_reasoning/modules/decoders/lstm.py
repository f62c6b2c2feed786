"""Defines NE-Reasoner's LSTM decoder."""

from typing import Optional

import torch

from ner_reasoning.inference.decoding.lattice import viterbi
from ner_reasoning.modules.decoders.constraints import Constraints
from ner_reasoning.modules.decoders.decoder import Decoding, OnePassDecoder, TagDecoder
from ner_reasoning.modules.decoders.feedback_loop import run_feedback_loop
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, TagSet


@TagDecoder.register("lstm")
class LstmDecoder(OnePassDecoder):
    """Runs an LSTM that is fed its own previous tag distribution (eq. 3; with a reference, eq. 9).

    The tags are each token's most probable one or, where those are ill-formed, the most probable
    well-formed sequence. An entity's confidence is the product of its tags' probabilities.
    """

    def __init__(
        self,
        tag_set: TagSet,
        input_dim: int,
        reference_dim: int = 0,
        hidden_size: Optional[int] = None,
    ) -> None:
        super().__init__(tag_set, input_dim)
        size = len(tag_set)
        hidden_size = hidden_size or input_dim + size  # In Table 1, 273 is 256 + 17.
        # The gates' order is input, forget, output, candidate.
        self.from_input = torch.nn.Linear(input_dim, 4 * hidden_size)
        self.from_previous = torch.nn.Linear(hidden_size + size, 4 * hidden_size, bias=False)
        self.output = torch.nn.Linear(hidden_size, size)
        self.constraints = Constraints(tag_set)
        if reference_dim:
            # Zero, so that a later pass starts out as good as the first.
            self.reference_weight = torch.nn.Parameter(torch.zeros(reference_dim, 4 * hidden_size))

    def prepare(self, encoded: torch.Tensor, layout: Layout) -> torch.Tensor:
        # shape: (tokens, 4 * hidden_size), in the order of the steps
        return self.from_input(encoded.index_select(0, layout.steps.order))

    def decode(
        self,
        prepared: torch.Tensor,
        layout: Layout,
        reference: Optional[torch.Tensor] = None,
        gold: Optional[torch.Tensor] = None,
    ) -> Decoding:
        steps = layout.steps
        weight = self.from_previous.weight.t()
        if reference is None:
            reference = weight.new_zeros(len(prepared), 0)
        else:
            reference = reference.index_select(0, steps.order)
            weight = torch.cat([weight, self.reference_weight])
        logits = run_feedback_loop(prepared, reference, weight, self.output, steps.sizes)
        scores = logits.index_select(0, steps.inverse).log_softmax(1)  # shape: (tokens, tags)

        allowed, transitions = self.constraints(scores, 0.0, layout)
        best = viterbi(allowed, transitions, layout.lattice_steps)
        tags = torch.from_numpy(best).to(scores.device)

        def confidences(spans: Spans) -> torch.Tensor:
            chosen = scores.detach().gather(1, tags[:, None]).squeeze(1)
            # In float32 a running sum would make a confidence depend on what precedes it.
            running = torch.nn.functional.pad(chosen.double().cumsum(0), (1, 0))
            return (running[spans.last + 1] - running[spans.first]).exp()

        loss = None if gold is None else -scores.gather(1, gold[:, None]).sum()  # eq. 11
        return Decoding(tags, loss, confidences)
