"""What `fit` measured on held-out folds. It is saved in the archive's config, and in an export."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Optional

from ner_reasoning.text.errors import DataError


class Coverage(NamedTuple):
    """What a threshold hides, with spreading."""

    threshold: float
    covered: float  # the share of the gold entities that are wholly hidden
    hidden: float  # the hidden tokens, over those of the gold entities


class Tuning(NamedTuple):
    """A model that was trained with no folds has the defaults."""

    spread: bool = False  # whether it is on unless the user says otherwise
    coverage: tuple[Coverage, ...] = ()

    @classmethod
    def from_json(cls, saved: Optional[Mapping[str, Any]]) -> "Tuning":
        try:
            tuning = cls(**(saved or {}))
            rows: Any = tuning.coverage
            return tuning._replace(coverage=tuple(Coverage(**row) for row in rows))
        except TypeError:
            raise DataError(
                f"`tuning` takes `spread`, and `coverage` as rows of {Coverage._fields},"
                f" not {saved!r:.200}"
            ) from None

    def to_json(self) -> dict[str, Any]:
        return {"spread": self.spread, "coverage": [row._asdict() for row in self.coverage]}
