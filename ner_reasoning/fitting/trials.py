"""Trains on the folds, which choose the base and the margin, and score a small corpus."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Optional, TextIO

from ner_reasoning.evaluation.scoring import Score
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.folds import decisive_folds, halved, make_folds, section_size
from ner_reasoning.fitting.recipe import Choice, Recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import (
    Calibration,
    HeldOut,
    Scores,
    calibrate,
    pooled_f1,
    pooled_score,
    score,
    scores_with,
)
from ner_reasoning.inference.tagging.progress import bar
from ner_reasoning.text.document import Document
from ner_reasoning.web.report.report_page import MAX_DOCUMENTS, Subject, write_page

_MARGIN = 2
_NO_BASE = Choice(None, _MARGIN)
# The first guess is right for most small corpora, so it takes more than noise to change it.
_MIN_GAIN = 0.005
# This far behind, a change is not tried on the other folds.
_MAX_LOSS = 0.03
# A margin trades precision for recall, which cannot gain unless they are further apart than this.
_MIN_LEAN = 0.02
# A base that has labels like those of this share of the entities is not tried against none.
_KNOWN_SHARE = 0.5

# It takes the best choice so far and its score, and gives one to try, or None if none could win.
Change = Callable[[Choice, Score], Optional[Choice]]


class TrialModels:
    """Trains each choice on each fold at most once."""

    def __init__(self, runs: Runs, progress: Any) -> None:
        self._runs, self._progress = runs, progress
        self._models: dict[tuple[str, int], HeldOut] = {}

    def train(self, trials: list[tuple[Choice, Dataset]]) -> None:
        new = [(choice, fold) for choice, fold in trials if _key(choice, fold) not in self._models]
        for trial, model in zip(new, self._runs.train_folds(new), strict=True):
            self._models[_key(*trial)] = model
            self._progress.update()

    def of(self, choice: Choice, folds: list[Dataset]) -> list[HeldOut]:
        return [self._models[_key(choice, fold)] for fold in folds]

    def one_by_one(self, choice: Choice, folds: list[Dataset]) -> Iterator[HeldOut]:
        """Yields each fold's model, and trains no more of them ahead than there are cores."""
        for number, fold in enumerate(folds):
            if _key(choice, fold) not in self._models:
                self.train([(choice, each) for each in folds[number:][: self._runs.workers]])
            yield self._models[_key(choice, fold)]


def _key(choice: Choice, fold: Dataset) -> tuple[str, int]:
    return repr(choice), id(fold)


def run_trials(
    options: Options, dataset: Dataset, runs: Runs, report: Path, screen: TextIO
) -> Scores:
    """Finds out what can be known before the final model is trained."""
    choice = first_choice(options, dataset, runs.recipe)
    # Each trial of a student would learn all the taught text, to be judged on a little gold.
    is_student = options.unlabelled and options.build == "fast"
    is_slow = is_student or (runs.recipe.base and runs.recipe.base.is_tuned)
    changes = changes_to_try(choice, options, dataset) if dataset.is_small and not is_slow else []
    folds = ([dataset] if changes else []) if dataset.dev else make_folds(dataset)
    if not folds:
        return scores_with(choice, Calibration())

    old, halves = runs.recipe.continued, list(map(halved, decisive_folds(folds)))
    can_learn = all(any(document.entities for document in half.train) for half in halves)
    if dataset.dev or old or is_slow or not can_learn:
        halves = []
    with bar("Trials", len(halves) + len(folds) * (1 + len(changes)), screen) as progress:
        models, first = TrialModels(runs, progress), choice
        # Whatever is sure to be needed starts at once, the longest first, to keep the cores busy.
        rivals = [(_NO_BASE, folds[0])] if _without_base in changes else []
        models.train(rivals + [(first, fold) for fold in folds + halves])
        choice = choose(models, folds, first, changes)
        progress.update(progress.total - progress.n)
    if dataset.dev:
        return scores_with(choice, Calibration())

    curve = [pooled_f1(models.of(first, each)) for each in (halves, folds[: len(halves)])]
    held_out = models.of(choice, folds)
    scores = scores_with(choice, calibrate(held_out))
    scores["dev"], predicted = score(held_out, old)
    scores["dev"]["by_section"] = section_size(dataset.fixed_and_free()[1]) is not None
    if halves:
        scores["dev"]["learning_curve"] = curve
    gold = [document for fold in folds for document in fold.dev]
    places = {id(document): number for number, document in enumerate(dataset.train)}
    pairs = sorted(zip(gold, predicted, strict=True), key=lambda pair: places.get(id(pair[0]), 0))
    # They keep the order of the user's files.
    gold, predicted = map(list, zip(*pairs, strict=True))
    save_report(gold, predicted, report, "its documents, each by a model that never saw it")
    return scores


def first_choice(options: Options, dataset: Dataset, recipe: Recipe) -> Choice:
    """Gives the best guess before any trial. A model with a base seldom leans towards O."""
    if recipe.continued:
        return Choice()
    if recipe.base:
        labels = recipe.base.similar_labels(dataset.train)
        # A large corpus has no trials, so it takes the base only if some label is like one there.
        if dataset.is_small or labels or options.base:
            return Choice({"model": recipe.base.name, "labels": labels})
    return Choice(None, _MARGIN if dataset.is_small and recipe.has_frozen_encoder else 0)


def changes_to_try(choice: Choice, options: Options, dataset: Dataset) -> list[Change]:
    """Gives the changes to try, one after the other. A base that the user named is kept."""
    changes: list[Change] = []
    if choice.base and not options.base:
        entities = [entity for document in dataset.train for entity in document.entities]
        known = sum(entity.label in choice.base["labels"] for entity in entities)
        if known < _KNOWN_SHARE * len(entities):
            changes.append(_without_base)
    if choice.base or choice.margin:
        changes.append(_other_margin)
    return changes


def _without_base(best: Choice, score: Score) -> Choice:
    return _NO_BASE


def _other_margin(best: Choice, score: Score) -> Optional[Choice]:
    if best.margin:
        return Choice(best.base, 0) if score.recall - score.precision > _MIN_LEAN else None
    return Choice(best.base, _MARGIN) if score.precision - score.recall > _MIN_LEAN else None


def choose(
    models: TrialModels, folds: list[Dataset], choice: Choice, changes: list[Change]
) -> Choice:
    """Keeps each change that gains on the folds. The first choice's models are trained already."""
    enough = len(decisive_folds(folds))
    for change in changes:
        best, rival = models.of(choice, folds), []
        if (other := change(choice, pooled_score(best))) is None:
            continue
        for model in models.one_by_one(other, folds):
            rival.append(model)
            gain = pooled_f1(rival) - pooled_f1(best[: len(rival)])
            if gain < (_MIN_GAIN if len(rival) >= enough else -_MAX_LOSS):
                break
        else:
            choice = other
    return choice


def save_report(gold: list[Document], predicted: list[Document], path: Path, shown: str) -> None:
    subject = Subject(path.parent.name.removesuffix(".private"), shown)
    write_page(gold[:MAX_DOCUMENTS], predicted[:MAX_DOCUMENTS], path, subject)
