"""AllenNLP's trainer on a recipe and a dataset. One `fit` has several runs, over one encoder."""

import tempfile
from pathlib import Path
from typing import Any, Optional, TextIO

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.data import DatasetReader

from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.dataset import Dataset, count_tokens
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.fitting.progress import TrainingProgress
from ner_reasoning.fitting.recipe import Recipe
from ner_reasoning.inference.tagging.progress import bar
from ner_reasoning.models.transfer import grow_into
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder, encoder_of
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.predictors.base_model import BaseModel
from ner_reasoning.text.document import Document


class Run:
    """A model in training. It goes on from any checkpoint in the folder `work`."""

    def __init__(self, params: Params, work: Path) -> None:
        self.work = work
        self._reader = DatasetReader.from_params(params.duplicate()["dataset_reader"])
        prepare_environment(params)
        self._job = TrainModel.from_params(params, serialization_dir=str(work), local_rank=0)
        self.model, self.trainer = self._job.model, self._job.trainer

    def train(self, screen: Optional[TextIO] = None) -> dict[str, Any]:
        """Returns AllenNLP's metrics. With a `screen`, it shows its progress."""
        if screen:
            encoder = encoder_of(self.model)
            is_all_tuned = encoder is not None and encoder.transformer.is_all_tuned
            is_slow = is_all_tuned and self.trainer.cuda_device.type == "cpu"
            self.trainer._callbacks.append(TrainingProgress(screen, gives_estimate=is_slow))
        return self._job.run()

    def backend(self) -> ModelBackend:
        return ModelBackend(self.model.eval(), self._reader)

    def encode(self, held_out: list[Document], screen: TextIO) -> None:
        """Fills the encoder's cache with the training batches, and with these documents."""
        encoder, loader = encoder_of(self.model), self.trainer.data_loader
        assert encoder is not None
        tokens = sum(len(instance["documents"]) for instance in loader.iter_instances())
        batches = [batch["documents"] for batch in loader] + [self.backend().batch(held_out)]
        with bar("Encoding", tokens + count_tokens(held_out), screen) as progress:
            for group in (g for batch in batches for chunk in batch.chunks for g in chunk.groups):
                for passage in group.text["encoder"]["pieces"].split(8):
                    encoder.read_ahead(passage)
                    progress.update(int(passage.any(-1).sum()))


class Runs:
    """Makes the runs of one `fit`, which load a frozen encoder once and share what it has read."""

    def __init__(
        self,
        work: Path,
        device: int,
        earlier: Optional[EarlierModel] = None,
        base: Optional[Base] = None,
    ) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self._work, self._device, self.earlier, self.base = work, device, earlier, base
        self._encoder: Optional[PretrainedEncoder] = None
        if start := earlier or base:
            self._keep_encoder(start.model)

    def encode(self, recipe: Recipe, dataset: Dataset, screen: TextIO) -> None:
        """Has a frozen encoder read all the text. As a stage, it keeps later estimates honest."""
        if recipe.has_frozen_encoder or self._encoder:
            held_out = (dataset.dev or dataset.fixed_and_free()[1]) + dataset.test
            self.trial(recipe, dataset).encode(held_out, screen)

    def final(self, config: Path, dataset: Dataset) -> Run:
        """Gives the run whose model is kept, which writes checkpoints."""
        return self._start(Params.from_file(config), dataset, self._work)

    def trial(self, recipe: Recipe, dataset: Dataset) -> Run:
        """Gives a run on the dataset's train alone, which saves nothing."""
        folder = Path(tempfile.mkdtemp(prefix="trial", dir=self._work))
        write_file(folder / "config.jsonnet", [recipe.config(dataset.save(folder, ["train"]))])
        params = Params.from_file(folder / "config.jsonnet")
        trainer = params["trainer"]
        trainer["checkpointer"] = None
        trainer["callbacks"] = [c for c in trainer["callbacks"] if c["type"] == "base_model"]
        run = self._start(params, dataset, folder)
        run.trainer._should_validate_this_epoch = False  # That is when it would save the weights.
        return run

    def _start(self, params: Params, dataset: Dataset, folder: Path) -> Run:
        params["trainer"]["cuda_device"] = self._device
        if self._encoder:
            params["model"]["text_field_embedder"]["token_embedders"]["encoder"].pop(
                "pretrained_file", None
            )
        if self.earlier:
            self.earlier.extend_vocabulary(dataset.train)
            self.earlier.model.vocab.save_to_files(folder / "earlier")
            params["vocabulary"] = {"type": "from_files", "directory": str(folder / "earlier")}
        run = Run(params, folder)
        if self._encoder and (encoder := encoder_of(run.model)):
            encoder.share(self._encoder)
        else:
            self._keep_encoder(run.model)
        if self.earlier:
            grow_into(self.earlier.model, run.model)
        for callback in run.trainer._callbacks:
            if isinstance(callback, BaseModel) and self.base:
                callback.loaded = self.base.model
        return run

    def _keep_encoder(self, model: Any) -> None:
        encoder = encoder_of(model)
        if encoder and encoder.is_frozen:
            model.to("cpu" if self._device < 0 else self._device)
            encoder.open_cache(str(self._work))
            self._encoder = encoder
