"""Whether to start from the base, and whether to train with a margin: the folds decide."""

from collections.abc import Callable
from typing import Any, NamedTuple, Optional, TextIO

from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.folds import telling_folds
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.recipe import Recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import HeldOut, pooled_f1
from ner_reasoning.inference.tagging.progress import bar

_MARGIN = 2
# The first guess is right for most small corpora, so it takes more than noise to change it.
_LEAST_GAIN = 0.005
# This far behind, a challenger is not tried on the other folds.
_HOPELESS = 0.03


class Choice(NamedTuple):
    """The arguments of the same names of recipe.libsonnet."""

    base: Optional[dict[str, Any]] = None
    margin: float = 0

    def without_base(self) -> "Choice":
        return Choice(None, _MARGIN)

    def with_other_margin(self) -> "Choice":
        return self._replace(margin=0 if self.margin else _MARGIN)


Change = Callable[[Choice], Choice]


def first_choice(
    options: Options, dataset: Dataset, recipe: Recipe, base: Optional[Base]
) -> Choice:
    """Gives the best guess before any trial. A model with a base seldom leans towards O."""
    if base:
        argument = base.argument(dataset.train)
        # A large corpus has no trials, so it takes the base only if some label is like one there.
        if dataset.is_small or argument["labels"] or options.base:
            return Choice(argument)
    return Choice(None, _MARGIN if dataset.is_small and recipe.has_frozen_encoder else 0)


def challengers(choice: Choice, options: Options) -> list[Change]:
    """Gives the changes to try, one after the other. A base that the user named is kept."""
    changes: list[Change] = []
    if choice.base and not options.base:
        changes.append(Choice.without_base)
    if choice.base or choice.margin:
        changes.append(Choice.with_other_margin)
    return changes


def choose(
    runs: Runs,
    recipe: Recipe,
    folds: list[Dataset],
    choice: Choice,
    changes: list[Change],
    screen: TextIO,
) -> tuple[Choice, list[HeldOut]]:
    """Keeps each change that gains on the folds. Also gives the winner's model of each fold."""
    telling = len(telling_folds(folds))
    with bar("Trials", len(folds) * (1 + len(changes)), screen) as progress:
        best = []
        for fold in folds:
            best.append(train_fold(runs, recipe, choice, fold))
            progress.update()
        for change in changes:
            rival: list[HeldOut] = []
            for fold in folds:
                rival.append(train_fold(runs, recipe, change(choice), fold))
                progress.update()
                gain = pooled_f1(rival) - pooled_f1(best[: len(rival)])
                if gain < (_LEAST_GAIN if len(rival) >= telling else -_HOPELESS):
                    progress.update(len(folds) - len(rival))
                    break
            else:
                choice, best = change(choice), rival
    return choice, best


def train_fold(runs: Runs, recipe: Recipe, choice: Choice, fold: Dataset) -> HeldOut:
    run = runs.trial(recipe.using(**choice._asdict()), fold)
    run.train()
    return HeldOut(run.backend(), fold.dev)
