"""The base model that a run may start from, and which of its labels the user's are like."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Optional

import numpy as np
from allennlp.models.archival import Archive

from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.options import Options
from ner_reasoning.modules.token_embedders.piece_vectors import PieceVectors
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.predictors.base_model import can_be_base
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.languages import language_of

# A label is like one of the base's if that has this much of the probability of its gold tokens.
_LEAST_PROBABILITY = 0.4
# This many tokens tell what each label is like, and a large corpus need not be read to its end.
_SAMPLE_TOKENS = 30_000


class Base:
    """It is opened on first use, so that a fault in the user's files never waits for a download."""

    def __init__(self, name: str, is_fast: bool = False) -> None:
        self.name = name
        self._kind = PieceVectors if is_fast else PretrainedEncoder

    @cached_property
    def _archive(self) -> Archive:
        archive = open_archive(self.name)
        if not can_be_base(archive.model, self._kind):
            raise DataError(
                f"{self.name}: --base takes a model with a frozen encoder, as the preset `balanced`"
                " makes. To go on from any other, give it to --from"
            )
        return archive

    @property
    def model(self) -> Any:
        return self._archive.model.eval()

    @cached_property
    def backend(self) -> ModelBackend:
        return ModelBackend(self.model, self._archive.dataset_reader)

    @property
    def encoder(self) -> str:
        indexers = self._archive.config["dataset_reader"]["token_indexers"].as_dict(quiet=True)
        return str(indexers["encoder"]["model_name"])

    def argument(self, documents: Sequence[Document]) -> dict[str, Any]:
        """Gives the recipe's `base`: each label with the base's that its gold looks most like."""
        sums: dict[str, Any] = defaultdict(float)  # by label, shape: (1 + the base's labels,)
        seen = 0
        for analysis in self.backend.analyse(documents):
            group = analysis.groups[0]
            assert group.posterior is not None
            tags = group.posterior.tag_marginals()  # shape: (tokens, tags)
            by_label = np.hstack([tags[:, :1], tags[:, 1:].reshape(len(tags), -1, 4).sum(2)])
            for start, end, label in analysis.tokens.gold:
                sums[label] += by_label[start:end].sum(0)
            if (seen := seen + len(tags)) > _SAMPLE_TOKENS:
                break
        labels = {}
        for label, total in sorted(sums.items()):
            shares = total[1:] / total.sum()
            if shares.max() > _LEAST_PROBABILITY:
                labels[label] = self.backend.label_groups[0][shares.argmax()]
        return {"model": self.name, "labels": labels}


def find_base(options: Options, dataset: Dataset) -> Optional[Base]:
    """Gives the one that the user named, or else the language's, if it suits the other options."""
    if options.base:
        return None if options.base == "none" else Base(options.base)
    language = language_of(dataset.language)
    if options.from_model or options.encoder not in (None, language.encoder):
        return None
    if options.build == "balanced" and language.base:
        return Base(language.base)
    if options.build == "fast" and language.fast_base and options.has_encoder:
        return Base(language.fast_base, is_fast=True)
    return None
