"""Runs AllenNLP's trainer on a config. One `fit` has several runs, over one encoder."""

import io
import multiprocessing
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Optional, TextIO

import joblib
import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.data import DatasetReader

from ner_reasoning.data.document_field import DocumentBatch
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.base import encoder_mode
from ner_reasoning.fitting.dataset import Dataset, count_tokens
from ner_reasoning.fitting.recipe import Choice, Recipe
from ner_reasoning.fitting.run_folder import CONFIG
from ner_reasoning.fitting.scores import HeldOut
from ner_reasoning.fitting.training_progress import TrainingProgress
from ner_reasoning.inference.tagging.progress import bar
from ner_reasoning.inference.tagging.workers import CAN_FORK, in_workers
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder, encoder_of
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import Document

_KILLED = (
    "the training of a fold was killed, most likely by the system for want of memory: set"
    " OMP_NUM_THREADS=1 to train one at a time"
)


class Run:
    """Trains a config as `train` would, and goes on from any checkpoint in the folder `work`.

    `loaded` has the parts that need not be loaded again, by the names of their arguments.
    """

    def __init__(self, config: Path, work: Path, device: int, **loaded: Any) -> None:
        self.work = work
        params = Params.from_file(config, {"trainer.cuda_device": device})
        self._reader = DatasetReader.from_params(params.duplicate()["dataset_reader"])
        self._params = params.duplicate()
        prepare_environment(params)
        self._job = TrainModel.from_params(
            params, serialization_dir=str(work), local_rank=0, **loaded
        )
        self.model, self.trainer = self._job.model, self._job.trainer

    def train(self, screen: Optional[TextIO] = None) -> dict[str, Any]:
        """Returns AllenNLP's metrics. With a `screen`, it shows its progress."""
        if screen:
            is_slow = encoder_mode(self.model) == "all" and self.trainer.cuda_device.type == "cpu"
            self.trainer._callbacks.append(TrainingProgress(screen, gives_estimate=is_slow))
        return self._job.run()

    def train_afresh(self) -> None:
        """Trains from the config's seeds, whatever has drawn on them since this run was made."""
        prepare_environment(self._params)
        self.train()

    def weights(self) -> bytes:
        """Gives the model's weights, less those of an encoder's frozen layers."""
        if encoder := encoder_of(self.model):
            encoder.saves_frozen_weights = False
        torch.save(self.model.state_dict(), saved := io.BytesIO())
        return saved.getvalue()

    def backend(self) -> ModelBackend:
        return ModelBackend(self.model.eval(), self._reader)

    def encode(self, in_folds: list[Document], scored: list[Document], screen: TextIO) -> None:
        """Fills the encoder's cache with the training batches, and with these documents.

        Only the `scored` ones need the precision that the archive will have.
        """
        encoder, loader, backend = encoder_of(self.model), self.trainer.data_loader, self.backend()
        assert encoder is not None
        tokens = sum(len(instance["documents"]) for instance in loader.iter_instances())
        with bar("Encoding", tokens + count_tokens(in_folds + scored), screen) as progress:

            def read(batch: DocumentBatch) -> None:
                for group in (group for chunk in batch.chunks for group in chunk.groups):
                    for passage in group.text["encoder"]["pieces"].split(8):
                        encoder.read_ahead(passage)
                        progress.update(int(passage.any(-1).sum()))

            read(backend.batch(scored))
            encoder.train()
            read(backend.batch(in_folds))
            for batch in loader:
                read(batch["documents"])


class Runs:
    """Makes the runs of one `fit`, which load a frozen encoder once and share what it has read."""

    def __init__(self, recipe: Recipe, work: Path, device: int) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self.recipe, self._work, self._device = recipe, work, device
        self._base = recipe.base.model if recipe.base else None
        self._encoder: Optional[PretrainedEncoder] = None
        if self._base:
            self._keep_encoder(self._base)

    def encode(self, dataset: Dataset, screen: TextIO) -> None:
        """Has a frozen encoder read all the text now, so that training's time can be estimated."""
        if self._encoder or (self.recipe.has_frozen_encoder and not self._base):
            in_folds = [] if dataset.dev else dataset.fixed_and_free()[1]
            # Which labels of the base are used makes no difference to the encoder.
            choice = Choice({"labels": {}}) if self._base else Choice()
            self.trial(choice, dataset).encode(in_folds, dataset.dev + dataset.test, screen)

    def final(self, config: Path) -> Run:
        """Gives the run whose model is kept, which writes checkpoints."""
        return self._start(config, self._work)

    def trial(self, choice: Choice, dataset: Dataset) -> Run:
        """Gives a run on the dataset's train alone, which saves nothing."""
        folder = Path(tempfile.mkdtemp(prefix="trial", dir=self._work))
        config = self.recipe.config(choice, dataset.save(folder, ["train"]), trial=True)
        write_file(folder / CONFIG, [config])
        run = self._start(folder / CONFIG, folder)
        run.trainer._should_validate_this_epoch = False  # AllenNLP saves weights on validating.
        return run

    @property
    def workers(self) -> int:
        """Says how many trials can run at once. A daemon cannot fork, nor one that met a GPU."""
        if torch.cuda.device_count() or multiprocessing.current_process().daemon or not CAN_FORK:
            return 1
        return min(torch.get_num_threads(), joblib.cpu_count())

    def train_folds(self, choice: Choice, folds: list[Dataset]) -> Iterator[HeldOut]:
        """Trains a model for each fold, side by side: so small a network cannot use two cores."""
        runs = [self.trial(choice, fold) for fold in folds]
        workers, threads = min(self.workers, len(runs)), torch.get_num_threads()

        def train(number: int) -> list[bytes]:
            if workers > 1:  # Otherwise Ctrl-C would wait for the fold to finish.
                signal.signal(signal.SIGINT, signal.SIG_DFL)
            runs[number].train_afresh()
            return [runs[number].weights()]

        torch.set_num_threads(1 if workers > 1 else threads)
        try:
            trained = in_workers(train, range(len(runs)), workers, _KILLED)
            for run, fold, weights in zip(runs, folds, trained, strict=True):
                run.model.load_state_dict(torch.load(io.BytesIO(weights)))
                yield HeldOut(run.backend(), fold.dev)
        finally:
            torch.set_num_threads(threads)

    def _start(self, config: Path, folder: Path) -> Run:
        loaded = {"loaded_base": self._base, "frozen_encoder": self._encoder}
        run = Run(config, folder, self._device, **loaded)
        if self._encoder is None:
            self._keep_encoder(run.model)
        return run

    def _keep_encoder(self, model: Any) -> None:
        encoder = encoder_of(model)
        if encoder and encoder.is_frozen:
            model.to("cpu" if self._device < 0 else self._device)
            encoder.open_cache(str(self._work))
            self._encoder = encoder
