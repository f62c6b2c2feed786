"""Defines the model's dropout."""

import torch


class UniformDropout(torch.nn.Dropout):
    """Makes its mask from uniform numbers. On AMD's processors, the Bernoulli numbers of torch's
    own take four times as long, which is a tenth of a training step.
    """

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not (self.training and 0 < self.p < 1) or input.is_cuda:
            return super().forward(input)
        return input * torch.rand_like(input).gt_(self.p).div_(1 - self.p)
