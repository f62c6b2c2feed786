"""`fit`'s first choice of a model, with no folds: quick enough to train on many samples."""

from dataclasses import replace
from pathlib import Path

from ner_reasoning import Document
from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.choosing import first_choice, train_fold
from ner_reasoning.fitting.dataset import make_dataset
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.recipe import make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import HeldOut


class Trial:
    """`documents` are those of the file, split as `fit` splits them."""

    def __init__(self, file: Path, work: Path) -> None:
        self._options = Options.of(file)
        self._runs = Runs(work, -1, base=Base("base-en"))
        self._dataset = make_dataset(self._options)
        self.documents = self._dataset.train

    def as_raw(self, documents: list[Document]) -> list[Document]:
        return list(map(self._dataset.splitter.as_raw, documents))

    def train(
        self, documents: list[Document], held_out: list[Document], seed: int, with_base: bool = True
    ) -> HeldOut:
        options = replace(self._options, seed=seed)
        dataset = replace(self._dataset, train=documents, dev=held_out)
        base = self._runs.base if with_base else None
        recipe = make_recipe(options, dataset, base=base)
        return train_fold(self._runs, recipe, first_choice(options, dataset, recipe, base), dataset)
