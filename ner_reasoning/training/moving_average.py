"""Averages weights in a way that goes on after `--recover`."""

from typing import Any

from allennlp.training.moving_average import ExponentialMovingAverage, MovingAverage


@MovingAverage.register("kill_safe")
class KillSafeMovingAverage(ExponentialMovingAverage):
    """The stock `exponential` takes its parameters from the checkpoint, and from then on averages
    those copies instead of the model's own. This one saves and restores only the averages.
    """

    def state_dict(self) -> dict[str, Any]:
        return {"shadows": self._shadows}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for name, average in self._shadows.items():
            average.copy_(state_dict["shadows"][name])
