"""Trains on the folds, which choose the margin, and score a small corpus."""

from pathlib import Path
from typing import Any, Optional, TextIO

from more_itertools import chunked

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
# The first guess is right for most small corpora, so it takes more than noise to change it.
_MIN_GAIN = 0.005
# This far behind, a change is not tried on the other folds.
_MAX_LOSS = 0.03
# A margin trades precision for recall, which cannot gain unless they are further apart than this.
_MIN_LEAN = 0.02


def run_trials(
    options: Options, dataset: Dataset, runs: Runs, report: Path, screen: TextIO
) -> Scores:
    """Finds out what can be known before the final model is trained."""
    choice = first_choice(options, dataset, runs.recipe)
    # Each trial of a student would learn all the taught text, to be judged on a little gold.
    is_student = options.unlabelled and options.build == "fast"
    is_slow = is_student or (runs.recipe.base and runs.recipe.base.is_tuned)
    tries_margin = dataset.is_small and not is_slow and bool(choice.base or choice.margin)
    folds = ([dataset] if tries_margin else []) if dataset.dev else make_folds(dataset)
    if not folds:
        return scores_with(choice, Calibration())

    old, halves = runs.recipe.continued, list(map(halved, decisive_folds(folds)))
    can_learn = all(any(document.entities for document in half.train) for half in halves)
    if dataset.dev or old or is_slow or not can_learn:
        halves = []
    with bar("Trials", len(halves) + len(folds) * (1 + tries_margin), screen) as progress:
        models = _trained(runs, choice, folds + halves, progress)
        held_out, on_halves = models[: len(folds)], models[len(folds) :]
        curve = [pooled_f1(on_halves), pooled_f1(held_out[: len(halves)])]
        if tries_margin:
            choice, held_out = choose(runs, folds, choice, held_out, progress)
        progress.update(progress.total - progress.n)
    if dataset.dev:
        return scores_with(choice, Calibration())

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
        # Even with no label in common, a base costs a small corpus nothing and saves steps.
        if dataset.is_small or labels or options.base:
            return Choice({"model": recipe.base.name, "labels": labels})
    return Choice(None, _MARGIN if dataset.is_small and recipe.has_frozen_encoder else 0)


def other_margin(choice: Choice, score: Score) -> Optional[Choice]:
    """Gives the choice with the margin that it lacks, or without it, if that could gain."""
    if choice.margin:
        return Choice(choice.base, 0) if score.recall - score.precision > _MIN_LEAN else None
    return Choice(choice.base, _MARGIN) if score.precision - score.recall > _MIN_LEAN else None


def choose(
    runs: Runs, folds: list[Dataset], choice: Choice, models: list[HeldOut], progress: Any
) -> tuple[Choice, list[HeldOut]]:
    """Takes the other margin if it beats the choice's `models`. Also gives the winner's models."""
    other = other_margin(choice, pooled_score(models))
    if other and (rival := _winning_models(runs, other, folds, models, progress)):
        return other, rival
    return choice, models


def _winning_models(
    runs: Runs, choice: Choice, folds: list[Dataset], best: list[HeldOut], progress: Any
) -> list[HeldOut]:
    """Gives the choice's model of each fold, or none as soon as it is seen not to beat `best`."""
    enough, rival = len(decisive_folds(folds)), []
    for side_by_side in chunked(folds, runs.workers):
        # The verdict comes fold by fold, so that it does not depend on the number of cores.
        for model in _trained(runs, choice, side_by_side, progress):
            rival.append(model)
            gain = pooled_f1(rival) - pooled_f1(best[: len(rival)])
            if gain < (_MIN_GAIN if len(rival) >= enough else -_MAX_LOSS):
                return []
    return rival


def _trained(runs: Runs, choice: Choice, folds: list[Dataset], progress: Any) -> list[HeldOut]:
    models = []
    for model in runs.train_folds(choice, folds):
        models.append(model)
        progress.update()
    return models


def save_report(gold: list[Document], predicted: list[Document], path: Path, shown: str) -> None:
    subject = Subject(path.parent.name.removesuffix(".private"), shown)
    write_page(gold[:MAX_DOCUMENTS], predicted[:MAX_DOCUMENTS], path, subject)
