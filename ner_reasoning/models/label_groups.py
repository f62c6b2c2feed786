"""Says which labels each decoder tags, and the gold tags that it learns from."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.evaluation.overlaps import share_out
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import TokenSpan

logger = logging.getLogger(__name__)


class LabelGroups:
    """Entities of different groups may overlap. `share_out` says which group learns which."""

    def __init__(self, labels: Sequence[str], groups: Optional[Sequence[Sequence[str]]]) -> None:
        if not labels:
            raise ConfigurationError("the training data has no entities, so there is no label")
        groups = groups or [labels]
        listed = sorted({label for group in groups for label in group})
        if not set(labels) <= set(listed):
            raise ConfigurationError(
                f"label_groups must name each of {list(labels)}, but it names {listed}"
            )
        if not all(0 < len(group) == len(set(group)) for group in groups):
            raise ConfigurationError(f"a label group is empty, or names a label twice: {groups}")
        self.tag_sets = [TagSet(sorted(group)) for group in groups]
        self._lost: Counter[str] = Counter()
        self._has_warned = False

    def gold_tags(self, spans: Iterable[TokenSpan], num_tokens: int) -> list[torch.Tensor]:
        """Gives each group's tags, of the shape (tokens,)."""
        shares, lost = share_out(spans, [tag_set.labels for tag_set in self.tag_sets])
        self._lost.update(span.label for span in lost)
        pairs = zip(self.tag_sets, shares, strict=True)
        return [tag_set.encode(share, num_tokens) for tag_set, share in pairs]

    def refuse_unknown(self, spans: Iterable[TokenSpan]) -> None:
        known = {label for tag_set in self.tag_sets for label in tag_set.labels}
        if unknown := sorted({span.label for span in spans} - known):
            raise ConfigurationError(
                f"the training data has the labels {unknown}, which this model could never predict:"
                " add them with `fit --from`, or leave them out with the reader's `labels`"
            )

    def take_losses(self) -> dict[str, float]:
        """Counts how many entities of each label gave way to a longer one since the last call."""
        lost, self._lost = dict(sorted(self._lost.items())), Counter()
        if lost and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "these entities overlap a longer one of their label group, so they cannot be"
                " learned, though they are scored: %s. Another of `label_groups` can hold them.",
                lost,
            )
        return {f"lost-to-overlap-{label}": float(count) for label, count in lost.items()}
