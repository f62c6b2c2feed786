"""Defines AMMNHT's first tagging module and its attention."""

import math
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn.util import masked_softmax

# Positions that attend at once, so that memory stays linear in a long sentence.
_QUERY_BLOCK = 256


@Seq2SeqEncoder.register("tag_lstm")
class TagLstm(Seq2SeqEncoder):
    """Runs the TLSTM (eq. 9) and T-Attention (eq. 10), and appends `r` to the input.

    `attention` "sentence" gives one `r` for all positions, as eq. 10 is printed. With "position",
    a query from each position takes the place of the context vector u_d.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_size: int = 100,
        tag_dim: int = 20,
        attention_dim: int = 100,
        attention: str = "sentence",
    ) -> None:
        super().__init__()
        if attention not in ("sentence", "position"):
            raise ConfigurationError(f'attention is "sentence" or "position", not {attention!r}')
        self._input_dim = input_dim
        self._state_dim = hidden_size + tag_dim
        self._per_position = attention == "position"
        # The gates are in torch's order: input, forget, candidate, output.
        self.from_input = torch.nn.Linear(input_dim, 4 * hidden_size)
        self.from_hidden = torch.nn.Linear(hidden_size, 4 * hidden_size, bias=False)
        self.from_tag = torch.nn.Linear(tag_dim, 4 * hidden_size, bias=False)
        self.to_tag = torch.nn.Linear(hidden_size, tag_dim)
        self.key = torch.nn.Linear(self._state_dim, attention_dim)
        if self._per_position:
            self.query = torch.nn.Linear(self._state_dim, attention_dim)
        else:
            self.context = torch.nn.Parameter(torch.randn(attention_dim) / math.sqrt(attention_dim))

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return self._input_dim + self._state_dim

    def is_bidirectional(self) -> bool:
        return True  # The attention looks both ways.

    def forward(self, inputs: torch.Tensor, mask: Optional[torch.Tensor] = None) -> torch.Tensor:
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        attended = self.attend(inputs, mask).expand(-1, inputs.size(1), -1)
        return torch.cat([inputs, attended], dim=2)

    def attend(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Gives eq. 10's `r`, of the shape (batch, width or 1, hidden_size + tag_dim)."""
        hidden = self._hidden_states(inputs)
        states = torch.cat([hidden, self.to_tag(hidden)], dim=2)
        keys = self.key(states).tanh().transpose(1, 2)  # shape: (batch, attention_dim, width)
        if self._per_position:
            queries = self.query(states) / math.sqrt(keys.size(1))
        else:
            queries = self.context.expand(len(inputs), 1, -1)
        blocks = [
            masked_softmax(block @ keys, mask, memory_efficient=True) @ states
            for block in queries.split(_QUERY_BLOCK, dim=1)
        ]
        return torch.cat(blocks, dim=1).tanh()

    def _hidden_states(self, inputs: torch.Tensor) -> torch.Tensor:
        """Follows eq. 9. The fed-back tag vector is linear in the previous state, so it folds into
        the recurrent weights for the fused kernel. The first tag vector is the bias b_td.
        """
        weights = [
            self.from_input.weight,
            self.from_hidden.weight + self.from_tag.weight @ self.to_tag.weight,
            self.from_input.bias,
            self.from_tag(self.to_tag.bias).to(self.from_input.bias),
        ]
        zeros = inputs.new_zeros(1, len(inputs), self.to_tag.in_features)
        hidden, _, _ = torch.lstm(
            inputs,
            (zeros, zeros),
            weights,
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=torch.is_grad_enabled(),
            bidirectional=False,
            batch_first=True,
        )
        return hidden
