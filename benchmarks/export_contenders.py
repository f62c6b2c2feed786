"""An exported model, and what it is held against. Each imports only its own libraries."""

import json
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.files.saving import write_file
from ner_reasoning.inference.tagging.streaming import read_input
from ner_reasoning.inference.tagging.workers import predict_stream, tune_process
from ner_reasoning.loading import load


class Tagging:
    """The path of `ner-reasoning tag`, for an export or an archive."""

    def __init__(self, model: Path) -> None:
        self._tagger = load(model)
        self._tagger("Ready.")
        tune_process()

    def run(self, source: Path, target: Path, workers: Optional[int]) -> None:
        results = predict_stream(self._tagger, read_input(source), workers)
        write_file(target, (result.output for result in results))


class BareLstm:
    """torch's BiLSTM of an archive's size, on dense batches with nothing around it."""

    def __init__(self, archive: Path) -> None:
        import torch

        encoder: Any = load(archive).backend.model.encoder  # type: ignore[attr-defined]
        self._dim, hidden = encoder.get_input_dim(), encoder.get_output_dim() // 2
        self._lstm = torch.nn.LSTM(self._dim, hidden, bidirectional=True).requires_grad_(False)
        tune_process()

    def run(self, _source: Path, _target: Path, sentences: int) -> int:
        """Gives the number of tokens."""
        import torch

        batch, repeats = torch.randn(32, sentences, self._dim), 2048 // sentences
        with torch.no_grad():
            for _ in range(repeats):
                self._lstm(batch)
        return 32 * sentences * repeats


class Pipeline:
    """transformers' own way to run a token classifier, here of BERT's base size."""

    def __init__(self) -> None:
        import transformers

        name = "dslim/bert-base-NER"
        self._pipeline = transformers.pipeline("ner", name, aggregation_strategy="first", stride=64)
        tune_process()

    def run(self, source: Path, target: Path, batch_size: int) -> None:
        texts = [item.text for item in read_input(source)]
        found = self._pipeline(texts, batch_size=batch_size)
        write_file(target, (json.dumps(entities, default=float) + "\n" for entities in found))
