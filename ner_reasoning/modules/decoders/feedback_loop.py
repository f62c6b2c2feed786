"""Runs the loop of an LSTM that is fed its own softmax, which no fused kernel offers.

Its backward pass is written out: autograd would add a whole weight gradient at every position,
where one matrix product over all the tokens does.
"""

from typing import Any, NamedTuple, Optional

import torch


class _Step(NamedTuple):
    """Holds what the backward pass needs. Each tensor has one row for each running sentence."""

    inputs: torch.Tensor  # These are the previous hidden state and distribution, and the reference.
    gates: torch.Tensor  # These are input, forget, output and candidate, after their activations.
    previous_cell: torch.Tensor
    squashed_cell: torch.Tensor
    hidden: torch.Tensor
    distribution: torch.Tensor


def run_feedback_loop(
    projected: torch.Tensor,
    reference: torch.Tensor,
    weight: torch.Tensor,
    output: torch.nn.Linear,
    sizes: list[int],
) -> torch.Tensor:
    """Gives the logits (tokens, tags). Tokens are in the order of the steps, `sizes` to a step.

    `projected` (tokens, 4 * hidden) is the input's share of the gates. `weight` (hidden + tags +
    reference_dim, 4 * hidden) gives the share of the previous step and of `reference`.
    """
    tensors = (projected.to(weight), reference.to(weight), weight, output.weight, output.bias)
    with torch.autocast(weight.device.type, enabled=False):
        if torch.is_grad_enabled():
            return _FeedbackLoop.apply(sizes, *tensors)
        return _forward(sizes, *tensors, record=None)


def _forward(
    sizes: list[int],
    projected: torch.Tensor,
    reference: torch.Tensor,
    weight: torch.Tensor,
    output_weight: torch.Tensor,
    output_bias: torch.Tensor,
    record: Optional[list[_Step]],
) -> torch.Tensor:
    num_tags, dim = output_weight.shape
    weight, output_weight = weight.contiguous(), output_weight.t().contiguous()
    hidden = cell = projected.new_zeros(sizes[0], dim)
    distribution = projected.new_zeros(sizes[0], num_tags)
    logits = []
    for size, given, extra in zip(
        sizes, projected.split(sizes), reference.split(sizes), strict=True
    ):
        inputs = torch.cat([hidden[:size], distribution[:size], extra], dim=1)
        gates = torch.addmm(given, inputs, weight)
        # tanh(x) is 2 sigmoid(2x) - 1, so that one sigmoid serves all four gates.
        input_gate, forget_gate, output_gate, candidate = gates.split(dim, dim=1)
        candidate.mul_(2)
        gates.sigmoid_()
        candidate.mul_(2).sub_(1)
        previous_cell = cell[:size]
        cell = (forget_gate * previous_cell).addcmul_(input_gate, candidate)
        squashed = (2 * cell).sigmoid_().mul_(2).sub_(1)
        hidden = output_gate * squashed
        logits.append(torch.addmm(output_bias, hidden, output_weight))
        distribution = logits[-1].softmax(1)
        if record is not None:
            record.append(_Step(inputs, gates, previous_cell, squashed, hidden, distribution))
    return torch.cat(logits)


class _FeedbackLoop(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, sizes: list[int], *tensors: torch.Tensor) -> torch.Tensor:
        projected, reference, weight, output_weight, output_bias = tensors
        ctx.sizes, ctx.steps = sizes, []
        ctx.save_for_backward(weight, output_weight)
        return _forward(sizes, projected, reference, weight, output_weight, output_bias, ctx.steps)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, d_logits: torch.Tensor) -> tuple[Optional[torch.Tensor], ...]:
        weight, output_weight = ctx.saved_tensors
        num_tags, dim = output_weight.shape
        every = _Step(*(torch.cat(column) for column in zip(*ctx.steps, strict=True)))

        # All that does not depend on later steps is computed for every token at once.
        input_gate, forget_gate, output_gate, candidate = every.gates.split(dim, dim=1)
        d_gates = torch.stack(  # shape: (tokens, 4, dim); as yet each gate's local derivative
            [
                candidate * input_gate * (1 - input_gate),
                every.previous_cell * forget_gate * (1 - forget_gate),
                every.squashed_cell * output_gate * (1 - output_gate),
                input_gate * (1 - candidate.square()),
            ],
            dim=1,
        )
        hidden_to_cell = output_gate * (1 - every.squashed_cell.square())
        d_logits = d_logits.clone()
        recurrent = weight[: dim + num_tags].t().contiguous()

        d_later, d_later_cell = d_gates.new_zeros(0, dim + num_tags), d_gates.new_zeros(0, dim)
        columns = (d_logits, d_gates, hidden_to_cell, forget_gate, every.distribution)
        steps = zip(*(reversed(column.split(ctx.sizes)) for column in columns), strict=True)
        for d_step_logits, d_step_gates, to_cell, forget, distribution in steps:
            going_on = len(d_later)  # So many sentences have a later step.
            weighted = d_later[:, dim:] * distribution[:going_on]
            weighted.addcmul_(distribution[:going_on], weighted.sum(1, keepdim=True), value=-1)
            d_step_logits[:going_on].add_(weighted)
            d_hidden = d_step_logits @ output_weight
            d_hidden[:going_on].add_(d_later[:, :dim])
            d_cell = d_hidden * to_cell
            d_cell[:going_on].add_(d_later_cell)
            d_step_gates.mul_(torch.stack([d_cell, d_cell, d_hidden, d_cell], dim=1))
            d_later, d_later_cell = d_step_gates.flatten(1) @ recurrent, d_cell * forget

        d_projected = d_gates.flatten(1)
        d_reference = d_projected @ weight[dim + num_tags :].t()
        d_weight, d_output_weight = every.inputs.t() @ d_projected, d_logits.t() @ every.hidden
        return None, d_projected, d_reference, d_weight, d_output_weight, d_logits.sum(0)
