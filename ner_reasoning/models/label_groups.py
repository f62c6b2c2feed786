"""Which labels each decoder tags, and the gold tags that it learns from."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.corpus.document import TokenSpan
from ner_reasoning.modules.tag_set import TagSet

logger = logging.getLogger(__name__)


class LabelGroups:
    """Entities of different groups may overlap. Within a group, the longest is learned."""

    def __init__(self, labels: Sequence[str], groups: Optional[Sequence[Sequence[str]]]) -> None:
        if not labels:
            raise ConfigurationError("the training data has no entities, so there is no label")
        listed = sorted(label for group in groups or [labels] for label in group)
        if len(set(listed)) < len(listed) or not set(labels) <= set(listed):
            raise ConfigurationError(
                f"label_groups must name each of {list(labels)} once, but it names {listed}"
            )
        self.tag_sets = [TagSet(sorted(group)) for group in groups or [labels]]
        self._lost: Counter[str] = Counter()
        self._has_warned = False

    def gold_tags(
        self, spans: Iterable[TokenSpan], tag_set: TagSet, num_tokens: int
    ) -> torch.Tensor:
        kept, lost = keep_longest(span for span in spans if span.label in tag_set.labels)
        self._lost.update(span.label for span in lost)
        return tag_set.encode(kept, num_tokens)

    def refuse_unknown(self, spans: Iterable[TokenSpan]) -> None:
        known = {label for tag_set in self.tag_sets for label in tag_set.labels}
        if unknown := sorted({span.label for span in spans} - known):
            raise ConfigurationError(
                f"the training data has the labels {unknown}, which this model could never predict:"
                " add them with `fit --from`, or leave them out with the reader's `labels`"
            )

    def take_losses(self) -> dict[str, float]:
        """How many entities of each label gave way to a longer one since the last call."""
        lost, self._lost = dict(sorted(self._lost.items())), Counter()
        if lost and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "these entities overlap a longer one of their label group, so they cannot be"
                " learned, though they are scored: %s. `label_groups` can separate their labels.",
                lost,
            )
        return {f"lost-to-overlap-{label}": float(count) for label, count in lost.items()}
