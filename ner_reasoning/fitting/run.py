"""AllenNLP's trainer on a config, and the archive of what it trained."""

import json
from pathlib import Path
from typing import Any, Optional, TextIO

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.util import prepare_environment
from allennlp.data import DatasetReader
from allennlp.models.archival import CONFIG_NAME, archive_model

from ner_reasoning.corpus.saving import write_file
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.fitting.progress import TrainingProgress
from ner_reasoning.labelling.seen import SEEN
from ner_reasoning.models.growing import grow_into
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder, encoder_of
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.tagging.progress import bar


class Run:
    """A model in training. It goes on from any checkpoint in the folder `work`."""

    def __init__(
        self, config: Path, dataset: Dataset, work: Path, earlier: Optional[EarlierModel] = None
    ) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self._work = work
        params = Params.from_file(config)
        if earlier:
            earlier.extend_vocabulary(dataset.train)
            earlier.model.vocab.save_to_files(work / "earlier")
            params["vocabulary"] = {"type": "from_files", "directory": str(work / "earlier")}
        self._settings = params.duplicate().as_dict(quiet=True)
        self._reader = DatasetReader.from_params(params.duplicate()["dataset_reader"])
        prepare_environment(params)
        self._job = TrainModel.from_params(params, serialization_dir=str(work), local_rank=0)
        self.model, self.trainer = self._job.model, self._job.trainer
        if earlier:
            grow_into(earlier.model, self.model)

    def train(self, screen: TextIO) -> dict[str, Any]:
        """Returns AllenNLP's metrics."""
        encoder = encoder_of(self.model)
        is_all_tuned = encoder is not None and encoder.transformer.is_all_tuned
        if encoder and not is_all_tuned:
            self._fill_cache(encoder, screen)
        is_slow = is_all_tuned and self.trainer.cuda_device.type == "cpu"
        self.trainer._callbacks.append(TrainingProgress(screen, gives_estimate=is_slow))
        metrics = self._job.run()
        self._job.finish(metrics)
        return metrics

    def backend(self) -> ModelBackend:
        return ModelBackend(self.model.eval(), self._reader)

    def archive(self, path: Path, temperature: float) -> None:
        model = self._settings["model"]
        decoder = _with_temperature(model.get("decoder", "crf"), temperature)
        settings = {**self._settings, "model": {**model, "decoder": decoder}}
        write_file(self._work / CONFIG_NAME, [json.dumps(settings, indent=2)])
        Meta.new().to_file(self._work / META_NAME)
        Path(archive_model(self._work, include_in_archive=[SEEN])).replace(path)

    def _fill_cache(self, encoder: PretrainedEncoder, screen: TextIO) -> None:
        """As a stage of its own, this keeps the estimate of training's time honest."""
        loaders = [
            self.trainer.data_loader,
            self.trainer._validation_data_loader,
            self._job.evaluation_data_loader,
        ]
        loaders = [loader for loader in loaders if loader is not None]
        instances = (instance for loader in loaders for instance in loader.iter_instances())
        tokens = sum(len(instance["documents"]) for instance in instances)
        with bar("Encoding", tokens, screen) as progress:
            for batch in (batch["documents"] for loader in loaders for batch in loader):
                for group in (group for chunk in batch.chunks for group in chunk.groups):
                    (pieces,) = (ids["pieces"] for ids in group.text.values() if "pieces" in ids)
                    encoder.read_ahead(pieces)
                    progress.update(int(pieces.any(-1).sum()))


def _with_temperature(decoder: Any, temperature: float) -> dict[str, Any]:
    if isinstance(decoder, dict) and decoder["type"] == "reasoning":
        return {**decoder, "decoder": _with_temperature(decoder["decoder"], temperature)}
    return {"type": "crf", "temperature": temperature}
