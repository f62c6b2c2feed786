"""Training and prediction of our models and of stock crf_tagger."""

import logging
import warnings
from pathlib import Path
from typing import Any, Optional, cast

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import lazy_groups_of, prepare_environment
from allennlp.data import Instance, Token
from allennlp.data.fields import TextField
from allennlp.models import archive_model

from ner_reasoning.corpus.tags import require_tag, tags_to_spans
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import write_file
from ner_reasoning.inference.tagging.streaming import read_input
from ner_reasoning.inference.tagging.workers import predict_stream, tune_process
from ner_reasoning.loading import load
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import Document, Span

logging.disable(logging.WARNING)
warnings.simplefilter("ignore")


class Training:
    def __init__(self, config: dict[str, Any], corpus: Path, folder: Path) -> None:
        if config["model"]["type"] == "crf_tagger":
            import allennlp_models.tagging  # noqa: F401
        config = {**config, "train_data_path": str(corpus)}
        for key in ("validation_data_path", "test_data_path"):
            del config[key]
        # Epochs are run one by one here, so nothing may depend on how many there will be.
        for key in ("learning_rate_scheduler", "callbacks"):
            config["trainer"].pop(key, None)
        config["trainer"]["optimizer"]["lr"] = 0.005
        folder.mkdir(parents=True, exist_ok=True)
        params = Params(config)
        params.to_file(folder / "config.json")
        prepare_environment(params)
        self._folder = folder
        self._trainer = TrainModel.from_params(
            params, serialization_dir=str(folder), local_rank=0
        ).trainer

    def run(self, batch_size: Any = None) -> None:
        if batch_size:
            self._trainer.data_loader.batch_sampler.batch_size = batch_size
        self._trainer._train_epoch(0)

    def save(self) -> None:
        torch.save(self._trainer.model.state_dict(), self._folder / "best.th")
        archive_model(self._folder)


class Prediction:
    """The path of `ner-reasoning predict`."""

    def __init__(self, folder: Path) -> None:
        self.tagger = load(folder / "model.tar.gz")
        self.backend = cast(ModelBackend, self.tagger.backend)
        self.tagger("Ready.")
        tune_process()

    def run(self, source: Path, target: Path, workers: Optional[int] = None) -> None:
        results = predict_stream(self.tagger, read_input(source), workers)
        write_file(target, (result.output for result in results))

    def flops_per_token(self) -> int:
        """Two for each weight of the LSTMs and of the decoders' linear layers, for each use."""
        model = self.backend.model
        passes = getattr(model.decoders[0], "passes", 1)
        total = 0
        for name, weight in model.named_parameters():
            is_counted = name.startswith(("encoder", "decoders")) and "from_tag" not in name
            if is_counted and weight.dim() == 2 and not name.endswith("transitions"):
                each_pass = "from_previous" in name or ".output." in name
                total += 2 * weight.numel() * (passes if each_pass else 1)
        return total


class StockPrediction:
    """crf_tagger has no predictor for documents. It gets our splitter, and sorted batches."""

    def __init__(self, folder: Path) -> None:
        import allennlp_models.tagging  # noqa: F401

        archive = open_archive(folder / "model.tar.gz")
        self._model, self._reader = archive.model.eval(), archive.dataset_reader
        tune_process()

    def run(self, source: Path, target: Path, batch_size: int) -> None:
        lines = ({"text": item.text} for item in read_input(source))
        groups = lazy_groups_of((Document(line["text"]) for line in lines), 128)
        tagged = (document for group in groups for document in self._tag(group, batch_size))
        write_file(target, (json_line(document.to_json()) for document in tagged))

    def _tag(self, documents: list[Document], batch_size: int) -> list[Document]:
        documents = list(map(self._reader.splitter, documents))
        sentences = [(n, s) for n, d in enumerate(documents) for s in d.sentences or []]
        found: list[list[Any]] = [[] for _ in documents]
        for group in lazy_groups_of(sorted(sentences, key=lambda pair: len(pair[1])), batch_size):
            tokens = ([Token(documents[n].text[a:b]) for a, b in sentence] for n, sentence in group)
            fields = (TextField(words, self._reader.token_indexers) for words in tokens)
            outputs = self._model.forward_on_instances([Instance({"tokens": f}) for f in fields])
            for (number, sentence), output in zip(group, outputs, strict=True):
                spans = tags_to_spans(list(map(require_tag, output["tags"])))
                found[number] += [Span(sentence[a][0], sentence[b - 1][1], x) for a, b, x in spans]
        for document, entities in zip(documents, found, strict=True):
            document.add_entities(entities)
        return documents


class MatrixProduct:
    """The machine's limit."""

    SIZE = 2048

    def __init__(self) -> None:
        self._left, self._right, self._out = torch.randn(3, self.SIZE, self.SIZE)

    def run(self, *ignored: Any) -> int:
        """Gives the FLOPs done."""
        for _ in range(10):
            torch.mm(self._left, self._right, out=self._out)
        return 10 * 2 * self.SIZE**3
