"""Keeps an encoder's frozen weights out of each epoch's checkpoint."""

from pathlib import Path
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback

from ner_reasoning.files.saving import replacing
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.training.checkpointer import is_whole


@TrainerCallback.register("frozen_weights")
class FrozenWeights(TrainerCallback):
    """They are written once, into best.th, when training ends."""

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        for encoder in _encoders(trainer).values():
            # If a base brought them, `--recover` would have nowhere else to find them.
            encoder.saves_frozen_weights = not encoder.is_built_with_weights

    def on_end(self, trainer: GradientDescentTrainer, is_primary: bool = True, **_: Any) -> None:
        frozen = {}
        for name, encoder in _encoders(trainer).items():
            encoder.saves_frozen_weights = True
            frozen.update(
                {k: w.half().cpu() for k, w in encoder.frozen_weights(f"{name}.").items()}
            )
        best = Path(self.serialization_dir, "best.th")
        if frozen and is_primary and is_whole(best):
            with replacing(best) as file:
                torch.save({**torch.load(best, map_location="cpu"), **frozen}, file)


def _encoders(trainer: GradientDescentTrainer) -> dict[str, PretrainedEncoder]:
    modules = trainer.model.named_modules()
    return {name: module for name, module in modules if isinstance(module, PretrainedEncoder)}
