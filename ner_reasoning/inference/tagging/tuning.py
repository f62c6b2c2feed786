"""Holds what `fit` measured on held-out folds, which archives and exports both save."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Optional

from ner_reasoning.text.errors import DataError


class Coverage(NamedTuple):
    """Says what a threshold hides, with spreading."""

    threshold: float
    covered: float  # This is the share of the gold entities that are wholly hidden.
    hidden: float  # These are the hidden tokens, over those of the gold entities.


class Tuning(NamedTuple):
    """A model that was trained with no folds has the defaults."""

    spread: bool = False  # It says whether it is on unless the user says otherwise.
    coverage: tuple[Coverage, ...] = ()
    # A ready model says what `redact` hides by default. Any other hides all of its labels.
    hidden_labels: tuple[str, ...] = ()
    threshold: Optional[float] = None  # `redact` takes it in place of the one from `coverage`.

    @classmethod
    def from_json(cls, saved: Optional[Mapping[str, Any]]) -> "Tuning":
        try:
            tuning = cls(**(saved or {}))
            rows: Any = tuning.coverage
            coverage = tuple(Coverage(**row) for row in rows)
            return tuning._replace(coverage=coverage, hidden_labels=tuple(tuning.hidden_labels))
        except TypeError:
            raise DataError(
                f"`tuning` takes {cls._fields}, with `coverage` as rows of {Coverage._fields},"
                f" not {saved!r:.200}"
            ) from None

    def to_json(self) -> dict[str, Any]:
        saved = {"spread": self.spread, "coverage": [row._asdict() for row in self.coverage]}
        ready = {"hidden_labels": list(self.hidden_labels), "threshold": self.threshold}
        return saved | {key: value for key, value in ready.items() if value}
