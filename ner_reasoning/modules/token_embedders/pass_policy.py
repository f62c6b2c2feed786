"""Defines AMMNHT's policy network, which picks how many passes the memory makes on a sentence."""

from typing import NamedTuple

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

_BASELINE_DECAY = 0.95


class PassChoices(NamedTuple):
    """Each tensor has the shape (sentences,)."""

    passes: torch.Tensor
    log_probabilities: torch.Tensor


class PassPolicy(torch.nn.Module, FromParams):
    """Samples in training and takes the most probable number otherwise.

    `weight` is eq. 14's lambda. `baseline` subtracts a running mean from the reward, and
    `pass_cost` that much for each pass. The paper does neither.
    """

    mean_reward: torch.Tensor

    def __init__(
        self,
        input_dim: int,
        max_passes: int = 5,
        weight: float = 0.1,
        baseline: bool = False,
        pass_cost: float = 0.0,
    ) -> None:
        super().__init__()
        if max_passes < 1:
            raise ConfigurationError(f"max_passes must be at least 1, not {max_passes}")
        self.max_passes = max_passes
        self._weight = weight
        self._baseline = baseline
        self._pass_cost = pass_cost
        self.scorer = torch.nn.Linear(input_dim, max_passes)
        # Uniform at first, as the passes are while pre-training.
        torch.nn.init.zeros_(self.scorer.weight)
        torch.nn.init.zeros_(self.scorer.bias)
        self.register_buffer("mean_reward", torch.zeros(()))
        self.is_pretraining = False

    def forward(self, embedded: torch.Tensor, mask: torch.Tensor) -> PassChoices:
        """Chooses from the embedded characters (batch, width, dim)."""
        # Eq. 5. Detached, since the policy gradient trains W_p and b_p alone.
        state = embedded.detach().masked_fill(~mask[:, :, None], float("-inf")).amax(1)
        log_probabilities = self.scorer(state).float().log_softmax(1)  # eq. 6
        if not self.training:
            actions = log_probabilities.argmax(1)
        elif self.is_pretraining:
            actions = torch.randint(self.max_passes, (len(state),), device=state.device)
        else:
            actions = torch.multinomial(log_probabilities.exp(), 1).squeeze(1)
        chosen = log_probabilities.gather(1, actions[:, None]).squeeze(1)
        return PassChoices(actions + 1, chosen)

    def loss(self, choices: PassChoices, rewards: torch.Tensor) -> torch.Tensor:
        """Minus lambda times eq. 7. While pre-training it is zero, but still in the graph, as
        DistributedDataParallel needs.
        """
        rewards = rewards - self._pass_cost * choices.passes
        advantages = rewards - self.mean_reward if self._baseline else rewards
        self.mean_reward.lerp_(rewards.mean(), 1 - _BASELINE_DECAY)
        weight = 0.0 if self.is_pretraining else self._weight
        return -weight * (choices.log_probabilities * advantages).sum()
