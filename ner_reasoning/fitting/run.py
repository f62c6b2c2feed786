"""AllenNLP's trainer on a config, with progress bars."""

from pathlib import Path
from typing import Any, Optional, TextIO

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.data import DatasetReader
from allennlp.models import Model

from ner_reasoning.fitting.progress import TrainingProgress
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.tagging.progress import bar


def encoder_of(model: Model) -> Optional[PretrainedEncoder]:
    return next((own for own in model.modules() if isinstance(own, PretrainedEncoder)), None)


class Run:
    """Built from `params`, in the folder `work`, where it finds any earlier checkpoint."""

    def __init__(self, params: Params, work: Path) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self._reader = DatasetReader.from_params(params.duplicate()["dataset_reader"])
        prepare_environment(params)
        self._run = TrainModel.from_params(params, serialization_dir=str(work), local_rank=0)
        self.model = self._run.model

    def train(self, screen: TextIO) -> dict[str, Any]:
        """Returns the metrics."""
        encoder, trainer = encoder_of(self.model), self._run.trainer
        is_all_tuned = encoder is not None and encoder.transformer.is_all_tuned
        if encoder and not is_all_tuned:
            self._read_ahead(encoder, screen)
        is_slow = is_all_tuned and trainer.cuda_device.type == "cpu"
        trainer._callbacks.append(TrainingProgress(screen, gives_estimate=is_slow))
        metrics = self._run.run()
        self._run.finish(metrics)
        return metrics

    def backend(self) -> ModelBackend:
        return ModelBackend(self.model.eval(), self._reader)

    def _read_ahead(self, encoder: PretrainedEncoder, screen: TextIO) -> None:
        """Filling the cache is a stage of its own, which keeps training's time left honest."""
        trainer = self._run.trainer
        loaders = [trainer.data_loader, trainer._validation_data_loader]
        loaders += [own] if (own := self._run.evaluation_data_loader) is not None else []
        tokens = sum(len(own["documents"]) for loader in loaders for own in loader.iter_instances())
        with bar("Encoding", tokens, screen) as progress:
            for batch in (batch["documents"] for loader in loaders for batch in loader):
                for group in (group for part in batch.parts for group in part.groups):
                    (pieces,) = (own["pieces"] for own in group.text.values() if "pieces" in own)
                    encoder.read_ahead(pieces)
                    progress.update(int(pieces.any(-1).sum()))
