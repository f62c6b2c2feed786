"""Runs a BiLSTM on padded input."""

import os
from typing import Optional

import torch
from allennlp.modules import Seq2SeqEncoder

# torch's CPU kernel keeps a buffer for each of the last 1,024 shapes, and ours seldom recur. On a
# long document that is gigabytes. It reads this at its first use.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")


@Seq2SeqEncoder.register("fused_bilstm")
class FusedBiLstm(Seq2SeqEncoder):
    """Equals AllenNLP's bidirectional `lstm`, whose PackedSequence rules out the fused kernel.

    Each direction runs forwards on padded rows; for the backward one, each row is reversed within
    its own length. `hidden_size` is per direction, and `dropout` applies between layers.
    """

    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int = 1, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self._input_size = input_size
        self._hidden_size = hidden_size
        sizes = [input_size] + [2 * hidden_size] * (num_layers - 1)
        self.forwards = torch.nn.ModuleList(torch.nn.LSTM(size, hidden_size) for size in sizes)
        self.backwards = torch.nn.ModuleList(torch.nn.LSTM(size, hidden_size) for size in sizes)
        self.dropout = torch.nn.Dropout(dropout)

    def get_input_dim(self) -> int:
        return self._input_size

    def get_output_dim(self) -> int:
        return 2 * self._hidden_size

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: torch.Tensor, mask: Optional[torch.Tensor] = None) -> torch.Tensor:
        batch, width, _ = inputs.shape
        if mask is None:
            mask = inputs.new_ones(batch, width, dtype=torch.bool)
        positions = torch.arange(width, device=inputs.device)[:, None]
        mirrored = torch.where(mask.t(), mask.sum(1) - 1 - positions, positions)
        reverse = (mirrored * batch + torch.arange(batch, device=inputs.device)).flatten()

        def flip(states: torch.Tensor) -> torch.Tensor:
            return states.flatten(0, 1).index_select(0, reverse).view(width, batch, -1)

        states = inputs.transpose(0, 1).contiguous()  # shape: (width, batch, dim), the kernel's own
        for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if layer else states
            states = torch.cat([ahead(states)[0], flip(back(flip(states))[0])], dim=2)
        return states.mul_(mask.t().unsqueeze(2)).transpose(0, 1)
