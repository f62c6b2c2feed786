"""Keeps the last epoch, where dev is too small to choose one."""

from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback


@TrainerCallback.register("last_epoch")
class LastEpoch(TrainerCallback):
    """Validates only the last epoch. The stock `should_validate_callback` can skip that one too,
    after `--recover`.
    """

    def on_batch(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        trainer._should_validate_this_epoch = trainer._epochs_completed == trainer._num_epochs - 1
        trainer._metric_tracker._epoch_number = trainer._epochs_completed
