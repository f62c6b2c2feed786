"""`fit`'s first choice of a model, with no folds: quick enough to train on many samples."""

from dataclasses import replace
from pathlib import Path

from ner_reasoning import Document
from ner_reasoning.fitting.base import default_base
from ner_reasoning.fitting.dataset import make_dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.recipe import make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import HeldOut
from ner_reasoning.fitting.trials import first_choice


class Trial:
    """`documents` are those of the file, split as `fit` splits them."""

    def __init__(self, file: Path, work: Path) -> None:
        self._options = Options.of(file)
        self._dataset = make_dataset(self._options)
        self._base = default_base(self._options, self._dataset.language)
        self._runs = Runs(make_recipe(self._options, self._dataset, self._base), work, -1)
        self.documents = self._dataset.train

    def as_raw(self, documents: list[Document]) -> list[Document]:
        return list(map(self._dataset.splitter.as_raw, documents))

    def train(
        self, documents: list[Document], held_out: list[Document], seed: int, with_base: bool = True
    ) -> HeldOut:
        options = replace(self._options, seed=seed)
        dataset = replace(self._dataset, train=documents, dev=held_out)
        self._runs.recipe = make_recipe(options, dataset, self._base if with_base else None)
        choice = first_choice(options, dataset, self._runs.recipe)
        return next(self._runs.train_folds(choice, [dataset]))
