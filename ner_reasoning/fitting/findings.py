"""All that `fit` finds out about a model: what to train, how to tune it, and its scores."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Optional, TextIO

from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.choosing import Choice, challengers, choose, first_choice, train_fold
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.fitting.folds import halved, make_folds, section_size, telling_folds
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.recipe import Recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import Calibration, HeldOut, calibrate, pooled_f1, score
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.text.document import Document
from ner_reasoning.web.report.building import MOST_DOCUMENTS, Subject, write_page


@dataclass(frozen=True)
class Findings:
    choice: Choice
    calibration: Calibration = Calibration()
    scores: dict[str, Any] = field(default_factory=dict)  # by split; the folds count as dev

    def completed(
        self, backend: ModelBackend, dataset: Dataset, earlier: Optional[EarlierModel], report: Path
    ) -> "Findings":
        """Adds what the final model makes of dev and test.

        The report shows the folds if there were any, and else test, or else dev.
        """
        calibration, scores = self.calibration, dict(self.scores)
        if dataset.dev:
            calibration = calibrate([HeldOut(backend, dataset.dev)])
        calibration.apply(backend)
        for split, gold in (("dev", dataset.dev), ("test", dataset.test)):
            if gold:
                scores[split], predicted = score([HeldOut(backend, gold)], earlier)
                if not self.scores:
                    _write_report(gold, predicted, report, f"its {split} documents")
        return replace(self, calibration=calibration, scores=scores)

    def to_json(self) -> dict[str, Any]:
        """Gives what scores.json holds."""
        temperature, tuning = self.calibration
        return {
            **self.scores,
            **self.choice._asdict(),
            "temperature": temperature,
            **tuning.to_json(),
        }

    def write(self, path: Path) -> None:
        write_file(path, [json.dumps(self.to_json())])

    @classmethod
    def read(cls, path: Path) -> "Findings":
        saved = json.loads(path.read_bytes())
        choice = Choice(*map(saved.pop, Choice._fields))
        tuning = Tuning.from_json({name: saved.pop(name) for name in Tuning._fields})
        return cls(choice, Calibration(saved.pop("temperature"), tuning), saved)


def run_trials(
    options: Options, dataset: Dataset, recipe: Recipe, runs: Runs, report: Path, screen: TextIO
) -> Findings:
    """Finds out what can be known before the final model is trained."""
    choice = first_choice(options, dataset, recipe, runs.base)
    # Each trial of a student would learn all the taught text, to be judged on a little gold.
    is_student = options.unlabelled and options.build == "fast"
    changes = challengers(choice, options) if dataset.is_small and not is_student else []
    if dataset.dev:
        if changes:
            choice, _ = choose(runs, recipe, [dataset], choice, changes, screen)
        return Findings(choice)
    if not (folds := make_folds(dataset)):
        return Findings(choice)

    choice, held_out = choose(runs, recipe, folds, choice, changes, screen)
    calibration = calibrate(held_out)
    scores, predicted = score(held_out, runs.earlier)
    scores["by_section"] = section_size(dataset.fixed_and_free()[1]) is not None
    halves = list(map(halved, telling_folds(folds)))
    if not runs.earlier and all(any(d.entities for d in half.train) for half in halves):
        halves_f1 = pooled_f1([train_fold(runs, recipe, choice, half) for half in halves])
        scores["learning_curve"] = [halves_f1, pooled_f1(held_out[: len(halves)])]
    gold = [document for fold in folds for document in fold.dev]
    places = {id(document): number for number, document in enumerate(dataset.train)}
    pairs = sorted(zip(gold, predicted, strict=True), key=lambda pair: places.get(id(pair[0]), 0))
    gold, predicted = map(list, zip(*pairs, strict=True))  # in the order of the user's files
    _write_report(gold, predicted, report, "its documents, each by a model that never saw it")
    return Findings(choice, calibration, {"dev": scores})


def _write_report(gold: list[Document], predicted: list[Document], path: Path, shown: str) -> None:
    subject = Subject(path.parent.name.removesuffix(".private"), shown)
    write_page(gold[:MOST_DOCUMENTS], predicted[:MOST_DOCUMENTS], path, subject)
