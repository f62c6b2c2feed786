"""Runs AMMNHT's two phases of training inside one `allennlp train`."""

from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback

from ner_reasoning.modules.token_embedders.pass_policy import PassPolicy


@TrainerCallback.register("policy_phases")
class PolicyPhases(TrainerCallback):
    """Trains on J2 with uniformly drawn passes for `pretraining_epochs`, and then on eq. 14.

    The first phase is not validated, so it can neither use up the patience nor become the best.
    """

    def __init__(self, serialization_dir: str, pretraining_epochs: int) -> None:
        super().__init__(serialization_dir)
        self._pretraining_epochs = pretraining_epochs
        self._epochs_completed = 0

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        super().on_start(trainer, **kwargs)
        if trainer._num_epochs <= self._pretraining_epochs:
            raise ConfigurationError(
                f"num_epochs ({trainer._num_epochs}) must exceed pretraining_epochs"
                f" ({self._pretraining_epochs}), or the policy is never trained"
            )
        if not any(isinstance(module, PassPolicy) for module in trainer.model.modules()):
            raise ConfigurationError("`policy_phases` needs a `lexicon_memory` with a `policy`")
        self._set_phase(trainer)

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        self._epochs_completed = epoch + 1
        self._set_phase(trainer)

    def on_batch(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        # Not in `on_epoch`: the trainer reads this flag after it, to save that epoch as the best.
        trainer._should_validate_this_epoch = not self._is_pretraining()
        # The tracker numbers only the epochs that it sees, and `--recover` reports its numbers.
        trainer._metric_tracker._epoch_number = self._epochs_completed

    def state_dict(self) -> dict[str, Any]:
        return {"epochs_completed": self._epochs_completed}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._epochs_completed = state_dict["epochs_completed"]

    def _is_pretraining(self) -> bool:
        return self._epochs_completed < self._pretraining_epochs

    def _set_phase(self, trainer: GradientDescentTrainer) -> None:
        for module in trainer.model.modules():
            if isinstance(module, PassPolicy):
                module.is_pretraining = self._is_pretraining()
