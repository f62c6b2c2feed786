"""Scores and calibrates models on documents that they never saw."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple, Optional, TypedDict

import numpy as np
from scipy import stats

from ner_reasoning.evaluation.comparison import Comparison, calibration_error, compare, f1_error
from ner_reasoning.evaluation.copies import related_groups
from ner_reasoning.evaluation.coverage import covered_share, hidden_ratio
from ner_reasoning.evaluation.scoring import Score, SpanCounts
from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.recipe import Choice
from ner_reasoning.inference.decoding.calibration import best_temperature, temperature_losses
from ner_reasoning.inference.decoding.tag_ids import spans_of
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.tuning import Coverage, Tuning
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import Document, Span

SPLITS: Final = ("dev", "test")
_THRESHOLDS = (0.5, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01)


class SplitScores(Comparison, total=False):
    """Holds the scores of dev or test. docs/fit.md says which keys may be missing."""

    documents: int
    folds: int
    interval: Optional[list[float]]
    covered: float
    calibration_error: Optional[float]
    first_pass_f1: Optional[float]
    last_pass_f1: float
    is_model_labelled: bool
    by_section: bool
    learning_curve: list[float]
    f1_without_names: float
    old: Comparison


class F1AndSpeed(TypedDict):
    f1: Optional[float]
    tokens_per_second: int


class Teaching(TypedDict):
    teacher: F1AndSpeed
    student: F1AndSpeed
    documents: int
    same_documents: bool


class Scores(TypedDict, total=False):
    """Holds what scores.json has. The folds count as dev."""

    base: Optional[dict[str, Any]]
    margin: float
    temperature: float
    spread: bool
    coverage: list[dict[str, float]]
    dev: SplitScores
    test: SplitScores
    teaching: Teaching


class HeldOut:
    """Pairs a model with gold documents that it was not trained on."""

    def __init__(self, backend: ModelBackend, gold: list[Document]) -> None:
        self.backend, self.gold = backend, gold

    def predict(self, **settings: Any) -> list[Document]:
        return list(Tagger(self.backend, Settings(**settings)).pipe(self.gold))

    @cached_property
    def passes(self) -> list[list[list[Span]]]:
        """Gives the spans that the network itself finds, by pass and then by document."""
        found: dict[int, list[list[Span]]] = {0: [[] for _ in self.gold]}
        for analysis in self.backend.analyse(self.gold):
            for group in analysis.groups:
                for number, tags in enumerate(group.tags):
                    by_document = found.setdefault(number, [[] for _ in self.gold])
                    for span in spans_of(tags, group.labels):
                        document, in_text = analysis.tokens.in_text(span)
                        by_document[document].append(in_text)
        return list(found.values())


class Calibration(NamedTuple):
    """The defaults are for a model that had nothing held out."""

    temperature: float = 1.5
    tuning: Tuning = Tuning()

    @classmethod
    def of(cls, scores: Scores) -> "Calibration":
        tuning = Tuning.from_json({"spread": scores["spread"], "coverage": scores["coverage"]})
        return cls(scores["temperature"], tuning)

    def apply(self, backend: ModelBackend) -> None:
        backend.set_temperature(self.temperature)
        backend.tuning = self.tuning


def scores_with(choice: Choice, calibration: Calibration) -> Scores:
    return {
        "base": choice.base,
        "margin": choice.margin,
        "temperature": calibration.temperature,
        "spread": calibration.tuning.spread,
        "coverage": [row._asdict() for row in calibration.tuning.coverage],
    }


def pooled_f1(held_out: Sequence[HeldOut], number: int = -1) -> float:
    return pooled_score(held_out, number).f1


def pooled_score(held_out: Sequence[HeldOut], number: int = -1) -> Score:
    """Scores one pass, by default the last, with no spreading and no corrections."""
    counts = SpanCounts()
    for each in held_out:
        for gold, spans in zip(each.gold, each.passes[number], strict=True):
            counts.add(gold.spans(), gold.can_judge(spans))
    return counts.score()


def calibrate(held_out: Sequence[HeldOut]) -> Calibration:
    """Chooses the temperature and whether to spread, and measures what each threshold hides."""
    losses = np.sum([temperature_losses(each.backend, each.gold) for each in held_out], axis=0)
    temperature = best_temperature(losses)
    for each in held_out:
        each.backend.set_temperature(temperature)
    calibration = Calibration(temperature, measure_tuning(held_out))
    for each in held_out:
        calibration.apply(each.backend)
    return calibration


def measure_tuning(held_out: Sequence[HeldOut]) -> Tuning:
    """Finds whether spreading gains, and what each threshold hides."""
    sweeps = [
        Tagger(each.backend, Settings(spread=True)).sweep(each.gold, _THRESHOLDS)
        for each in held_out
    ]
    gold, coverage = _gold(held_out), []
    for threshold, *by_fold in zip(_THRESHOLDS, *sweeps, strict=True):
        found = [document for documents in by_fold for document in documents]
        shares = covered_share(gold, found), hidden_ratio(gold, found)
        coverage.append(Coverage(threshold, *(round(share, 4) for share in shares)))
    gains = _f1(held_out, spread=True) > _f1(held_out, spread=False)
    return Tuning(gains, tuple(coverage))


def score(
    held_out: Sequence[HeldOut], old: Optional[Base] = None
) -> tuple[SplitScores, list[Document]]:
    """Gives a split's entry of scores.json, and the explained predictions behind it."""
    gold, predicted = _gold(held_out), _predicted(held_out, explain=True)
    has_two_passes = len(held_out[0].passes) > 1
    comparison = compare(gold, predicted)
    scores: SplitScores = {
        **comparison,
        "documents": len(gold),
        "folds": len(held_out),
        "interval": _interval(comparison["overall"]["f1"], gold, predicted),
        "covered": covered_share(gold, predicted),
        "calibration_error": calibration_error(gold, predicted),
        "first_pass_f1": pooled_f1(held_out, 0) if has_two_passes else None,
        "last_pass_f1": pooled_f1(held_out),
        "is_model_labelled": any(document.model_labelled for document in gold),
    }
    if old:
        scores["old"] = compare(gold, HeldOut(old.backend, gold).predict())
    if held_out[0].backend.name_indexer:
        scores["f1_without_names"] = _f1_without_names(held_out)
    return scores, predicted


def _interval(f1: float, gold: list[Document], predicted: list[Document]) -> Optional[list[float]]:
    """Gives the range that should hold, 19 times in 20, the F1 on as many new documents.

    Both that score and this one vary with their documents, hence the root of two.
    """
    groups = related_groups(gold)
    if max(groups) < 1:
        return None
    reach = stats.t.ppf(0.975, max(groups)) * math.sqrt(2) * f1_error(gold, predicted, groups)
    # A few documents that happen to score alike give no range, and no certainty either.
    return [max(0.0, f1 - reach), min(1.0, f1 + reach)] if reach else None


def _f1_without_names(held_out: Sequence[HeldOut]) -> float:
    lists: list[Any] = [(each.backend.name_indexer, each.backend.names) for each in held_out]
    f1 = _f1(held_out, names={})
    for indexer, names in lists:
        indexer.use(names)
    return f1


def _f1(held_out: Sequence[HeldOut], **settings: Any) -> float:
    return compare(_gold(held_out), _predicted(held_out, **settings))["overall"]["f1"]


def _gold(held_out: Sequence[HeldOut]) -> list[Document]:
    return [document for each in held_out for document in each.gold]


def _predicted(held_out: Sequence[HeldOut], **settings: Any) -> list[Document]:
    return [document for each in held_out for document in each.predict(**settings)]
