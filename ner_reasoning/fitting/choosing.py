"""Whether to start from the base, and whether to train with a margin: the folds decide."""

from typing import Any, NamedTuple, Optional, TextIO

from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.recipe import Recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import HeldOut, pooled_f1
from ner_reasoning.tagging.progress import bar

_MARGIN = 2
# The base and the margin help on most small corpora, so it takes more than noise to drop either.
_LEAST_GAIN = 0.005
# This far behind, a challenger is not tried on the other folds.
_HOPELESS = 0.03


class Choice(NamedTuple):
    """The arguments of the same names of recipe.libsonnet."""

    base: Optional[dict[str, Any]] = None
    margin: float = 0


def first_choice(
    options: Options, dataset: Dataset, recipe: Recipe, base: Optional[Base]
) -> Choice:
    """Gives the best guess before any trial."""
    argument = base.argument(dataset.train) if base else None
    if dataset.is_small:
        return Choice(argument, _MARGIN if recipe.has_frozen_encoder else 0)
    # A large corpus has no trials, and takes the base if any of its labels is like one there.
    return Choice(argument if argument and (argument["labels"] or options.base) else None)


def challengers(choice: Choice, options: Options) -> list[dict[str, Any]]:
    """Gives the changes to try, one after the other. A base that the user named is kept."""
    changes: list[dict[str, Any]] = []
    if choice.base and not options.base:
        changes.append({"base": None})
    if choice.margin:
        changes.append({"margin": 0})
    return changes


def choose(
    runs: Runs,
    recipe: Recipe,
    folds: list[Dataset],
    choice: Choice,
    changes: list[dict[str, Any]],
    screen: TextIO,
) -> tuple[Choice, list[HeldOut]]:
    """Keeps each change that gains on the folds. Also gives the winner's model of each fold."""
    with bar("Trials", len(folds) * (1 + len(changes)), screen) as progress:
        best = []
        for fold in folds:
            best.append(train_fold(runs, recipe, choice, fold))
            progress.update()
        for change in changes:
            other, rival = choice._replace(**change), list[HeldOut]()
            for fold in folds:
                if not rival or pooled_f1(rival) > pooled_f1(best[: len(rival)]) - _HOPELESS:
                    rival.append(train_fold(runs, recipe, other, fold))
                progress.update()
            if len(rival) == len(folds) and pooled_f1(rival) > pooled_f1(best) + _LEAST_GAIN:
                choice, best = other, rival
    return choice, best


def train_fold(runs: Runs, recipe: Recipe, choice: Choice, fold: Dataset) -> HeldOut:
    run = runs.trial(recipe.using(**choice._asdict()), fold)
    run.train()
    return HeldOut(run.backend(), fold.dev)
