"""spaCy's `ner` with its default efficiency config. This process never imports AllenNLP."""

import json
import multiprocessing
import random
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_model_from_config

# The size at which the default config's compounding batcher ends.
_BATCH_WORDS = 1000


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


class Training:
    def __init__(self, language: str, corpus: Path, folder: Path) -> None:
        config = init_config(lang=language, pipeline=["ner"], optimize="efficiency", silent=True)
        self._nlp = load_model_from_config(config, auto_fill=True)
        self._folder = folder
        self._examples = []
        for row in _rows(corpus):
            gold = self._nlp.make_doc(row["text"])
            spans = (gold.char_span(e["start"], e["end"], e["label"]) for e in row["entities"])
            gold.ents = [span for span in spans if span is not None]
            self._examples.append(Example(self._nlp.make_doc(row["text"]), gold))
        self._optimizer = self._nlp.initialize(lambda: self._examples)

    def run(self, setting: None = None) -> None:
        random.shuffle(self._examples)
        for batch in minibatch_by_words(self._examples, _BATCH_WORDS):
            self._nlp.update(batch, sgd=self._optimizer, drop=0.1)

    def save(self) -> None:
        self._nlp.to_disk(self._folder)


class Prediction:
    def __init__(self, folder: Path) -> None:
        # As in a script of its own: a second process is forked, with the model already loaded.
        multiprocessing.set_start_method("fork", force=True)
        self._nlp = spacy.load(folder)

    def run(self, source: Path, target: Path, setting: tuple[int, int]) -> None:
        processes, batch_size = setting
        texts = (row["text"] for row in _rows(source))
        with open(target, "w", encoding="utf-8") as stream:
            for doc in self._nlp.pipe(texts, n_process=processes, batch_size=batch_size):
                entities = [
                    {"start": e.start_char, "end": e.end_char, "text": e.text, "label": e.label_}
                    for e in doc.ents
                ]
                row = {"text": doc.text, "entities": entities}
                stream.write(json.dumps(row, ensure_ascii=False) + "\n")
