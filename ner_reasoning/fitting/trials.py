"""Trains on the folds, which choose the base and the margin, and score a small corpus."""

from collections.abc import Callable
from pathlib import Path
from typing import TextIO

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

Change = Callable[[Choice], Choice]


def run_trials(
    options: Options, dataset: Dataset, runs: Runs, report: Path, screen: TextIO
) -> Scores:
    """Finds out what can be known before the final model is trained."""
    choice = first_choice(options, dataset, runs.recipe)
    # Each trial of a student would learn all the taught text, to be judged on a little gold.
    is_student = options.unlabelled and options.build == "fast"
    is_slow = is_student or (runs.recipe.base and runs.recipe.base.is_tuned)
    changes = changes_to_try(choice, options) if dataset.is_small and not is_slow else []
    if dataset.dev and changes:
        choice, _ = choose(runs, [dataset], choice, changes, screen)
    if dataset.dev or not (folds := make_folds(dataset)):
        return scores_with(choice, Calibration())

    choice, held_out = choose(runs, folds, choice, changes, screen)
    scores, old = scores_with(choice, calibrate(held_out)), runs.recipe.continued
    scores["dev"], predicted = score(held_out, old)
    scores["dev"]["by_section"] = section_size(dataset.fixed_and_free()[1]) is not None
    halves = list(map(halved, decisive_folds(folds)))
    if not old and all(any(d.entities for d in half.train) for half in halves):
        halves_f1 = pooled_f1([runs.train_fold(choice, half) for half in halves])
        scores["dev"]["learning_curve"] = [halves_f1, pooled_f1(held_out[: len(halves)])]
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


def changes_to_try(choice: Choice, options: Options) -> list[Change]:
    """Gives the changes to try, one after the other. A base that the user named is kept."""
    changes: list[Change] = []
    if choice.base and not options.base:
        changes.append(lambda _: Choice(None, _MARGIN))
    if choice.base or choice.margin:
        changes.append(lambda best: Choice(best.base, 0 if best.margin else _MARGIN))
    return changes


def choose(
    runs: Runs, folds: list[Dataset], choice: Choice, changes: list[Change], screen: TextIO
) -> tuple[Choice, list[HeldOut]]:
    """Keeps each change that gains on the folds. Also gives the winner's model of each fold."""
    enough = len(decisive_folds(folds))
    with bar("Trials", len(folds) * (1 + len(changes)), screen) as progress:
        best = []
        for fold in folds:
            best.append(runs.train_fold(choice, fold))
            progress.update()
        for change in changes:
            rival: list[HeldOut] = []
            for fold in folds:
                rival.append(runs.train_fold(change(choice), fold))
                progress.update()
                gain = pooled_f1(rival) - pooled_f1(best[: len(rival)])
                if gain < (_MIN_GAIN if len(rival) >= enough else -_MAX_LOSS):
                    progress.update(len(folds) - len(rival))
                    break
            else:
                choice, best = change(choice), rival
    return choice, best


def save_report(gold: list[Document], predicted: list[Document], path: Path, shown: str) -> None:
    subject = Subject(path.parent.name.removesuffix(".private"), shown)
    write_page(gold[:MAX_DOCUMENTS], predicted[:MAX_DOCUMENTS], path, subject)
